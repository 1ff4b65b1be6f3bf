"""What each protocol concludes of simulated people with a known deficit, and how soon.

A first argument multiplies the number of people, and any others choose tables by their titles.
"""

import sys
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.screening import (
    DEFICITS,
    Scenario,
    ever_concluded,
    mean_minutes,
    screen_people,
    share,
    sit_scenario,
)
from benchmarks.common import table
from models.simulation.traits import USUAL

SEED = 20270106  # no setting was chosen by looking at these people
SETTINGS = load_settings()
DEFICIT_ROWS = {
    "×3 on every task": Scenario(left=3),
    "×3 on three tasks": Scenario(left=3, affected_tasks=3),
    "×4 on one task": Scenario(left=4, affected_tasks=1),
}
LEVEL_ROWS = {
    "Healthy, at twice the assumed levels": Scenario(level=2),
    "×4 in both fields": Scenario(left=4, right=4),
}
MAIN_ROWS = {"Healthy": Scenario()} | DEFICIT_ROWS | LEVEL_ROWS
TRAITS = {
    "No learning": {"shared_learning": 0, "task_learning": 0},
    "Twice the learning": {"shared_learning": 0.5, "task_learning": 0.4},
    "Twice the wandering": {"state_sd": 0.4},
    "Twice the scatter between runs": {"run_sd": 0.14},
    "Twice the healthy asymmetry": {"asymmetry_sd": 0.14, "task_asymmetry_sd": 0.1},
    "People differ twice as much": {"person_sd": 0.36, "person_task_sd": 0.24},
    "Slopes about 1.2": {"median_slope": 1.2},
    "Twice the missed looks": {"looking_beta": (4, 16)},
}


def changed(rows, **changes):
    return {name: replace(scenario, **changes) for name, scenario in rows.items()}


# Each table's rows, and its number of people in a row.
TABLES = {
    "Screen": (MAIN_ROWS, 400),
    "Screen with no side": (changed(MAIN_ROWS, lesion_side="unknown"), 100),
    "Screen of an ipsilesional deficit": (changed(DEFICIT_ROWS, lesion_side="left"), 100),
    "Omissions": ({"A quarter of left trials unattended": Scenario(unattended_left=0.25)}, 150),
    "Standard": (
        changed(
            {
                "Healthy": Scenario(),
                "×4 on one task": DEFICIT_ROWS["×4 on one task"],
                "×4 in both fields on five tasks": Scenario(left=4, right=4, affected_tasks=5),
            },
            protocol="standard",
        ),
        100,
    ),
    "Other traits": (
        {
            f"{name}: {who}": Scenario(left=left, traits=replace(USUAL, **traits))
            for name, traits in TRAITS.items()
            for who, left in (("healthy", 1), ("×3", 3))
        },
        50,
    ),
}
HEADINGS = (
    "People",
    "Number",
    "Any deficit",
    "`left_worse`",
    "`fields_alike`",
    "Omissions",
    "Minutes",
)


def row(name, people):
    flagged = np.mean([each.omissions_flagged for each in people])
    shares = share(people, *DEFICITS), share(people, "left_worse"), share(people, "fields_alike")
    cells = (f"{each:.1%}" for each in (*shares, flagged))
    return name, len(people), *cells, f"{mean_minutes(people):.1f}"


def ever_given_a_deficit(protocol, number):
    session = sit_scenario(Scenario(protocol=protocol), SETTINGS, (SEED, 99, number))
    return ever_concluded(session, *DEFICITS)


def main():
    scale, wanted = float(sys.argv[1]) if sys.argv[1:] else 1, sys.argv[2:]
    for number, (title, (rows, count)) in enumerate(TABLES.items()):
        if not wanted or title in wanted:
            people = round(scale * count)
            found = (
                row(name, screen_people(scenario, SETTINGS, people=people, seed=SEED + number))
                for name, scenario in rows.items()
            )
            table(title, HEADINGS, found)
    if not wanted or "Watched" in wanted:
        rows = []
        for protocol, count in ("screen", 100), ("standard", 100):
            numbers = range(round(scale * count))
            ever = Parallel(-1)(delayed(ever_given_a_deficit)(protocol, n) for n in numbers)
            rows.append((protocol, len(ever), f"{np.mean(ever):.1%}"))
        table("Watched", ("Healthy, under", "Number", "Any deficit, at any moment"), rows)


if __name__ == "__main__":
    main()
