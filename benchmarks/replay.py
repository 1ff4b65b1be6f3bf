"""Real people's answers, replayed through a screen of the coherence task.

Rausch and Zehetleitner's (2014) trials are a CSV file with `person`, `coherence` as a fraction and
`error_deg`, in the order of testing. An argument may name its folder. Each answer is drawn from
that person's own trials at the two nearest levels, early in their session. The data are from
central vision, so the two fields are equal unless one field's levels are scaled.
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.screening import DEFICITS, Scenario, screen_people
from benchmarks.common import public_data_folder, table

SEED, SESSIONS_EACH = 20270118, 10
SETTINGS = load_settings().with_only(["coherence"])
# Answers come from this many of the person's trials, around the same moment of their own session.
NEARBY_TRIALS = 120
RIGHT_WITHIN_DEG = 45  # a right answer among four directions
SLIP_RATE = 0.02  # for still figures, which the data do not have


def replay(person, factor, number):
    rng = np.random.default_rng([SEED, number])
    logs = np.log10(100 * person.coherence.to_numpy())
    right = person.error_deg.abs().to_numpy() < RIGHT_WITHIN_DEG
    levels = np.unique(logs)

    def is_right(trial):
        if trial.kind == "control":
            return rng.random() > SLIP_RATE
        shown = np.log10(trial.level / (factor if trial.field == "left" else 1))
        place = np.interp(shown, levels, np.arange(len(levels)))
        level = levels[int(place) + (rng.random() < place % 1)]
        first = max(trial.index - NEARBY_TRIALS // 2, 0)
        nearby = slice(first, first + NEARBY_TRIALS)
        return rng.choice(right[nearby][logs[nearby] == level])

    session = Session.start(
        "replay", "right", data_dir=None, protocol="screen", seed=number, config=SETTINGS
    )
    while trial := session.next_trial():
        wrong = next(choice for choice in trial.choices if choice != trial.correct_choice)
        session.answer(trial.correct_choice if is_right(trial) else wrong)
    return session.result().conclusion.code, session.minutes_spent


def row(name, found):
    codes, minutes = zip(*found, strict=True)
    shares = np.isin(codes, DEFICITS).mean(), np.isin(codes, "fields_alike").mean()
    return name, len(codes), *(f"{each:.1%}" for each in shares), f"{np.mean(minutes):.1f}"


def main():
    trials = pd.read_csv(public_data_folder() / "rausch2014_coherence_trials.csv")
    people = [own for _, own in trials.groupby("person")] * SESSIONS_EACH
    rows = []
    for name, factor in ("Healthy", 1), ("Left ×3", 3):
        real = Parallel(-1)(delayed(replay)(each, factor, n) for n, each in enumerate(people))
        simulated = screen_people(Scenario(left=factor), SETTINGS, people=len(people), seed=SEED)
        rows += (
            row(f"{name}: replayed", real),
            row(f"{name}: simulated", (s[:2] for s in simulated)),
        )
    headings = ("People", "Sessions", "Any deficit", "`fields_alike`", "Minutes")
    table("The coherence task alone", headings, rows)


if __name__ == "__main__":
    main()
