"""Our threshold fit on real trials: beside psignifit, and between repeated runs.

python -m benchmarks.thresholds [DATA_FOLDER]
"""

import math
import time
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import psignifit

from bedside_app.scoring.thresholds import levels_of, person_interval
from benchmarks.common import public_data_folder, table
from models.patient.assumptions import Assumptions
from models.thresholds.psychometric import CRITERION, correct_table
from tests.support.public_trials import (
    SCALE,
    fit,
    joo_trials,
    run_pairs,
    scatter_beyond_sampling,
    staircase_pairs,
)

ASSUMED = Assumptions.shipped({})
PEER_FITS = 40  # of each file: psignifit takes a second or so for each


def gilmore_trials(folder: Path) -> pd.DataFrame:
    trials = pd.read_csv(folder / "gilmore_radial_linear_trials.csv")
    return trials.assign(level=100 * trials.Coh, correct=trials.Acc)


def psignifit_threshold(trials: pd.DataFrame) -> float:
    counts = trials.groupby("level").correct.agg(["sum", "size"])
    data = np.c_[np.log(counts.index), counts]
    with warnings.catch_warnings(action="ignore"):
        result = psignifit.psignifit(
            data, sigmoid="weibull", experiment_type="2AFC", stimulus_range=(0, math.log(100))
        )
        return float(result.threshold(CRITERION, return_ci=False)) / math.log(10)


def beside_psignifit(name: str, sets: Sequence[pd.DataFrame]) -> tuple:
    ours, theirs, seconds = [], [], np.zeros(2)
    for chosen in np.random.default_rng(0).choice(len(sets), PEER_FITS, replace=False):
        correct_table.cache_clear()
        start = time.process_time()
        ours.append(fit(sets[chosen]).estimate())
        middle = time.process_time()
        theirs.append(psignifit_threshold(sets[chosen]))
        seconds += middle - start, time.process_time() - middle
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if math.isfinite(b)]
    medians, peers = np.array([(a.median, b) for a, b in pairs]).T
    inside = sum(a.low <= b <= a.high for a, b in pairs)
    own_ms, peer_ms = 1000 * seconds / PEER_FITS
    return (
        name,
        f"{np.corrcoef(medians, peers)[0, 1]:.2f}",
        f"{np.median(medians - peers):+.3f}",
        f"{np.median(abs(medians - peers)):.3f}",
        f"{inside} of {len(pairs)}",
        f"{own_ms:.1f} ms",
        f"{peer_ms:,.0f} ms ({peer_ms / own_ms:.0f}x)",
    )


def between_runs(trials: pd.DataFrame) -> None:
    rows = []
    for name, pairs in zip(
        ("Interleaved", "Successive runs"), staircase_pairs(trials), strict=True
    ):
        rows.append(
            (name, len(pairs), "{:.2f} ({:.2f} to {:.2f})".format(*scatter_beyond_sampling(pairs)))
        )
    table("Scatter beyond sampling error", ("Staircases", "Pairs", "SD of each, log10 (95%)"), rows)

    def covers(interval, later):
        low, high = interval
        return low <= later <= (high or math.inf)

    pairs, covered = run_pairs(trials), []
    for _, first, second in pairs:
        levels, later = levels_of("complete", first), levels_of("complete", second).threshold
        covered.append(
            (covers(levels[1:], later), covers(person_interval(levels, SCALE, ASSUMED), later))
        )
    names = "The run's interval covers the later threshold", "The person's does"
    shares = (f"{share:.1%}" for share in np.mean(covered, axis=0))
    table(
        f"{len(pairs)} same-day pairs of runs", ("What", "Share"), zip(names, shares, strict=True)
    )


def main() -> None:
    folder = public_data_folder()
    joo, gilmore = joo_trials(folder), gilmore_trials(folder)
    sets = {
        "Joo et al., 40 a run": joo.groupby(["subject", "session", "run"]),
        "Gilmore lab, about 80 a condition": gilmore.groupby(
            ["ParticipantID", "PatternType", "DegPSec"]
        ),
    }
    rows = (beside_psignifit(name, [own for _, own in groups]) for name, groups in sets.items())
    headings = (
        *("Trials", "Correlation", "Bedside less psignifit", "Distance"),
        *("psignifit inside Bedside's interval", "Bedside", "psignifit"),
    )
    table("Beside psignifit", headings, rows)
    between_runs(joo)


if __name__ == "__main__":
    main()
