import json
import subprocess
import sys

import pytest

from tests.support.xvfb import virtual_screen, write_config


def test_the_demo_runs_without_a_display_and_is_marked_as_simulated(bedside, command, tmp_path):
    done = bedside("demo", "--seed", 1, "--data-dir", tmp_path / "data")
    assert "best fit the occipito-parietal group" in done.stdout
    assert "not clinically validated" in done.stdout
    [report] = tmp_path.rglob("*.html")
    assert str(report) in done.stdout
    assert "simulated patient" in report.read_text().lower()
    [listed] = json.loads(command("list", "--json"))
    assert (listed["simulated"], listed["tests_scored"]) == (True, 12)
    assert "simulated" in command("resume", listed["id"], refused=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["middle"], "lesion side must be one of"),
        (["left", "--response-mode", "voice"], "response_mode"),
        (["left", "--minutes", -1], "budget_min"),
        (["left", "--seizure-history"], "Aborted"),
    ],
)
def test_a_run_that_cannot_begin_says_why(command, tmp_path, arguments, cause):
    assert cause in command("run", "--patient", "007", "--lesion-side", *arguments, refused=True)
    assert not (tmp_path / "data").exists()


def test_a_run_with_no_display_leaves_no_record_and_no_traceback(bedside, tmp_path):
    done = bedside("run", "--patient", "7", "--lesion-side", "left", "--data-dir", tmp_path / "d")
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "d").exists()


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


def test_a_data_folder_given_before_the_command_is_not_ignored(bedside, tmp_path):
    assert "after the command" in bedside("--data-dir", tmp_path, "list").stderr


def test_help_and_list_load_no_heavy_library():
    code = "import sys, bedside_app.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "pydantic", "PyQt6", "matplotlib", "yaml"} & set(loaded.split())
