"""The rates need hundreds of people: `benchmarks/screen.py` has those."""

import json

import numpy as np

from bedside_app.research.simulation.screening import Scenario, person
from tests.support.patients import SETTINGS


def test_a_selective_deficit_is_of_the_stated_size_on_as_many_tasks_of_the_same_person():
    healthy, impaired = (
        person(scenario, SETTINGS, np.random.default_rng(12)).log_thresholds
        for scenario in (Scenario(), Scenario(left=4, affected_tasks=3))
    )
    rises = {
        test: impaired[test] - healthy[test] for test in healthy if impaired[test] != healthy[test]
    }
    assert len(rises) == 3 and all(test.endswith("_contra") for test in rises)
    assert all(0.8 <= rise / np.log10(4) <= 1.2 for rise in rises.values())


def test_the_command_shows_sensitivity_against_size_and_minutes(bedside, tmp_path):
    plot = tmp_path / "screen.png"
    options = "--patients", 4, "--jobs", 1, "--plot", plot, "--json"
    told = json.loads(bedside("simulate", "--protocol", "screen", *options).stdout)
    assert "Simulated patients" in told["basis"]
    assert list(told["deficits"]) == ["1", "1.5", "2", "3", "5"]
    assert "left_worse" in {each["code"] for each in told["deficits"]["5"]}
    assert plot.read_bytes().startswith(b"\x89PNG")
