"""False flags against norms from 5, 20 and 100 simulated controls. It takes about three minutes."""

import sys

import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import table
from models.comparison.controls import build_norms
from models.comparison.norms import against_controls
from models.lesion.cohort import CohortVisit
from models.thresholds.identity import TestName
from tests.support.patients import SETTINGS, attentive, result_of

SCALES = {name: task.scale for name, task in SETTINGS.tasks.items()}
FIRST_SEED = 50_000
CLINICS = 100


def volunteer(seed, protocol):
    result = result_of(attentive(seed), seed=seed, side="none", protocol=protocol)
    return CohortVisit(str(seed), "control", result.measurements())


def false_flags(controls, healthy, count):
    """Of single tests at 5% and at 1%, over clinics that each draw `count` of the controls."""
    rng, chances = np.random.default_rng(0), []
    for _ in range(CLINICS):
        drawn = [controls[at] for at in rng.choice(len(controls), count, replace=False)]
        norms, taken = build_norms(drawn, SCALES, stimulus={}), {visit.patient for visit in drawn}
        expected = {task: norms.expected(task, None) for task in SCALES}
        chances += [
            against_controls(measured, expected[task], SCALES[task], alpha=0.05).p
            for visit in healthy
            if visit.patient not in taken
            for test, measured in visit.measurements.items()
            if expected[task := TestName.parse(test).task]
        ]
    return f"{np.mean(np.less(chances, 0.05)):.1%}, {np.mean(np.less(chances, 0.01)):.1%}"


def main():
    people = int(sys.argv[1]) if sys.argv[1:] else 400
    tested = {
        protocol: Parallel(-1)(
            delayed(volunteer)(FIRST_SEED + start + n, protocol) for n in range(people)
        )
        for start, protocol in ((0, "standard"), (people, "screen"))
    }
    table(
        f"{people} healthy people's full tests, flagged at a stated 5% and 1%",
        ("The controls did", "5 controls", "20 controls", "100 controls"),
        [
            (f"`{protocol}`", *(false_flags(controls, tested["standard"], n) for n in (5, 20, 100)))
            for protocol, controls in tested.items()
        ],
    )


if __name__ == "__main__":
    main()
