import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import study_of


def test_every_labelled_row_of_the_raw_table_is_used(shared_data):
    found = study_of(shared_data / "stroke_aphasia_raw.csv", label="Aphasia Type")
    assert found.values.shape == (232, 10)
    assert np.isnan(found.values).any(1).sum() == 3
    assert [row.reason for row in found.left_out] == ["it has no group"] * 2


def test_every_row_is_used_or_accounted_for(study):
    found = study(
        "Patient,Group,MDTc,form_left,simulated,ward\n1,a,>100,,,A\n2,a,9,,,A\n3,b,9,,,A\n"
        "4,b,9,,,A\n5, Controls ,,20,,A\n6,NA,20,,,A\n7,b,,,,A\n8,b,,20,,A\n9,b,20,,yes,A\n"
    )
    assert found.cohort.frame["patient"].tolist() == list("12345")
    expected = ["row 7 (6) is left out: it has no group", "no scored", "side", "simulated"]
    assert all(words in str(row) for words, row in zip(expected, found.left_out, strict=True))


def test_controls_are_a_group_only_against_a_single_one(study):
    text = "group,form_contra,form_left\nstroke,100,\nstroke,100,\ncontrol,,10\ncontrol,,10\n"
    found = study(text)
    assert (found.groups, found.values.ravel().tolist()) == (["control", "stroke"], [2, 2, 1, 1])
    assert study(text + "other,1,\nother,1,\n").groups == ["other", "stroke"]


def test_battery_columns_are_logged_and_others_are_not(study):
    text = (
        "group,MDTc,SDTi,age\na,10,1.1,60\nA ,>100,>2,70\nb,1,1.01,80\nb,10,2,9\ncontrol,10,2,50\n"
    )
    found = study(text, include=["age"])
    assert [test.name for test in found.tests] == ["discontinuity_contra", "speed_ipsi", "age"]
    assert found.values == pytest.approx(
        np.array([[1, -1, 60], [2, 0, 70], [0, -2, 80], [1, 0, 9]])
    )
    assert (found.groups, found.labels) == (["a", "b"], [0, 0, 1, 1])
    assert found.control_values.tolist() == [[1, 0, 50]]
    assert found.position("speed_ipsi") == found.position("sdti") == 1


def test_another_battery_may_have_controls_and_the_same_abbreviation(study):
    found = study("group,RMI\nstroke,0\nstroke,4\ncontrol,15\ncontrol,14\n", as_given=True)
    assert found.groups == ["control", "stroke"]
    assert found.values.ravel().tolist() == [0, 4, 15, 14]


def test_ids_are_text_and_never_a_test(study):
    text = "Subject ID,group,x,y,rare,notes\n01,a,1,1,1,ok\n1,a,2,2\n01,a,3,3\n2,b,4,4\n3,b,5,5\n"
    found = study(text, exclude=["Y"])
    assert [test.name for test in found.tests] == ["x"]
    assert found.patients == [0, 1, 0, 2, 3]
    assert [note.split()[1] for note in found.notes] == ["Subject", "notes", "taken", "used,"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("group,x\na,1\nA,2\n", "only one group"),
        ("group,x\na,1\na,2\nb,3\n", "row 4, column group: 'b' is a group of only one"),
        ("id,group,x\n1,a,1\n2,a,2\n3,b,3\n3,b,4\n", "group of only one"),
        ("group,x\na,1\na,2\nb,3\nb,\n", "only one patient.*row 5 is left out"),
        ("group,x\na,1\na,two\n", "row 3, column x: 'two' is not a number"),
        ("group,x\n,1\nNA,2\n", "column group: no row has a label"),
        ("group,x\na,one\n", "no column of numbers"),
        ("group,x,y\na,1,\na,2,\nb,,1\nb,,2\n", "no test was taken by 3 patients"),
        ("group,MDTc,stimulus.dot_deg\na,9,0.1\nb,9,0.2\n", "different stimulus settings"),
        pytest.param(
            "group" + "".join(f",t{n}" for n in range(201)) + "\na" + ",1" * 201,
            "limit of 200 tests",
            id="wide",
        ),
    ],
)
def test_a_table_that_cannot_be_ordered_is_refused(study, text, message):
    with pytest.raises(BedsideError, match=message):
        study(text)
