"""How much resampling a table gets, from rough running times for its shape.

No clock is read, so that a table gets the same analysis on every machine.
"""

from dataclasses import replace

import numpy as np

from models.ordering.problems import LARGE_TABLE_FOLDS, Problems
from models.ordering.search import Rule

# The nested error, the permutations and the best set may each take this long.
BUDGET_S = 10
RESAMPLED_SHARE = 0.8
_FEWEST_REPEATS = 20  # with fewer permutations, no p-value is under 0.05
_MOST_LEFT_OUT_SINGLY = 500
_FEWEST_AUC_FOLDS, _MOST_AUC_FOLDS = 5, 12
_MOST_CHOLESKY_CELLS = 30_000_000  # available-case LDA keeps rows x tests numbers for each step
_SLOW_WIDE_SEARCH_S = 2

_CELL_S = 1.2e-8
_SKLEARN_FIT_S = 1.5e-3
_AVAILABLE_CASE_CELL_S = 2e-8  # set high, so that a table with gaps gets a quick answer


def with_affordable_length(problem: Problems, rule: Rule, set_size: int | None) -> Rule:
    """Cuts the order short for a table with far more tests than patients, or a huge one."""
    n_columns, needed = problem.X.shape[1], max(len(rule.pinned), set_size or 0)
    steps = max(_full_rank_steps(problem) // 2, 1, needed)
    if (
        rule.estimator is None
        and rule.n_tests is None
        and max(steps, _full_rank_steps(problem)) < n_columns
        and _search_seconds(problem, rule) > _SLOW_WIDE_SEARCH_S
    ):
        rule = replace(rule, n_tests=steps)
    most = max(_MOST_CHOLESKY_CELLS // problem.X.size, needed)
    if problem.available_case and most < (rule.n_tests or n_columns):
        rule = replace(rule, n_tests=most)
    return rule


def affordable_orders(problem: Problems, rule: Rule) -> int:
    """How often the tests can be ordered within the budget."""
    return int(BUDGET_S / _search_seconds(problem, rule))


def affordable_sets(problem: Problems, rule: Rule, size: int) -> float:
    """How many sets of this size can be scored from scratch within the budget."""
    if problem.available_case and rule.estimator is None:
        return BUDGET_S / _available_case_seconds(problem, size, size)
    closed_form_s = problem.cells(size) * size / 4 * _CELL_S
    return BUDGET_S / (closed_form_s + _refit_seconds(problem, rule, size))


def repeats(usual: int, affordable: int) -> int:
    """The usual number of permutations or resamples, or a round number that is affordable."""
    return min(usual, affordable // _FEWEST_REPEATS * _FEWEST_REPEATS)


def nested_folds(n_patients: int, affordable: int) -> int | None:
    """None if each patient can be left out singly."""
    most = max(LARGE_TABLE_FOLDS, min(affordable, _MOST_LEFT_OUT_SINGLY))
    return LARGE_TABLE_FOLDS if n_patients > most else None


def auc_folds(n_patients: int, affordable: int) -> int:
    """More folds leave more patients to train on, but each pair of folds costs an ordering."""
    return min(int(np.clip(np.sqrt(affordable), _FEWEST_AUC_FOLDS, _MOST_AUC_FOLDS)), n_patients)


def _full_rank_steps(problem: Problems) -> int:
    """With more tests than this, a resample has too few rows for LDA's closed form."""
    return max(1, int(RESAMPLED_SHARE * len(problem.X)) - problem.n_classes - 2)


def _search_seconds(problem: Problems, rule: Rule) -> float:
    n_rows, n_columns = problem.X.shape
    if problem.available_case and rule.estimator is None:
        return _available_case_seconds(problem, n_columns, rule.n_tests or n_columns)
    seconds = 0 if problem.splits is None else problem.n_folds * n_rows * n_columns * _CELL_S
    for step in range(rule.n_tests or n_columns):
        left = n_columns - step
        seconds += problem.cells(left) * _CELL_S + left * _refit_seconds(problem, rule, step + 1)
    return seconds


def _available_case_seconds(problem: Problems, n_columns: int, steps: int) -> float:
    fits = 0 if problem.splits is None else 2 * problem.n_folds
    passes = fits + steps * (problem.n_classes + 4 + steps / 4)
    return len(problem.X) * n_columns * passes * _AVAILABLE_CASE_CELL_S


def _refit_seconds(problem: Problems, rule: Rule, size: int) -> float:
    if rule.estimator is not None:
        return problem.n_folds * _SKLEARN_FIT_S
    if size <= _full_rank_steps(problem):
        return 0
    return problem.n_folds * (3000 + 10 * size**2) * _CELL_S
