"""Sets the posterior odds at which each finding is given, and writes models/patient/bounds.json.

Simulated people with nothing to find are tested, and a bound is the odds that only a set share of
them ever pass. Run it after any change to the assumptions or the screen. It takes about 15 minutes
on two cores.
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.names import FIELDS
from bedside_app.domain.settings import load_settings
from bedside_app.research.norms.sittings import norms_of, sitting_of
from bedside_app.research.simulation.screening import Scenario, sit_scenario, states_after_answers
from models.patient.assumptions import BOUNDS_PATH, shipped_figures
from models.patient.change import change_between

SEED = 18  # the benchmarks use others
SETTINGS = load_settings()
OUT_OF_REACH = 1e9
SCREEN_BOUNDS = 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 10, 12, 15
ONE_FIELD_WORSE = "left_worse", "right_worse"
VOLUNTEERS, CLINICS = 20, 16


def lowest_safe_bound_in_screen(number):
    """The bound changes a screen's course, so each is tried in turn until none is passed."""
    for bound in SCREEN_BOUNDS:
        shipped_figures()["bounds"]["worse"] = bound
        session = sit_scenario(Scenario(), SETTINGS, (SEED, number))
        if session.result().conclusion.code not in ONE_FIELD_WORSE:
            return bound
    return OUT_OF_REACH


def highest_odds_in_battery(number):
    session = sit_scenario(Scenario(protocol="standard"), SETTINGS, (SEED, number))
    if session.result().conclusion.code in ONE_FIELD_WORSE:
        return OUT_OF_REACH  # at its end, where the screen's bound applies
    highest = 0
    for state in states_after_answers(session, every=3):
        # No field is called worse before its still figures are passed.
        if all(state.sight[field].passes for field in FIELDS):
            odds = state.findings.posterior.side_odds
            if odds.max() > max(highest, 1):
                highest = max(highest, state.findings.odds_of_worse(int(odds.argmax())))
    return highest


def highest_odds_of_raised(scenario, number):
    states = states_after_answers(sit_scenario(scenario, SETTINGS, (SEED, 1, number)), every=4)
    seen = (state.findings for state in states)
    return max(each.weighted_odds_level_raised if each.tasks_raised_in_both else 0 for each in seen)


@cache
def clinic_norms(clinic):
    volunteer = Scenario(protocol="volunteer", lesion_side="none")
    sessions = (sit_scenario(volunteer, SETTINGS, (SEED, 2, clinic, n)) for n in range(VOLUNTEERS))
    return norms_of([sitting_of(each.info, each.result(), each.log) for each in sessions], SETTINGS)


def odds_of_change(number):
    """For a lasting fourfold deficit, first seen by a screen or by a follow-up."""
    patient, seed = Scenario(left=4), (SEED, 3, number)
    follow_up = replace(patient, protocol="follow_up")
    visits = [sit_scenario(patient, SETTINGS, seed)]
    for visit in range(1, 2 + number % 2):
        visits.append(sit_scenario(follow_up, SETTINGS, seed, visit=visit, earlier=visits[-1]))
    later, *earlier = (
        [*states_after_answers(each, every=10_000)][-1].findings for each in reversed(visits)
    )
    return change_between(earlier[0], later, *earlier[1:]).odds


# For each bound: the highest odds that one person reaches, the share of people who may pass the
# bound, and how many people are simulated.
RULES = {
    "worse": (lowest_safe_bound_in_screen, 0.05, 700),
    "worse_in_battery": (highest_odds_in_battery, 0.05, 270),
    # In a clinic whose healthy people need twice the assumed levels.
    "raised_by_assumption": (lambda n: highest_odds_of_raised(Scenario(level=2), n), 0.02, 200),
    "raised_by_norms": (
        lambda n: highest_odds_of_raised(Scenario(norms=clinic_norms(n % CLINICS)), n),
        0.025,
        600,
    ),
    "changed": (odds_of_change, 0.05, 300),
}


def odds_for(name, number, bounds):
    """The bound being set is put out of reach, so that passing it does not end the session."""
    shipped_figures()["bounds"].update(bounds | {name: OUT_OF_REACH})
    return RULES[name][0](number)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=RULES, help="the bounds to set, if not all")
    parser.add_argument("--people", type=int, help="fewer people, for a rough and quick answer")
    parser.add_argument("--out", type=Path, default=BOUNDS_PATH)
    options = parser.parse_args()
    bounds = json.loads(BOUNDS_PATH.read_bytes())
    # joblib's default workers cannot receive a cached function that is defined in a script.
    in_parallel = Parallel(-1, backend="multiprocessing")
    for name in options.names or RULES:
        _, share, people = RULES[name]
        people = options.people or people
        odds = in_parallel(delayed(odds_for)(name, number, bounds) for number in range(people))
        bounds[name] = float(f"{np.quantile(odds, 1 - share, method='higher'):.2g}")
        print(f"{name}: {bounds[name]}, passed by at most {share:.1%} of {people}", flush=True)
        options.out.write_text(json.dumps(bounds, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
