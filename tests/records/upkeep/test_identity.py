"""One person, one record: through corrections, merges, restores and erasing."""

import shutil

import pytest

from bedside_app import BedsideError
from bedside_app.records.catalogue import get_session, label_patient, list_sessions
from bedside_app.records.observations import add_observation
from bedside_app.records.upkeep import (
    back_up,
    correct_session,
    erase_patient,
    erase_question,
    merge,
    plan_merge,
    plan_restore,
    restore,
)
from bedside_app.report import issue_report
from tests.support.stored import store
from tests.support.upkeep import dump, everything_in, filed, merge_choosing, on, people_in


@pytest.fixture
def namesakes(here, there):
    """Each laptop has its own patient 007."""
    return store(here.root, details={"age": 70}), store(there.root, details={"age": 70})


def test_one_id_on_two_laptops_is_never_joined_without_being_told(here, there, namesakes):
    before = dump(here)
    with pytest.raises(
        BedsideError, match=r"(?s)A person must decide.*no session in common.*age 70"
    ):
        merge(here, there.root)
    assert dump(here) == before
    merge_choosing(here, there, "same")
    later = store(there.root)
    merge(there, here.root)
    merge(here, there.root)
    assert people_in(here) == people_in(there)
    assert list(people_in(here).values()) == [{*namesakes, later}]


def test_two_who_were_filed_apart_stay_apart_and_each_laptop_keeps_its_own_id(
    here, there, namesakes
):
    ours, theirs = namesakes
    on(there, label_patient, "007", "frontal")
    merge_choosing(here, there, "apart")
    later = store(there.root)
    for _ in range(2):
        merge(there, here.root)
        merge(here, there.root)
    assert filed(here) == {ours: "007", theirs: "007 (2)", later: "007 (2)"}
    assert filed(there) == {ours: "007 (2)", theirs: "007", later: "007"}
    assert people_in(here) == people_in(there)
    assert [on(here, get_session, each).group for each in namesakes] == [None, "frontal"]
    on(here, correct_session, theirs, patient="B-007", same_person=True)
    assert "Patient 007 becomes B-007." in merge(there, here.root)


@pytest.mark.parametrize(("choice", "people"), [("same", 1), ("apart", 2)])
def test_laptops_that_were_told_opposite_things_ask_again(
    here, there, namesakes, choice, people, tmp_path
):
    older = on(here, back_up, tmp_path / "stick")
    merge_choosing(here, there, "apart")
    merge(there, older, {plan_merge(there, older).questions[0].key: "same"})
    [question] = merge_choosing(here, there, choice)
    assert "are different people here" in question.text
    merge(there, here.root)
    assert len(people_in(here)) == len(people_in(there)) == people


def test_erasing_one_of_two_namesakes_never_reaches_the_other(here, there, namesakes):
    merge_choosing(here, there, "apart")
    on(here, erase_patient, "007")
    assert plan_merge(there, here.root).questions == []
    merge(there, here.root)
    merge(here, there.root)
    assert list(filed(here)) == list(filed(there)) == [namesakes[1]]


def test_an_erased_patient_does_not_return_under_a_corrected_id(here, there):
    first = store(there.root, patient="OO7")
    merge(here, there.root)
    on(there, correct_session, first, patient="Zoë-007")
    on(there, issue_report, later := store(there.root, patient="Zoë-007", notes="Larkspur"))
    on(here, erase_patient, "OO7")
    assert (
        "has 2 sessions in the other copy.\nChosen: Leave them out." in merge(here, there.root)[-1]
    )
    left = everything_in(here.root)
    assert [
        text for text in ("OO7", "Zoë", "Larkspur", first, later) if text.encode() in left
    ] == []


def test_erasing_finds_the_later_visit_that_a_restore_set_aside_under_the_old_id(here, tmp_path):
    first = store(here.root, patient="OO7")
    backup = on(here, back_up, tmp_path / "stick")
    store(here.root, patient="OO7", notes="Larkspur")
    restore(here, backup)
    on(here, correct_session, first, patient="Zoë-007")
    assert "1 more session" in on(here, erase_question, "Zoë-007")
    on(here, erase_patient, "Zoë-007")
    assert [text for text in (b"OO7", b"Larkspur") if text in everything_in(here.root)] == []


