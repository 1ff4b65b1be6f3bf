"""The rapid protocol and the bedside model beside the paper's method, by simulation."""

from dataclasses import replace

import numpy as np

from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation import charts
from bedside_app.research.simulation.comparison import compare, lever_by_lever
from benchmarks.common import table
from models.simulation.patients import invented_population

# No setting was chosen by looking at the populations of this seed.
SEED = 20270110
POPULATIONS, PATIENTS_EACH = 20, 100


def other_severities():
    """Four distinct groups again, with every deficit smaller or larger."""
    settings, rng, rows = load_settings(), np.random.default_rng(SEED + 1), []
    for severity in (0.7, 1.5):
        populations = []
        for _ in range(POPULATIONS):
            drawn = invented_population(rng, settings.assumed_log_normals(), look_alike=False)
            deficits = {group: severity * deficit for group, deficit in drawn.deficits.items()}
            populations.append(replace(drawn, deficits=deficits))
        rapid = {"rapid": settings.protocol("rapid")}
        arms = compare(populations, rapid, settings, patients=PATIENTS_EACH, seed=SEED)
        rows += [(f"×{severity}", *row[:7]) for row in charts.table(arms)]
    table("Other severities", ("Log deficits", *charts.HEADER[:7]), rows)


def main():
    settings, rng = load_settings(), np.random.default_rng(SEED)
    for title, look_alike in (("Two look-alike groups", True), ("Four distinct groups", False)):
        populations = [
            invented_population(rng, settings.assumed_log_normals(), look_alike=look_alike)
            for _ in range(POPULATIONS)
        ]
        levers = lever_by_lever(settings, "rapid")
        arms = compare(populations, levers, settings, patients=PATIENTS_EACH, seed=SEED)
        likely = [f"{a.end.likely_holds:.0%} in {a.end.likely_size:.1f}" for a in arms[1:]]
        rows = [(*row, holds) for row, holds in zip(charts.table(arms), ["", *likely], strict=True)]
        table(title, (*charts.HEADER, "`likely` holds, in groups"), rows)
    other_severities()


if __name__ == "__main__":
    main()
