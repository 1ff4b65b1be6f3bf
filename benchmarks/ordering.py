"""Ordering tests beside scikit-learn and on pure noise, and the cohort commands on large tables.

It takes about two minutes.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import LeaveOneOut
from threadpoolctl import threadpool_limits

from bedside_app.domain.settings import load_settings
from bedside_app.research.tables.write import csv_text
from benchmarks.common import seconds, table
from models.ordering.analysis import analyse
from models.ordering.estimator import ForwardOrdering
from models.simulation.patients import invented_population

GROUPS = 4


def random_table(rows, tests, seed=11):
    """Correlated tests that each tell a little."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % GROUPS
    means = rng.normal(0, 1.5 / np.sqrt(tests), (GROUPS, tests))
    return means[y] + rng.normal(size=(rows, tests)) + rng.normal(size=(rows, 1)), y


def timed(action, repeats=1):
    return float(np.median(seconds(lambda _: action(), repeats)))


def in_own_process(*arguments):
    """Seconds and peak megabytes of a Python process, its start included."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, peak / 1e6


def beside_scikit_learn(rows, tests):
    X, y = random_table(rows, tests)
    lda, cv = LinearDiscriminantAnalysis(), LeaveOneOut()
    ours = timed(lambda: ForwardOrdering().fit(X, y), repeats=31)
    # scikit-learn's selector refuses to take the last test, which spares it a little work.
    selector = SequentialFeatureSelector(lda, n_features_to_select=tests - 1, cv=cv)
    sklearn = timed(lambda: selector.fit(X, y))
    whole = timed(lambda: analyse(X, y, rng=np.random.default_rng(0), permutations=1000), 3)
    table(
        f"{rows} patients × {tests} tests, LDA with leave-one-out, one core",
        ("Job", "Seconds", "Against ours"),
        [
            ("ForwardOrdering", f"{ours:.4f}", "1×"),
            ("scikit-learn's selector", f"{sklearn:.1f}", f"{sklearn / ours:,.0f}×"),
            ("The whole analysis, 1,000 permutations", f"{whole:.2f}", f"{whole / ours:,.0f}×"),
        ],
    )


def large_order():
    rows, tests = 5000, 100
    X, y = random_table(rows, tests)
    one_fit = timed(lambda: LinearDiscriminantAnalysis().fit(X[:, : tests // 3], y), 5)
    loop = one_fit * rows * tests * (tests + 1) / 2
    took_s, megabytes = in_own_process("-m", "benchmarks.ordering", "order", rows, tests)
    table(
        f"A plain order of {rows:,} patients × {tests} tests",
        ("Job", "Seconds", "Peak MB", "Against ours"),
        [
            ("ForwardOrdering, with Python's start", f"{took_s:.1f}", f"{megabytes:.0f}", "1×"),
            ("A loop of fits, estimated from one", f"{loop:,.0f}", "", f"{loop / took_s:,.0f}×"),
        ],
    )


def write_cohort(path, patients):
    """Simulated thresholds, with some beyond the range and one row in five unfinished."""
    settings, rng = load_settings(), np.random.default_rng(patients)
    scales = settings.test_scales()
    normal = settings.assumed_log_normals()
    population, rows = invented_population(rng, normal, look_alike=False), []
    for number in range(patients):
        group = population.groups[number % GROUPS]
        cells = [
            f">{scale.easiest:g}" if level > scale.top else round(scale.to_level(level), 2)
            for level, scale in zip(population.thresholds(rng, group), scales.values(), strict=True)
        ]
        rows.append([f"{number:05d}", group, *(cells if number % 5 else cells[:6])])
    path.write_text(csv_text(["patient", "group", *scales], rows), newline="")


def with_gaps(rows=200, tests=12):
    X, y = random_table(rows, tests)
    gappy = np.where(np.random.default_rng(1).random(X.shape) < 0.1, np.nan, X)
    whole, gaps = (
        timed(lambda Z=Z: analyse(Z, y, rng=np.random.default_rng(0)), 3) for Z in (X, gappy)
    )
    table(
        f"The whole analysis of {rows} patients × {tests} tests, one core",
        ("Table", "Seconds", "Against the complete one"),
        [("Complete", whole, "1×"), ("A tenth of cells empty", gaps, f"{gaps / whole:.1f}×")],
    )


def on_noise(tables=150):
    """With four groups of the same size, chance is an error of 75% and an AUC of 0.5."""
    found = []
    for seed in range(tables):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(49, 12)), np.arange(49) % GROUPS
        found.append(analyse(X, y, rng=rng, permutations=100, resamples=0))
    errors = np.array([each.error for each in found])
    lengths = [each.recommended_length for each in found]
    low, high = np.concatenate([each.performance.auc_interval for each in found]).T
    rates = {
        "Best selection score": [each.selection_error.min() for each in found],
        "Nested error at the recommended length": errors[range(tables), np.subtract(lengths, 1)],
        "Nested error of the first step": errors[:, 0],
        "Nested error over all steps": errors,
        "Called better than chance": [each.beats_chance for each in found],
        "AUC": [each.performance.auc for each in found],
        "Groups' AUC intervals that hold 0.5": (low <= 0.5) & (high >= 0.5),
    }
    rows = [(name, f"{np.mean(values):.1%}") for name, values in rates.items()]
    table(f"{tables} tables of pure noise, 49 patients × 12 tests", ("Figure", "Mean"), rows)


def commands():
    baseline, _ = in_own_process("-c", "import sklearn.discriminant_analysis")
    lines = [("Baseline: importing scikit-learn's LDA", "", f"{baseline:.1f}", "", "1×")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for patients in (200, 2000):
            cohort, model = folder / f"{patients}.csv", folder / f"{patients}.json"
            write_cohort(cohort, patients)
            for command in (
                ("order", cohort, "--label", "group"),
                ("train", cohort, "--out", model),
                ("predict", cohort, "--model", model),
            ):
                took_s, peak = in_own_process("-m", "bedside_app", *command, "--data-dir", folder)
                figures = f"{took_s:.1f}", f"{peak:.0f}", f"{took_s / baseline:.1f}×"
                lines.append((f"`bedside {command[0]}`", f"{patients:,}", *figures))
    header = "Command", "Patients", "Seconds", "Peak MB", "Against the baseline"
    table("The commands, on twelve tests", header, lines)


def main():
    with threadpool_limits(1):
        beside_scikit_learn(49, 12)
        beside_scikit_learn(200, 8)
        with_gaps()
        large_order()
        on_noise()
    commands()


if __name__ == "__main__":
    if sys.argv[1:2] == ["order"]:
        ForwardOrdering().fit(*random_table(*map(int, sys.argv[2:])))
    else:
        main()
