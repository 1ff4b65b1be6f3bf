"""The rapid protocol and the bedside model beside the paper's method, by simulation."""

import sys
from dataclasses import replace

import numpy as np

from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation import charts
from bedside_app.research.simulation.comparison import compare
from benchmarks.common import table
from models.simulation.patients import invented_population

# No setting was chosen by looking at the populations of this seed.
SEED = 20270106
# Whether two groups look alike, and what every log deficit is multiplied by.
KINDS = {
    "Two look-alike groups": (True, 1),
    "Distinct groups, mild deficits": (False, 1.1),
    "Distinct groups, marked deficits": (False, 1.6),
    "Distinct groups, severe deficits": (False, 2.2),
}
PATIENTS_EACH = 125


def populations_of(kind, count, normal):
    look_alike, severity = KINDS[kind]
    rng = np.random.default_rng([SEED, list(KINDS).index(kind)])
    for _ in range(count):
        drawn = invented_population(rng, normal, look_alike=look_alike)
        yield replace(drawn, deficits={g: severity * each for g, each in drawn.deficits.items()})


def main():
    """The argument, if any, is the number of populations of each kind."""
    count, settings, rows = int(sys.argv[1]) if sys.argv[1:] else 4, load_settings(), []
    for number, kind in enumerate(KINDS):
        populations = list(populations_of(kind, count, settings.assumed_log_normals()))
        rapid = {"rapid": settings.protocol("rapid")}
        arms = compare(populations, rapid, settings, patients=PATIENTS_EACH, seed=SEED + number)
        likely = ["", *(f"{a.end.likely_holds:.0%} in {a.end.likely_size:.1f}" for a in arms[1:])]
        for row, holds in zip(charts.table(arms), likely, strict=True):
            rows.append((kind, *row[:7], holds))
    table(
        "Rapid beside the paper", ("People", *charts.HEADER[:7], "`likely` holds, in groups"), rows
    )


if __name__ == "__main__":
    main()
