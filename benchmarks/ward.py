"""How often each kind of simulated ward patient gets the result that they should."""

import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import table
from tests.support.ward import CASES, sit_case

FIRST_SEED, SESSIONS = 10_000, 300


def main():
    rows = []
    for name, case in CASES.items():
        row = [name]
        for protocol in ("standard", "rapid"):
            seeds = range(FIRST_SEED, FIRST_SEED + SESSIONS)
            outcomes = Parallel(-1)(delayed(sit_case)(name, protocol, seed) for seed in seeds)
            right, trials, checks = np.mean(outcomes, axis=0)
            row += [f"{right:.0%}" if protocol in case.protocols else "", f"{trials:.0f}"]
            row += [f"{checks / trials:.0%}"] * (protocol == "standard")
        rows.append(row)
    headings = ("Patient: what must follow", "Standard", "Trials", "Checks", "Rapid", "Trials")
    table("Ward patients", headings, rows)


if __name__ == "__main__":
    main()
