from typer.testing import CliRunner

from bedside_app.cli import app
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.folder import DataFolder
from tests.support.filled_ward import healthy, neglecting_the_left, visit
from tests.support.findings import failing
from tests.support.stored import store
from tests.support.upkeep import filed, on, quick_reports


def run(folder, *arguments, typed=None):
    done = CliRunner().invoke(app, [*map(str, arguments), "--data-dir", str(folder)], input=typed)
    return done.exit_code, f"{done.output} {done.exception or ''}"


def test_list_names_field_loss_and_misses_and_grades_only_what_can_be_judged(tmp_path):
    visit(tmp_path, "1", failing(lambda trial: trial.field == "left"), tasks=["coherence"])
    visit(tmp_path, "2", healthy, answers=2, stop=True)
    visit(tmp_path, "3", neglecting_the_left())
    header, neglect, short, unseen, *_ = run(tmp_path, "list")[1].splitlines()
    assert "many misses on the left" in neglect
    assert "Testing conditions" in header
    assert "dots not seen on the left" in unseen
    assert ("undecided" in short, "good" in short, "good" in unseen) == (True, False, True)


def test_merge_asks_about_a_doubt_and_yes_does_not_settle_it(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    store(here), store(there, side="left")
    code, said = run(here, "merge", there, "--yes")
    assert (code, "no session in common" in said) == (1, True)
    assert run(here, "merge", there, typed="2\nn\n")[0] == 1
    assert len(filed(DataFolder(here))) == 1
    assert run(here, "merge", there, typed="\n3\n2\ny\n")[0] == 0
    assert sorted(filed(DataFolder(here)).values()) == ["007", "007 (2)"]


def test_restore_mends_what_list_calls_damaged(tmp_path):
    here = DataFolder(tmp_path / "here")
    session = store(here.root)
    assert run(here.root, "backup", tmp_path / "stick")[0] == 0
    here.database.write_bytes(b"")
    assert "`bedside restore`" in run(here.root, "list")[1]
    [backup] = (tmp_path / "stick").iterdir()
    assert run(here.root, "restore", backup, typed="n\n")[0] == 1
    assert "is kept in" in run(here.root, "restore", backup, "--yes")[1]
    assert session in run(here.root, "list")[1]


def test_run_asks_before_a_session_when_the_clock_is_behind(tmp_path):
    store(tmp_path, on="2099-01-01")
    code, said = run(tmp_path, "run", "--patient", "8", "--lesion-side", "left", typed="n\n")
    assert (code, "dated later, 2099-01-01" in said) == (1, True)
    assert len(filed(DataFolder(tmp_path))) == 1


def test_label_takes_an_affected_field_beside_the_group(tmp_path):
    def labels():
        [listing] = on(DataFolder(tmp_path), list_sessions)
        return listing.group, listing.affected_field

    store(tmp_path)
    run(tmp_path, "label", "007", "frontal", "--affected-field", "Left")
    assert "left, right, both or none" in run(tmp_path, "label", "007", "--affected-field", "up")[1]
    assert labels() == ("frontal", "left")
    run(tmp_path, "label", "007", "--clear")
    assert labels() == (None, "left")
    run(tmp_path, "label", "007", "--affected-field", "unknown")
    assert labels() == (None, None)


def test_correct_moves_one_session_unless_it_is_the_same_person(tmp_path, monkeypatch):
    quick_reports(monkeypatch)
    first, second, third = (store(tmp_path, patient="OO7") for _ in range(3))
    assert "OO7 keeps 2 other sessions" in run(tmp_path, "correct", first, "--patient", "008")[1]
    run(tmp_path, "correct", second, "--patient", "007", "--same-person")
    assert filed(DataFolder(tmp_path)) == {first: "008", second: "007", third: "007"}
