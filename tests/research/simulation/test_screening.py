"""The rates need thousands of people: `benchmarks/screen.py` has those."""

import json

from bedside_app.research.simulation.screening import (
    DEFICITS,
    Scenario,
    mean_minutes,
    screen_people,
    share,
)
from tests.support.patients import SETTINGS


def screened(people=50, **scenario):
    return screen_people(Scenario(**scenario), SETTINGS, people=people, seed=12, jobs=1)


def test_the_screen_finds_a_threefold_deficit_and_clears_the_healthy_in_minutes():
    healthy, impaired = screened(), screened(left=3)
    assert share(healthy, *DEFICITS) <= 0.12
    assert share(healthy, "fields_alike") >= 0.7
    assert share(impaired, "left_worse") >= 0.78
    assert max(mean_minutes(healthy), mean_minutes(impaired)) < 6.8


def test_looking_at_the_dots_does_not_hide_a_deficit_when_fields_are_mixed():
    people = screened(8, left=3, protocol="standard", looking_share=1)
    assert share(people, "left_worse") >= 0.75
    assert share(screened(4, left=3, protocol="paper", looking_share=1), "left_worse") == 0


def test_the_command_shows_sensitivity_against_size_and_minutes(bedside, tmp_path):
    plot = tmp_path / "screen.png"
    options = "--patients", 4, "--jobs", 1, "--plot", plot, "--json"
    told = json.loads(bedside("simulate", "--protocol", "screen", *options).stdout)
    assert "Simulated patients" in told["basis"]
    assert list(told["deficits"]) == ["1", "1.5", "2", "3", "5"]
    assert {each["code"] for each in told["deficits"]["5"]} == {"left_worse"}
    assert plot.read_bytes().startswith(b"\x89PNG")
