"""The rates need hundreds of people: `benchmarks/screen.py` has those."""

import json

import numpy as np
from typer.testing import CliRunner

from bedside_app.cli import app
from bedside_app.research.simulation import screen_charts
from bedside_app.research.simulation.screening import Scenario, draw_person
from tests.support.patients import SETTINGS


def test_a_selective_deficit_raises_the_stated_number_of_tasks_by_the_stated_size():
    healthy, impaired = (
        draw_person(scenario, SETTINGS, np.random.default_rng(12)).log_thresholds
        for scenario in (Scenario(), Scenario(left=4, affected_tasks=3))
    )
    rises = {
        test: impaired[test] - healthy[test] for test in healthy if impaired[test] != healthy[test]
    }
    assert len(rises) == 3 and all(test.endswith("_contra") for test in rises)
    assert all(0.8 <= rise / np.log10(4) <= 1.2 for rise in rises.values())


def test_the_command_shows_sensitivity_against_size_and_minutes(tmp_path, monkeypatch):
    monkeypatch.setattr(screen_charts, "SIZES", (1, 5))
    plot = tmp_path / "screen.png"
    options = "--patients=4", "--jobs=1", f"--plot={plot}", f"--data-dir={tmp_path}", "--json"
    printed = json.loads(
        CliRunner().invoke(app, ["simulate", "--protocol=screen", *options]).stdout
    )
    assert "Simulated patients" in printed["basis"]
    assert list(printed["deficits"]) == ["1", "5"]
    assert "left_worse" in {each["code"] for each in printed["deficits"]["5"]}
    assert plot.read_bytes().startswith(b"\x89PNG")
