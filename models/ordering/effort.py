"""Rough running times from a table's shape, which decide how much resampling it gets.

No clock is read, so that a table gets the same analysis on every machine.
"""

from models.ordering.problems import Problems
from models.ordering.refit import is_default_lda
from models.ordering.search import Rule

# The nested error, the permutations and the best set may each take this long.
BUDGET_S = 10
RESAMPLED_SHARE = 0.8
_CELL_S = 1.2e-8
_FIT_S = 1.5e-3
_GAPPY_CELL_S = 2e-8  # set high, so that a table with gaps gets fewer repeats and a quick answer


def full_rank_steps(problem: Problems) -> int:
    """With more tests than this, a resample has too few rows for LDA's closed form."""
    return max(1, int(RESAMPLED_SHARE * len(problem.X)) - problem.n_classes - 2)


def score_seconds(problem: Problems, rule: Rule, size: int) -> float:
    """The time to score one set of tests from scratch."""
    if problem.available_case and is_default_lda(rule.estimator):
        return _available_case_seconds(problem, size, size)
    return problem.cells(size) * size / 4 * _CELL_S + _refit_seconds(problem, rule, size)


def search_seconds(problem: Problems, rule: Rule) -> float:
    """The time to order the tests once."""
    n_rows, n_columns = problem.X.shape
    if problem.available_case and is_default_lda(rule.estimator):
        return _available_case_seconds(problem, n_columns, rule.n_tests or n_columns)
    seconds = 0 if problem.splits is None else problem.n_folds * n_rows * n_columns * _CELL_S
    for step in range(rule.n_tests or n_columns):
        left = n_columns - step
        seconds += problem.cells(left) * _CELL_S + left * _refit_seconds(problem, rule, step + 1)
    return seconds


def _available_case_seconds(problem: Problems, n_columns: int, steps: int) -> float:
    fits = 0 if problem.splits is None else 2 * problem.n_folds
    passes = fits + steps * (problem.n_classes + 4 + steps / 4)
    return len(problem.X) * n_columns * passes * _GAPPY_CELL_S


def _refit_seconds(problem: Problems, rule: Rule, size: int) -> float:
    if not is_default_lda(rule.estimator):
        return problem.n_folds * _FIT_S
    if size <= full_rank_steps(problem):
        return 0
    return problem.n_folds * (3000 + 10 * size**2) * _CELL_S
