"""What each protocol concludes of simulated people with a known deficit, and how soon.

A number after the name scales how many people.
"""

import sys

import numpy as np
from joblib import Parallel, delayed

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.responder import responder
from bedside_app.research.simulation.screening import (
    DEFICITS,
    Scenario,
    mean_minutes,
    person,
    screen_people,
    share,
)
from benchmarks.common import table

SEED = 20271111  # no setting was chosen by looking at these people
SETTINGS = load_settings()
# Each with its number of people.
SCENARIOS = {
    "Screen: healthy": (Scenario(), 1500),
    "Screen: contralesional ×3": (Scenario(left=3), 1500),
    "Screen: contralesional ×2": (Scenario(left=2), 400),
    "Screen: contralesional ×5": (Scenario(left=5), 200),
    "Screen: ipsilesional ×3": (Scenario(right=3), 400),
    "Screen: both fields ×4": (Scenario(left=4, right=4), 400),
    "Screen, no side: healthy": (Scenario(lesion_side="unknown"), 600),
    "Screen, no side: left ×3": (Scenario(left=3, lesion_side="unknown"), 600),
    "Rapid: healthy": (Scenario(protocol="rapid"), 200),
    "Rapid: contralesional ×3": (Scenario(left=3, protocol="rapid"), 200),
    "Standard: healthy": (Scenario(protocol="standard"), 400),
    "Standard: contralesional ×2": (Scenario(left=2, protocol="standard"), 400),
    "Standard: ×3, looks at half": (Scenario(left=3, protocol="standard", looking_share=0.5), 300),
    "Standard at 6 min: healthy": (Scenario(protocol="standard", stop_min=6), 800),
    "Standard at 6 min: ×3": (Scenario(left=3, protocol="standard", stop_min=6), 800),
    "Paper: healthy": (Scenario(protocol="paper"), 300),
    "Paper: contralesional ×3": (Scenario(left=3, protocol="paper"), 200),
    "Paper: ×3, looks at half": (Scenario(left=3, protocol="paper", looking_share=0.5), 200),
}
CODES = (*DEFICITS, "fields_alike", "undecided", "not_testable")


def ever_flagged(number):
    """Whether a healthy person's panel names a deficit at any look, one every ten trials."""
    rng = np.random.default_rng([SEED, 1, number])
    respond = responder(person(Scenario(), SETTINGS, rng), "right", SETTINGS, rng)
    session = Session.start("simulated", "right", data_dir=None, seed=number)
    while trial := session.next_trial():
        session.answer(respond(trial))
        if trial.index % 10 == 0 and session.result().conclusion.code in DEFICITS:
            return True
    return session.result().conclusion.code in DEFICITS


def main():
    scale = float(sys.argv[1]) if sys.argv[1:] else 1
    rows = []
    for number, (name, (scenario, count)) in enumerate(SCENARIOS.items()):
        people = screen_people(scenario, SETTINGS, people=round(scale * count), seed=SEED + number)
        shares = (f"{share(people, code):.1%}" for code in CODES)
        rows.append((name, len(people), *shares, f"{mean_minutes(people):.1f}"))
    table("Conclusions", ("People", "Number", *(f"`{code}`" for code in CODES), "Minutes"), rows)
    looked = Parallel(-1)(delayed(ever_flagged)(number) for number in range(round(scale * 150)))
    print(f"\nStandard, {len(looked)} healthy, looked at every ten trials: {np.mean(looked):.1%}")


if __name__ == "__main__":
    main()
