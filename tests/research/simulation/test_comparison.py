import json

import numpy as np
import pytest
from typer.testing import CliRunner

from bedside_app.cli import app
from bedside_app.research.simulation import comparison
from bedside_app.research.simulation.charts import HEADER, table
from bedside_app.research.simulation.comparison import Arm, compare, one_setting_at_a_time
from bedside_app.research.simulation.paper import Checkpoint
from models.simulation.patients import invented_population
from tests.support.patients import SETTINGS


def test_rapid_needs_under_a_quarter_of_the_papers_trials():
    """Accuracy and calibration need thousands of patients: `benchmarks/protocols.py` has those."""
    rng, rapid = np.random.default_rng(31), {"rapid": SETTINGS.protocol("rapid")}
    population = invented_population(rng, SETTINGS.assumed_log_normals(), look_alike=False)
    arms = compare([population], rapid, SETTINGS, patients=20, cohort_size=24, jobs=1)
    paper, rapid = (arm.end for arm in arms)
    assert paper.trials == pytest.approx(450, rel=0.1)
    assert rapid.trials <= paper.trials / 4
    assert rapid.minutes <= paper.minutes / 2.5
    assert rapid.likely_holds >= 0.65


def test_each_arm_changes_one_lever():
    arms = list(one_setting_at_a_time(SETTINGS, "rapid").values())
    assert [(arm.fields, arm.placement, arm.order, arm.stop) for arm in arms] == [
        ("mixed", "staircase", "precomputed", "battery"),
        ("mixed", "bayesian", "precomputed", "battery"),
        ("mixed", "bayesian", "adaptive", "battery"),
        ("mixed", "bayesian", "adaptive", "settled"),
    ]


def test_shares_divide_the_saving_on_a_log_scale():
    def arm(*points):
        return Arm(
            "", [Checkpoint(trials, trials / 10, accuracy, accuracy) for trials, accuracy in points]
        )

    rows = table([arm((400, 0.72)), arm((100, 0.6), (300, 0.8)), arm((25, 0.6), (50, 0.7001))])
    assert [row[HEADER.index("Trials to match")] for row in rows] == ["400", "200", "50"]
    assert [row[HEADER.index("Share")] for row in rows] == ["", "33%", "67%"]


def test_the_command_gives_the_comparison_and_its_plot(tmp_path, monkeypatch):
    monkeypatch.setattr(comparison, "PAPER_COHORT", 12)  # testing the cohort takes most of the time
    plot = tmp_path / "p.png"
    command = ["simulate", "--patients=4", "--jobs=1", f"--plot={plot}", f"--data-dir={tmp_path}"]
    printed = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert "Simulated patients" in printed["basis"]
    paper, *_, rapid = (course[-1]["trials"] for course in printed["methods"].values())
    assert rapid < paper / 2
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "exists already" in str(CliRunner().invoke(app, command).exception)
