import pandas as pd
import pytest

from bedside_app import BedsideError
from bedside_app.research.study.participants import StudyData
from bedside_app.research.study.reference import with_reference_table
from bedside_app.research.tables.options import TableOptions
from tests.support.study import person


@pytest.fixture
def read(tmp_path):
    def reading(text, patients=("007", "Zoë", "P-3"), entered=None, **options):
        path = tmp_path / "reference.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        people = [person(patient=patient, field=entered) for patient in patients]
        return with_reference_table(StudyData(people=people), path, TableOptions(**options))

    return reading


def fields(data):
    return [each.affected_field for each in data.people]


@pytest.mark.parametrize(
    "text",
    [
        "patient,affected_field\n007,left\nZoë,none\nP-3,both\n",
        "Our study\r\n\r\nAffected Field;Subject ID\r\nLeft ;7\r\nNone;zoë\r\nBOTH;P3\r\n".encode(
            "cp1252"
        ),
        "patient\taffected_field\tage\n7.0\tL\t60\n7.0\t\t61\nZoë\tneither\t\nP-3\tbilateral\t\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_references(read, text):
    data = read(text)
    assert (fields(data), data.never_tested) == (["left", "none", "both"], 0)


def test_a_workbook_that_made_numbers_of_the_ids(read, tmp_path):
    pd.DataFrame({"patient": [7], "affected_field": ["right"]}).to_excel(
        tmp_path / "r.xlsx", index=False
    )
    data = read((tmp_path / "r.xlsx").read_bytes())
    assert fields(data) == ["right", None, None]
    assert "7 as 007" in data.notices[0]


def test_the_table_replaces_entered_references_and_says_whose(read):
    data = read("patient,affected_field\n007,left\nZoë,unknown\nP-3,none\nP-4,\n", entered="none")
    assert fields(data) == ["left", "none", "none"]
    assert (data.references_replaced, data.never_tested) == (1, 1)
    assert [notice.rpartition(": ")[2] for notice in data.notices] == ["P-4.", "007."]


def test_a_patient_who_is_named_exactly_takes_no_other_row(read):
    data = read("patient,affected_field\n007,\n7,left\n")
    assert (fields(data)[0], data.never_tested) == (None, 1)


def test_long_ids_that_differ_in_their_last_digit_are_two_people(read):
    data = read(f"patient,affected_field\n{10**17 + 1},left\n", patients=[str(10**17 + 2)])
    assert (fields(data), data.never_tested) == ([None], 1)


def test_every_problem_is_listed_in_one_run(read):
    text = "patient,affected_field\nA,left\nA,right\nB,left hemisphere\n,none\n7,left\nC,0\n"
    with pytest.raises(BedsideError) as refusal:
        read(text, patients=("007", "07", "A"))
    for expected in (
        "'A' is left in row 2 and right in row 3",
        "row 4, 'left hemisphere' is not left, right, both or none",
        "row 5, the patient's ID is empty",
        "row 6, '7' may be '007' or '07'",
        "row 7, '0' is not",
    ):
        assert expected in str(refusal.value)


def test_a_column_that_is_missing_is_named(read):
    with pytest.raises(BedsideError, match="no column 'affected_field'"):
        read("patient,lesion_side\n007,left\n")
    with pytest.raises(BedsideError, match="no column 'patient'"):
        read("code,affected_field\n007,left\n")
    assert fields(read("code,affected_field\n007,left\n", id="code"))[0] == "left"
