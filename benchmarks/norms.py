"""What a clinic's own volunteers do for its screen, and for the flags on single tests."""

import sys
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from bedside_app.research.norms.sittings import norms_of, sitting_of
from bedside_app.research.simulation.screening import (
    DEFICITS,
    Scenario,
    screen_people,
    share,
    sit_scenario,
)
from benchmarks.common import table
from models.comparison.norms import against_controls
from models.simulation.traits import USUAL
from models.thresholds.identity import TestName
from tests.support.patients import SETTINGS

FIRST_SEED = 50_000
CLINICS = 12
ASYMMETRIC = replace(
    USUAL, asymmetry_sd=2 * USUAL.asymmetry_sd, task_asymmetry_sd=2 * USUAL.task_asymmetry_sd
)


def sitting(scenario, seed):
    session = sit_scenario(replace(scenario, lesion_side="none"), SETTINGS, seed)
    return sitting_of(session.info, session.result(), session.log)


def sittings(scenario, people, seed):
    return Parallel(-1)(delayed(sitting)(scenario, (seed, number)) for number in range(people))


def clinics_norms(healthy, volunteers, seed):
    """Each clinic tests volunteers of its own."""
    scenario = replace(healthy, protocol="volunteer")
    return [norms_of(sittings(scenario, volunteers, seed + n), SETTINGS) for n in range(CLINICS)]


def screened(scenario, clinics, people, *codes):
    """The share given one of these conclusions. Each row of clinics meets the same people."""
    found = [
        each
        for number, norms in enumerate(clinics)
        for each in screen_people(
            replace(scenario, norms=norms),
            SETTINGS,
            people=people // CLINICS,
            seed=FIRST_SEED + 4000 + number,
        )
    ]
    return f"{share(found, *codes):.0%}"


def single_test_flags(clinics, healthy):
    chances = [
        against_controls(measured, expected, SETTINGS.tasks[task].scale, alpha=0.05).p
        for norms in clinics
        for each in healthy
        for test, measured in each.visit.measurements.items()
        if (expected := norms.expected(task := TestName.parse(test).task, None))
    ]
    return f"{np.mean(np.less(chances, 0.05)):.1%}", f"{np.mean(np.less(chances, 0.01)):.1%}"


def main():
    people = int(sys.argv[1]) if sys.argv[1:] else 360
    usual, asymmetric, no_norms = Scenario(), Scenario(traits=ASYMMETRIC), [None] * CLINICS
    twenty = clinics_norms(usual, 20, FIRST_SEED + 5000)
    thirty = clinics_norms(asymmetric, 30, FIRST_SEED + 2000)
    rows = (
        ("Healthy, with twice the asymmetry: any deficit", asymmetric, thirty, people, DEFICITS),
        (
            "Fourfold in both fields: found",
            Scenario(left=4, right=4),
            twenty,
            people // 2,
            ["both_raised"],
        ),
        ("Healthy: any deficit", usual, twenty, people // 2, DEFICITS),
    )
    table(
        f"The screen, in {CLINICS} clinics",
        ("People", "Screens", "Volunteers", "Without norms", "With norms"),
        (
            (
                name,
                count,
                norms[0].controls,
                *(screened(who, n, count, *codes) for n in (no_norms, norms)),
            )
            for name, who, norms, count, codes in rows
        ),
    )
    healthy = sittings(Scenario(protocol="standard"), people // 6, FIRST_SEED + 3000)
    table(
        f"{len(healthy)} healthy people's full tests, against each clinic's 20 volunteers",
        ("Flagged at a stated 5%", "At a stated 1%"),
        [single_test_flags(twenty, healthy)],
    )


if __name__ == "__main__":
    main()
