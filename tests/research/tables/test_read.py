import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables import read
from bedside_app.research.tables.cells import name_key
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.write import csv_text

CLEAN = "id,group,score\n001017,pariétal,1.5\n1017,lesión,15\nZoë,pariétal,\n"
EXPECTED = [("001017", "pariétal", 1.5), ("1017", "lesión", 15), ("Zoë", "pariétal", None)]


def load(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read.read_tables(path, TableOptions(), lambda name: name_key(name) == "group")[0]


def contents(table):
    patient, group, score = map(table.column, ("id", "group", "score"))
    scores = table.numbers(score).to_numpy(object, na_value=None)
    return list(zip(table.cells[patient], table.cells[group], scores, strict=True))


SAVED_AS = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "mac lines": CLEAN.replace("\n", "\r"),
    "title": "Stroke unit; spring, summer\nGroup,all\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "spaces and case": CLEAN.replace("id,group", "ID,GROUP").replace(",", " ,  "),
    "missing words": CLEAN.replace(",\n", ",n/a\n"),
    "percent sign": CLEAN.replace(",15", ",15 %"),
    "units and total": CLEAN.replace("score\n", "score\n,,(%)\n") + "Total,,16.5\n",
    "header again": CLEAN.replace("Zoë", "id,group,score\nZoë"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    assert contents(load(tmp_path / "t.csv", SAVED_AS[way])) == EXPECTED


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    lines = [[1017, "pariétal", 1.5], [1017, "lesión", 0.15], ["Zoë", "pariétal"]]
    for line in [["Cohort"], [], ["id", "group", "score"], *lines]:
        sheet.append(line)
    sheet["A4"].number_format, sheet["C5"].number_format = "000000", "0%"
    book.save(tmp_path / "t.xlsx")
    table = load(tmp_path / "t.xlsx")
    assert contents(table) == EXPECTED
    assert table.cells.index[0] == 4


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,234;0,5", 1.234),
        ("1,234;7", 1.234),
        ("1.234;7", 1.234),
        ("1.234,5;7", 1234.5),
        ("1 234;7", 1234),
        ("−2e-1;7", -0.2),
    ],
)
def test_numbers(tmp_path, cells, expected):
    table = load(tmp_path / "t.csv", f"group;a;b\nx;{cells}\n")
    assert table.numbers(1).tolist() == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("id,group,score\n\n", "no rows"),
        ("id,group,score\n\n1,a,high\n", "row 3, column score: 'high' is not a number"),
        ("id,group,score\n1,a,inf\n", "not a number"),
        ("id,group,score\n1,a,1e999\n", "too large"),
        ('id,group,score\n1,a,"1,234"\n', "could mean 1.234 or 1234"),
        ("id;group;score\n1;a;1.234\n2;a;0,5\n", "could mean"),
        ("id,group,score\n1,a,1,5\n", "row 2: '5' is in column 4"),
        ('id,group,score\n1,"a,1\n2,b,2\n', "row 2.*quotation mark"),
        ('id,group,score\n1,"a,1\n2,"b,2\n3,b,3\n', "row 2.*quotation mark"),
        ("id,group,score, Score\n1,a,1,2\n", "both named"),
        ("id,group,scores\n1,a,1\n", "Did you mean scores"),
        (b"\xd0\xcf\x11\xe0\0\0", "Save it as CSV or xlsx"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
        pytest.param("id,group,score\n" + "1,a,1\n" * 20_001, "limit of 20,000 rows", id="long"),
        pytest.param("group," * 600, "limit of 500 columns", id="wide"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(BedsideError, match=message):
        contents(load(tmp_path / "t.csv", content))


def test_an_absent_or_oversized_file_is_refused(tmp_path, monkeypatch):
    with pytest.raises(BedsideError, match="Cannot read"):
        load(tmp_path / "absent.csv")
    monkeypatch.setattr(read, "MAX_BYTES", 10)
    with pytest.raises(BedsideError, match="over the limit"):
        load(tmp_path / "t.csv", CLEAN)


def test_a_label_called_average_is_no_summary_row(tmp_path):
    assert len(load(tmp_path / "t.csv", "group,a\naverage,1\npoor,2\nAverage,3\n").cells) == 3


def test_names_that_differ_only_in_their_digits_stay_apart():
    assert name_key("Occipito – Parietal ") == name_key("occipito_parietal")
    assert len({name_key(name) for name in ("q1_11", "q11_1", "A", "A-", "-1", "1")}) == 6


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("=+-@'\",; 01aé", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_written_ids_are_safe_and_read_back_unchanged(tmp_path_factory, ids):
    text = csv_text(["group", "id"], [["g", patient] for patient in ids])
    assert not any(row[1][0] in "=+-@" for row in csv.reader(text.splitlines()))
    table = load(tmp_path_factory.mktemp("ids") / "t.csv", text)
    assert table.cells[1].tolist() == ids
