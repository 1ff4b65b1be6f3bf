"""What a follow-up says of simulated patients who have recovered, or have not changed.

An argument multiplies the number of people.
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.screening import Scenario, sit_scenario
from benchmarks.common import table

SEED = 20270119  # no setting was chosen by looking at these people
SETTINGS = load_settings()
PEOPLE = 130
CODES = ("improved", "worsened", "steady", "cannot_say")
# The left field's deficit at the first visit, and at the follow-up.
COURSES = {"Full recovery from ×4": (4, 1), "Lasting ×4": (4, 4), "Healthy at both": (1, 1)}


def follow_ups(number, first, later):
    """The change after a screen alone, and after a screen with a baseline follow-up."""
    seed, before = (SEED, number), Scenario(left=first)
    again = Scenario(left=later, protocol="follow_up")
    screen = sit_scenario(before, SETTINGS, seed)
    baseline = sit_scenario(
        replace(before, protocol="follow_up"), SETTINGS, seed, visit=1, earlier=screen
    )
    results = (
        sit_scenario(again, SETTINGS, seed, visit=2, earlier=earlier).result()
        for earlier in (screen, baseline)
    )
    return [(result.change.code, result.minutes) for result in results]


def main():
    people, rows = round(PEOPLE * (float(sys.argv[1]) if sys.argv[1:] else 1)), []
    for name, course in COURSES.items():
        found = Parallel(-1)(delayed(follow_ups)(number, *course) for number in range(people))
        for after, results in zip(
            ("a screen", "a baseline"), zip(*found, strict=True), strict=True
        ):
            codes, minutes = zip(*results, strict=True)
            shares = (f"{Counter(codes)[code] / people:.1%}" for code in CODES)
            times = f"{np.mean(minutes):.1f}; {max(minutes):.1f}"
            rows.append((f"{name}, after {after}", people, *shares, times))
    headings = ("People", "Number", *(f"`{code}`" for code in CODES), "Mean; most minutes")
    table("Change between visits", headings, rows)


if __name__ == "__main__":
    main()
