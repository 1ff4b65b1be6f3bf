import json

import pytest

from bedside_app.records.catalogue import list_sessions
from bedside_app.records.folder import DataFolder
from tests.support.filled_ward import healthy, neglecting_the_left, visit
from tests.support.findings import failing
from tests.support.stored import store
from tests.support.upkeep import filed, on, quick_reports


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def test_list_names_field_loss_and_misses_and_grades_only_what_can_be_judged(command, data):
    visit(data, "1", failing(lambda trial: trial.field == "left"), tasks=["coherence"])
    visit(data, "2", healthy, answers=2, stop=True)
    visit(data, "3", neglecting_the_left())
    header, neglect, short, unseen, *_ = command("list").splitlines()
    assert "many misses on the left" in neglect
    assert "Testing conditions" in header
    assert "dots not seen on the left" in unseen
    assert ("undecided" in short, "good" in short, "good" in unseen) == (True, False, True)


def test_a_blind_list_does_not_say_how_many_tests_were_needed(command, data):
    visit(data, "1", healthy)
    assert command("list").split()[-2] == "12"
    command("study", "--blind")
    assert command("list").split()[-2] == "study"  # the end of "hidden by the blind study"
    [listed] = json.loads(command("list", "--json"))
    assert (listed["tests_scored"], listed["tests_left"]) == (None, None)
    assert listed["ending"] == "hidden"


def test_merge_asks_who_is_who_and_yes_does_not_answer_that(command, data, tmp_path):
    store(data)
    store(tmp_path / "other", side="left")
    assert "no session in common" in command("merge", "other", "--yes", refused=True)
    command("merge", "other", typed="2\nn\n", refused=True)
    assert len(filed(DataFolder(data))) == 1
    command("merge", "other", typed="\n3\n2\ny\n")
    assert sorted(filed(DataFolder(data)).values()) == ["007", "007 (2)"]


def test_restore_mends_what_list_calls_damaged(command, data, tmp_path):
    session = store(data)
    command("backup", "stick")
    DataFolder(data).database.write_bytes(b"")
    assert "`bedside restore`" in command("list", refused=True)
    [backup] = (tmp_path / "stick").iterdir()
    command("restore", backup, typed="n\n", refused=True)
    assert "is kept in" in command("restore", backup, "--yes")
    assert session in command("list")


def test_run_asks_before_a_session_when_the_clock_is_behind(command, data):
    store(data, on="2099-01-01")
    printed = command("run", "--patient", "8", "--lesion-side", "left", typed="n\n", refused=True)
    assert "dated later, 2099-01-01" in printed
    assert len(filed(DataFolder(data))) == 1


def test_label_takes_an_affected_field_beside_the_group(command, data):
    def labels():
        [listing] = on(DataFolder(data), list_sessions)
        return listing.group, listing.affected_field

    store(data)
    command("label", "007", "frontal", "--affected-field", "Left")
    refusal = command("label", "007", "--affected-field", "up", refused=True)
    assert "left, right, both or none" in refusal
    assert labels() == ("frontal", "left")
    command("label", "007", "--clear")
    assert labels() == (None, "left")
    command("label", "007", "--affected-field", "unknown")
    assert labels() == (None, None)


def test_correct_moves_one_session_unless_it_is_the_same_person(command, data, monkeypatch):
    quick_reports(monkeypatch)
    first, second, third = (store(data, patient="OO7") for _ in range(3))
    assert "OO7 keeps 2 other sessions" in command("correct", first, "--patient", "008")
    command("correct", second, "--patient", "007", "--same-person")
    assert filed(DataFolder(data)) == {first: "008", second: "007", third: "007"}


def test_label_correct_backup_and_erase(command, data, tmp_path, monkeypatch):
    quick_reports(monkeypatch)
    session = store(data, patient="[red]7")
    command("label", "[red]7", "Frontal")
    assert "New report" in command("correct", session, "--lesion-side", "left")
    row = command("list", "red").splitlines()[1].split()
    assert {"[red]7", "left", "frontal", session} <= set(row)
    command("backup", "stick")
    command("erase", "[red]7", typed="n\n", refused=True)
    command("erase", "[red]7", typed="y\n")
    assert "No sessions" in command("list")
    [backup] = (tmp_path / "stick").iterdir()
    assert list(filed(DataFolder(backup))) == [session]
