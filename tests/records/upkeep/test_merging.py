import itertools
import shutil

import pytest

from bedside_app import BedsideError, Session
from bedside_app.domain.events import answers
from bedside_app.records.catalogue import get_session, label_affected_field, label_patient
from bedside_app.records.folder import DataFolder
from bedside_app.records.observations import add_observation
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import (
    back_up,
    correct_session,
    erase_patient,
    merge,
    plan_merge,
    restore,
)
from bedside_app.report import issue_report
from tests.support.patients import steady, wrong
from tests.support.stored import store
from tests.support.upkeep import contents, dump, everything_in, filed, go_on, killed_at, on


@pytest.fixture
def shared(here, there):
    """A session that both laptops have."""
    session = store(here.root, steady, 20)
    on(here, issue_report, session)
    shutil.copytree(here.root, there.root)
    return session


def read(folder, session, part):
    return on(folder, lambda database: getattr(load_record(database, session), part))


def settle(here, there, choice):
    """The merge refuses until its one question is answered, and never asks again."""
    [question], before = plan_merge(here, there.root).questions, dump(here)
    with pytest.raises(BedsideError, match="A person must decide"):
        merge(here, there.root)
    assert dump(here) == before
    merge(here, there.root, {question.key: choice})
    assert_nothing_more(here, there)
    return question.text


def assert_nothing_more(here, there):
    before = contents(here.root)
    assert merge(here, there.root) == ["Nothing new was merged."]
    assert contents(here.root) == before


def test_a_merge_brings_everything_once_and_only_reads_the_other_folder(here, there, shared):
    ours, theirs = store(here.root, patient="A"), store(there.root, steady, 30, patient="B")
    on(there, label_patient, "B", "frontal")
    on(here, add_observation, shared, "seen here")
    on(there, add_observation, shared, "and there")
    report = on(there, issue_report, theirs)
    untouched, plan = contents(there.root), plan_merge(here, there.root)
    assert (plan.questions, theirs in filed(here)) == ([], False)
    merge(here, there.root)
    assert filed(here) == {shared: "007", ours: "A", theirs: "B"}
    for part in ("listing", "info", "events", "result"):
        assert read(here, theirs, part) == read(there, theirs, part)
    assert {each.text for each in read(here, shared, "observations")} == {"seen here", "and there"}
    assert on(here, issue_report, theirs) == here.reports(theirs) / report.name
    assert contents(here.reports(theirs)) == contents(there.reports(theirs))
    assert contents(there.root) == untouched
    assert_nothing_more(here, there)


def test_a_session_that_went_on_wins_over_the_shorter_copy_and_corrections_hold(
    here, there, shared
):
    Session.resume(shared, data_dir=here.root).close()
    on(here, correct_session, shared, lesion_side="left", date="2026-02-03")
    go_on(there, shared, 15)
    on(there, correct_session, shared, patient="008")
    for one, other in ((here, there), (there, here)):
        merge(one, other.root)
        listing = on(one, get_session, shared)
        assert listing[1:4] == ("008", on(here, get_session, shared).started, "left")
        assert (listing.started[:10], len(read(one, shared, "corrections"))) == ("2026-02-03", 3)
        assert len(answers(read(one, shared, "events"))) == 35
    assert_nothing_more(here, there)
    go_on(here, shared, 5)
    assert {t.field for t in read(here, shared, "result").tests if "contra" in t.test} == {"right"}


@pytest.mark.parametrize(("choice", "count"), [("ours", 23), ("theirs", 25)])
def test_a_session_that_went_on_in_both_places_is_put_to_the_user(
    here, there, shared, choice, count
):
    go_on(here, shared, 3)
    go_on(there, shared, 5, wrong)
    assert "23 answers here and 25 there" in settle(here, there, choice)
    assert len(answers(read(here, shared, "events"))) == count
    kept = [read(DataFolder(path), shared, "events") for path in here.replaced.glob("*")]
    assert [len(answers(events)) for events in kept] == ([23] if choice == "theirs" else [])


def test_different_corrections_conflict_and_the_same_one_does_not(here, there, shared):
    for folder in (here, there):
        on(folder, correct_session, shared, lesion_side="left")
    assert_nothing_more(here, there)
    on(here, correct_session, shared, patient="8")
    on(there, correct_session, shared, patient="9")
    assert "is 8 here, and 9 in the other copy" in settle(here, there, "theirs")
    assert filed(here) == {shared: "9"}


def test_a_longer_log_comes_whichever_date_is_chosen(here, there, shared):
    go_on(there, shared, 15)
    on(here, correct_session, shared, date="2026-02-03")
    on(there, correct_session, shared, date="2026-03-02")
    assert "Its date is 2026-02-03" in settle(here, there, "ours")
    merge(there, here.root)
    for folder in (here, there):
        assert on(folder, get_session, shared).started[:10] == "2026-02-03"
        assert len(answers(read(folder, shared, "events"))) == 35


@pytest.mark.parametrize("label", [label_patient, label_affected_field])
@pytest.mark.parametrize("ours", ["right", None])
def test_the_later_label_wins_and_rival_labels_are_put_to_the_user(
    here, there, shared, label, ours
):
    def labels(folder):
        listing = on(folder, get_session, shared)
        return listing.group or listing.affected_field

    on(there, label, "007", "left")
    assert "from blank to left" in merge(here, there.root)[-1]
    on(here, label, "007", ours)
    assert_nothing_more(here, there)
    on(there, label, "007", "both")
    assert "both in the other copy" in settle(here, there, "ours")
    merge(there, here.root)
    assert labels(here) == labels(there) == ours


@pytest.mark.parametrize("choice", ["erase", "keep"])
def test_an_erasing_on_the_other_laptop_is_put_to_the_user(here, there, shared, choice):
    backup = on(here, back_up, here.root.with_name("stick"))
    on(there, erase_patient, "007")
    assert "erased from the other copy" in settle(here, there, choice)
    assert (shared.encode() in everything_in(here.root)) == (choice == "keep")
    restore(here, backup)
    assert (shared in filed(here)) == (choice == "keep")


def test_a_merge_into_a_new_folder_makes_the_same_records(here, there):
    store(there.root, steady, 20)
    merge(here, there.database)
    assert dump(here) == dump(there)


@pytest.mark.posix
def test_a_killed_merge_is_all_or_nothing_and_can_be_run_again(here, there, shared):
    go_on(there, shared, 5)
    on(there, issue_report, store(there.root, patient="B"))
    on(there, issue_report, shared)
    old, new = sorted(dump(here)), sorted(dump(there))
    for step in itertools.count(0, 4):
        trial = DataFolder(shutil.copytree(here.root, here.root.with_name(str(step))))
        if not killed_at(step, lambda trial=trial: merge(trial, there.root)):
            break
        assert sorted(dump(trial)) in (old, new)
        merge(trial, there.root)
        assert sorted(dump(trial)) == new
        assert contents(trial.all_reports) == contents(there.all_reports)
    assert step > 20
