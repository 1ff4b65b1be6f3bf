import json
import subprocess
import sys

from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from tests.support.patients import answer, start, steady
from tests.support.xvfb import virtual_screen, write_config


def test_the_demo_runs_without_a_display_and_is_marked_as_simulated(bedside, tmp_path):
    done = bedside("demo", "--seed", 1, "--data-dir", tmp_path)
    assert "best fit the occipito-parietal group" in done.stdout
    assert "not clinically validated" in done.stdout
    [report] = tmp_path.rglob("*.html")
    assert str(report) in done.stdout
    assert "simulated patient" in report.read_text().lower()
    [listed] = json.loads(bedside("list", "--json", "--data-dir", tmp_path).stdout)
    assert (listed["simulated"], listed["tests_scored"]) == (True, 12)
    assert "simulated" in bedside("resume", listed["id"], "--data-dir", tmp_path).stderr


def test_a_run_that_cannot_begin_says_why_and_leaves_no_record(bedside, tmp_path):
    run = "run", "--data-dir", tmp_path / "data", "--patient", "007", "--lesion-side"
    for arguments, cause in [
        (("middle",), "lesion side must be one of"),
        (("left", "--response-mode", "voice"), "response_mode"),
        (("left", "--minutes", -1), "budget_min"),
        (("left", "--seizure-history"), "Aborted"),
        (("left",), "no display"),
    ]:
        done = bedside(*run, *arguments)
        assert done.returncode == 1
        assert cause in done.stderr
        assert "Traceback" not in done.stderr
    assert not (tmp_path / "data").exists()


def test_a_training_run_stores_nothing_and_the_doctor_then_finds_all_well(tmp_path):
    folder, config = tmp_path / "records", write_config(tmp_path / "quick.yaml")
    with virtual_screen(tmp_path) as screen:
        rehearsal = screen.bedside("rehearse", "--data-dir", folder, "--config", config)
        screen.calibrate()
        screen.go_on_to("answer 0")
        screen.key("left")
        screen.wait_for_page("answer 1")
        screen.close_window()
        assert "Nothing was stored" in screen.finish(rehearsal)[0]
        assert [path.name for path in folder.iterdir()] == ["calibrations.json"]
        slack = write_config(tmp_path / "slack.yaml", {"display": {"max_late_s": 30}})
        said = screen.finish(screen.bedside("doctor", "--data-dir", folder, "--config", slack))[0]
    assert [line.split()[0] for line in said.splitlines()] == ["ok"] * 6


def test_the_doctor_says_how_to_mend_each_fault(bedside, tmp_path):
    (tmp_path / "config.yaml").write_text("stimulus: {aperture: 3}")
    (tmp_path / "records.sqlite").write_text("not a database at all")
    (tmp_path / "model.json").write_text("{")
    done = bedside("doctor", "--data-dir", tmp_path)
    assert done.returncode == 1
    for remedy in ("did you mean", "`bedside restore`", "model --reference", "own desktop"):
        assert remedy in done.stdout


def test_label_correct_backup_and_erase(bedside, tmp_path):
    data = "--data-dir", tmp_path / "data"
    with start(data_dir=tmp_path / "data", patient="[red]7") as session:
        answer(session, steady, 30)
    assert bedside("label", "[red]7", "Frontal", *data).returncode == 0
    assert "New report" in bedside("correct", session.id, "--lesion-side", "left", *data).stdout
    row = bedside("list", "red", *data).stdout.splitlines()[1].split()
    assert {"[red]7", "left", "frontal", session.id} <= set(row)
    assert bedside("backup", tmp_path / "stick", *data).returncode == 0
    assert bedside("erase", "[red]7", *data, stdin="n\n").returncode == 1
    assert bedside("erase", "[red]7", *data, stdin="y\n").returncode == 0
    assert "No sessions" in bedside("list", *data).stdout
    with Database(next((tmp_path / "stick").iterdir())) as copy:
        assert [found.id for found in list_sessions(copy)] == [session.id]


def test_a_data_folder_given_before_the_command_is_not_ignored(bedside, tmp_path):
    assert "after the command" in bedside("--data-dir", tmp_path, "list").stderr


def test_help_and_list_load_no_heavy_library():
    code = "import sys, bedside_app.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "pydantic", "PyQt6", "matplotlib", "yaml"} & set(loaded.split())
