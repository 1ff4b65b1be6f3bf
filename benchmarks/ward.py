"""How often each kind of simulated ward patient gets the result that they should."""

import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import table
from tests.support.ward import CASES, PROTOCOLS, sit_case

FIRST_SEED = 10_000
SESSIONS = {"screen": 50, "rapid": 30, "standard": 20, "paper": 20}


def main():
    rows = []
    for name, case in CASES.items():
        row = [name]
        for protocol in PROTOCOLS:
            if protocol not in case.protocols:
                row.append("")
                continue
            seeds = range(FIRST_SEED, FIRST_SEED + SESSIONS[protocol])
            outcomes = Parallel(-1)(delayed(sit_case)(name, protocol, seed) for seed in seeds)
            right, trials, _ = np.mean(outcomes, axis=0)
            row.append(f"{right:.0%} in {trials:.0f}")
        rows.append(row)
    headings = ("Patient: what must follow", *map(str.capitalize, PROTOCOLS))
    table("Ward patients", headings, rows)


if __name__ == "__main__":
    main()
