import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import as_rows, clean_table, essence

HEADER, *BODY = as_rows(clean_table())


@pytest.mark.parametrize(
    "marks",
    [
        ("Mean", "SD"),
        ("M", "SD"),
        ("Group average", "St. Dev."),
        ("Median (left)", "n"),
        ("TOTAL",),
    ],
)
@pytest.mark.parametrize("in_group_column", [False, True])
def test_summary_rows_are_no_patients_wherever_they_stand(study, clean, marks, in_group_column):
    def summary(group):
        return [
            [*((None, mark) if in_group_column else (mark, group)), 45, 6, 60] for mark in marks
        ]

    rows = [HEADER, *BODY[:12], *summary("left"), *BODY[12:], *summary("right")]
    assert essence(study(rows)) == clean


def test_a_patient_or_a_group_is_not_mistaken_for_a_summary(study):
    table = clean_table().replace({"P03": "SD", "P09": "Max", "left": "average"})
    assert len(study(table).labels) == len(study(table.drop(columns="id")).labels) == 24


@pytest.mark.parametrize(
    "top",
    [
        [["id", "group", "Language", "Executive", ""], ["", "", "naming", "span", "trails"]],
        [["id", "group", "Scores", "", ""], ["", "", "naming", "span", "trails"]],
        [["Patient", "", "Language", "Executive", ""], HEADER],
        [HEADER, ["", "-", "-", "-", "€"]],
        [HEADER, ["", "", "(max 60)", "points", "s"]],
    ],
)
def test_a_header_of_two_rows(study, clean, top):
    assert essence(study([*top, *BODY])) == clean


def test_a_task_that_spans_its_two_fields(study):
    top = "patient,group,Direction,,Radial,\n,,contra,ipsi,contra,ipsi\n"
    found = study(top + "".join(f"p{n},{'ab'[n % 2]},10,1,100,10\n" for n in range(4)))
    assert dict(zip((test.name for test in found.tests), found.values[0], strict=True)) == {
        **{"direction_contra": 1, "direction_ipsi": 0, "radial_contra": 2, "radial_ipsi": 1}
    }


def test_a_group_written_once_for_its_block_is_named_as_the_cause(study):
    table = clean_table()
    with pytest.raises(BedsideError, match="row 2, column group: 'left' is written once"):
        study(table.assign(group=table["group"].mask(table["group"].duplicated())))


def test_footnotes_and_a_column_of_remarks_change_nothing(study, clean):
    rows = as_rows(clean_table().assign(remarks="checked").replace({"left": "left."}))
    found = study([*rows, ["Scores are from the first week."], ["***"]])
    assert (essence(found), found.left_out) == (clean, [])
