"""The rapid protocol and the bedside model beside the paper's method, by simulation."""

from dataclasses import replace

import numpy as np

from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation import charts
from bedside_app.research.simulation.comparison import compare
from benchmarks.common import table
from models.simulation.patients import invented_population

# No setting was chosen by looking at the populations of this seed.
SEED = 20271113
POPULATIONS, PATIENTS_EACH = 16, 100
# Whether two groups look alike, and what every log deficit is multiplied by.
KINDS = {
    "Two look-alike groups": (True, 1),
    "Four distinct groups": (False, 1),
    "Four groups, weak deficits": (False, 0.7),
}


def main():
    settings, rng, rows = load_settings(), np.random.default_rng(SEED), []
    for title, (look_alike, severity) in KINDS.items():
        populations = []
        for _ in range(POPULATIONS):
            drawn = invented_population(rng, settings.assumed_log_normals(), look_alike=look_alike)
            deficits = {group: severity * deficit for group, deficit in drawn.deficits.items()}
            populations.append(replace(drawn, deficits=deficits))
        rapid = {"rapid": settings.protocol("rapid")}
        arms = compare(populations, rapid, settings, patients=PATIENTS_EACH, seed=SEED)
        likely = ["", *(f"{a.end.likely_holds:.0%} in {a.end.likely_size:.1f}" for a in arms[1:])]
        for row, holds in zip(charts.table(arms), likely, strict=True):
            rows.append((title, *row[:7], holds))
    table(
        "Rapid beside the paper", ("People", *charts.HEADER[:7], "`likely` holds, in groups"), rows
    )


if __name__ == "__main__":
    main()
