"""Our threshold fit on real trials: beside psignifit, and between repeated runs.

python -m benchmarks.thresholds [DATA_FOLDER]
"""

import math
import sys
import time
import warnings
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from models.comparison import change
from models.comparison.contrast import Support, compare
from models.thresholds.psychometric import CRITERION, Array, Fit, correct_table
from models.thresholds.scale import Scale

DATA = Path(__file__).parents[2] / "shared" / "data"
SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
PEER_FITS = 40  # of each file: psignifit takes a second or so for each
CANDIDATE_SDS = np.arange(0.03, 0.41, 0.01).round(2)
_NO_DAY_EFFECT = 1e-6


def joo_trials(folder: Path) -> pd.DataFrame:
    """Without the catch trials, as Bedside fits test trials alone."""
    trials = pd.read_csv(folder / "joo2017_quest_coherence_trials.csv").query("staircase > 0")
    return trials.assign(level=100 * trials.coherence)


def gilmore_trials(folder: Path) -> pd.DataFrame:
    trials = pd.read_csv(folder / "gilmore_radial_linear_trials.csv")
    return trials.assign(level=100 * trials.Coh, correct=trials.Acc)


def fit(trials: pd.DataFrame) -> Fit:
    fitted = Fit(SCALE)
    for level, correct in zip(trials.level.tolist(), trials.correct.tolist(), strict=True):
        fitted.add(level, bool(correct))
    return fitted


def psignifit_threshold(trials: pd.DataFrame) -> float:
    import psignifit

    counts = trials.groupby("level").correct.agg(["sum", "size"])
    data = np.c_[np.log(counts.index), counts]
    with warnings.catch_warnings(action="ignore"):
        result = psignifit.psignifit(
            data, sigmoid="weibull", experiment_type="2AFC", stimulus_range=(0, math.log(100))
        )
        return float(result.threshold(CRITERION, return_ci=False)) / math.log(10)


def beside_psignifit(name: str, sets: Sequence[pd.DataFrame]) -> str:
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
        f"| {name} | {len(pairs)} of {PEER_FITS} | {np.corrcoef(medians, peers)[0, 1]:.2f} "
        f"| {np.median(medians - peers):+.3f} | {np.median(abs(medians - peers)):.3f} "
        f"| {inside} | {own_ms:.1f} | {peer_ms:.0f} | {peer_ms / own_ms:.0f}x |"
    )


def repeats_flagged(trials: pd.DataFrame, run_sds: Sequence[float]) -> tuple[Array, Array]:
    """For each pair of runs on one day: its subject, and whether each allowance flags it."""
    subjects, flags = [], []
    for (subject, _), day in trials.groupby(["subject", "session"]):
        supports = [Support.of(fit(run)) for _, run in day.groupby("run")]
        for pair in combinations(supports, 2):
            subjects.append(subject)
            flags.append([_is_flagged(pair, sd) for sd in run_sds])
    return np.array(subjects), np.array(flags, dtype=float)


def _is_flagged(pair: tuple[Support, Support], run_sd: float) -> bool:
    own_sd = math.sqrt(2) * run_sd
    return bool(
        compare({0: pair}, own_sd=own_sd, shared_sd=_NO_DAY_EFFECT, alpha=0.05).overall.sign
    )


def least_enough(flags: Array) -> int:
    """The first allowance that flags at most 5% of these pairs, or else the last."""
    return int(np.argmax([*(flags.mean(axis=0)[:-1] <= 0.05), True]))


def between_runs(trials: pd.DataFrame) -> None:
    subjects, flags = repeats_flagged(trials, [1e-6, change.RUN_SD_LOG10, *CANDIDATE_SDS])
    (without, shipped), flags = flags[:, :2].mean(axis=0), flags[:, 2:]
    people = np.unique(subjects)
    left_out = np.concatenate(
        [flags[subjects == each, least_enough(flags[subjects != each])] for each in people]
    )
    rng = np.random.default_rng(0)
    resampled = [
        CANDIDATE_SDS[least_enough(np.vstack([flags[subjects == each] for each in drawn]))]
        for drawn in rng.choice(people, (500, len(people)))
    ]
    low, high = np.quantile(resampled, (0.025, 0.975))
    runs = trials.groupby(["subject", "session", "run"])
    medians = pd.Series({key: fit(run).estimate().median for key, run in runs}).unstack()
    order = (medians[2] - medians[1]).groupby(level=0).mean()
    print(f"\n| {len(flags)} same-day pairs of runs, {len(people)} children | |\n|---|---|")
    print(f"| Flagged on the fits' own error alone | {without:.1%} |")
    print(
        f"| Least SD between runs that flags at most 5% (log10; 95% by resampling children) "
        f"| {CANDIDATE_SDS[least_enough(flags)]:.2f} ({low:.2f} to {high:.2f}) |"
    )
    print(f"| Flagged, with that SD measured without the child | {left_out.mean():.1%} |")
    print(f"| Flagged, with the SD in use, {change.RUN_SD_LOG10} | {shipped:.1%} |")
    print(f"| Second run less the first (log10 ± SE) | {order.mean():+.3f} ± {order.sem():.3f} |")


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else DATA
    if not folder.is_dir():
        print(f"Skipped: the public trial files are not in {folder}.")
        return
    joo, gilmore = joo_trials(folder), gilmore_trials(folder)
    print(
        "| Trials | Fits that both give | r | Median ours − psignifit (log10) | Median distance "
        "| psignifit inside our 95% | Ours (ms) | psignifit (ms) | Faster |\n" + "|---" * 9 + "|"
    )
    for name, groups in (
        ("Joo, 40 a run", joo.groupby(["subject", "session", "run"])),
        ("Gilmore, 80 a condition", gilmore.groupby(["ParticipantID", "PatternType", "DegPSec"])),
    ):
        print(beside_psignifit(name, [trials for _, trials in groups]))
    between_runs(joo)


if __name__ == "__main__":
    main()