def test_a_namesake_who_was_set_aside_is_named_and_not_erased_unasked(here, tmp_path):
    store(here.root)
    backup = on(here, back_up, tmp_path / "stick")
    store(here.root, patient="Zoë", notes="Larkspur")
    restore(here, backup)
    store(here.root, patient="Zoë")
    assert "erase the same ID again" in on(here, erase_patient, "Zoë").notes[0]
    assert b"Larkspur" in everything_in(here.root)
    on(here, erase_patient, "Zoë")
    assert b"Larkspur" not in everything_in(here.root)


@pytest.mark.parametrize("real_is_here", [False, True])
def test_the_id_of_an_erased_try_out_can_be_given_to_a_real_patient(here, there, real_is_here):
    store(here.root, patient="001")
    on(here, erase_patient, "001")
    real = store((here if real_is_here else there).root, patient="001")
    store(there.root, patient="002")
    said = merge(here, there.root) + merge(there, here.root)
    assert filed(here)[real] == filed(there)[real] == "001"
    assert any("taken to be somebody else" in each for each in said) != real_is_here


@pytest.mark.parametrize("same_person", [True, False])
def test_a_mistyped_id_takes_every_visit_along_and_a_misfiled_visit_goes_alone(
    here, there, same_person
):
    first, second = store(here.root), store(here.root)
    on(here, label_patient, "007", "frontal")
    shutil.copytree(here.root, there.root)
    unseen = store(there.root)
    on(here, correct_session, first, patient="008", same_person=same_person)
    merge(there, here.root)
    merge(here, there.root)
    rest = "008" if same_person else "007"
    assert filed(here) == filed(there) == {first: "008", second: rest, unseen: rest}
    assert on(there, get_session, first).group == ("frontal" if same_person else None)


def test_two_ids_of_one_person_are_joined_unless_their_labels_differ(here):
    slip, _ = store(here.root, patient="OO7"), store(here.root)
    on(here, label_patient, "OO7", "frontal")
    on(here, label_patient, "007", "parietal")
    with pytest.raises(BedsideError, match="clear one label first"):
        on(here, correct_session, slip, patient="007", same_person=True)
    on(here, label_patient, "007", None)
    on(here, correct_session, slip, patient="007", same_person=True)
    assert [each.group for each in on(here, list_sessions)] == ["frontal"] * 2
    assert len(people_in(here)) == 1


def test_a_visit_that_was_misfiled_under_an_erased_patient_is_asked_about_alone(here, there):
    own, misfiled, other = store(here.root), store(here.root), store(here.root, patient="008")
    shutil.copytree(here.root, there.root)
    on(there, correct_session, misfiled, patient="008")
    on(here, erase_patient, "007")
    asked = merge_choosing(here, there, lambda q: "bring_back" if "008" in q.text else "leave_out")
    assert sorted(question.about for question in asked) == sorted([own, misfiled])
    assert filed(here) == {other: "008", misfiled: "008"}


def test_a_simulated_namesake_is_erased_alone_by_its_key(here):
    real, simulated = store(here.root), store(here.root, simulated=True)
    on(here, erase_patient, "007", key=on(here, get_session, simulated).person)
    assert filed(here) == {real: "007"}


def test_a_restore_says_what_it_undoes_and_a_merge_redoes_it(here, tmp_path):
    session = store(here.root, patient="OO7")
    backup = on(here, back_up, tmp_path / "stick")
    on(here, correct_session, session, patient="007", lesion_side="left")
    on(here, label_patient, "007", "frontal")
    on(here, add_observation, session, "tired")
    latest = on(here, get_session, session)
    for said in (plan_restore(here, backup).summary, restore(here, backup)):
        for undone in (
            "from 007 to OO7",
            "from left to right",
            "from frontal to blank",
            "observations",
        ):
            assert undone in " ".join(said)
    merge(here, next(here.replaced.iterdir()))
    assert on(here, get_session, session) == latest
