"""An order of tests with everything needed to judge it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from models.ordering import effort, resampling
from models.ordering.alternatives import BestSet, best_set, order_by_separation
from models.ordering.error_rates import default_tolerance, error_interval, recommended_length
from models.ordering.performance import Performance, confusion_of, patient_weights
from models.ordering.problems import (
    LARGE_TABLE_FOLDS,
    Floats,
    Ints,
    Problems,
    Split,
    patient_folds,
    selection_splits,
)
from models.ordering.refit import is_default_lda
from models.ordering.search import Rule, forward_search, pose, search_many

PERMUTATIONS, RESAMPLES = 1000, 200
_FEWEST_REPEATS = 20  # with fewer permutations, no p-value is under 0.05
_MOST_SINGLE_FOLDS = 500
_FEWEST_AUC_FOLDS, _MOST_AUC_FOLDS = 5, 12
_MOST_FACTOR_CELLS = 30_000_000  # LDA with gaps keeps rows x tests numbers for each step
_SLOW_WIDE_SEARCH_S = 2
_CHANCE_P = 0.05


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """Arrays of errors hold a rate for each step. `None` folds means one patient at a time.

    The selection error counts rows. In all other rates, repeat visits share one patient's weight.
    """

    order: Ints
    selection_error: Floats
    error: Floats  # nested
    error_intervals: list[tuple[float, float]]
    majority_error: float
    recommended_length: int
    tolerance: float
    classes: list[Any]
    performance: Performance  # nested, at the recommended length
    selection_folds: int | None
    nested_folds: int | None
    permutations: int
    p_value: float | None
    ranks: Ints  # (resamples, columns), from 1; one past the last step if never chosen
    classical_order: Ints
    classical_wilks_lambda: Floats
    classical_error: Floats  # nested
    best_set: BestSet | None

    @property
    def confusion(self) -> Floats:
        return self.performance.confusion

    @property
    def beats_chance(self) -> bool:
        """The interval and the p-value must agree, as the length was picked for its low error."""
        _, high = self.error_intervals[self.recommended_length - 1]
        return high < self.majority_error and (self.p_value is None or self.p_value < _CHANCE_P)


def analyse(
    X: Floats,
    y: Any,
    *,
    rng: np.random.Generator,
    patients: Any = None,
    rule: Rule = Rule(),  # noqa: B008 (frozen)
    folds: int | None = None,
    permutations: int | None = None,
    resamples: int | None = None,
    set_size: int | None = None,
    tolerance: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Analysis:
    """X is (rows, tests), with NaN for a test not done.

    Rows with the same value in `patients` stay in one fold. Left as None, `folds`, `permutations`
    and `resamples` suit the table's size.
    """
    rule.check(X.shape[1])
    people = np.arange(len(X)) if patients is None else _numbered(patients)
    n_people = int(people.max()) + 1
    folds, splits = selection_splits(y, people, folds)
    problem = pose(X, y, splits, rule)
    rule = _within_reach(problem, rule, set_size)
    affordable = int(effort.BUDGET_S / effort.search_seconds(problem, rule))
    nested_folds = folds
    if folds is None and n_people > max(LARGE_TABLE_FOLDS, min(affordable, _MOST_SINGLE_FOLDS)):
        nested_folds = LARGE_TABLE_FOLDS
    outer = patient_folds(y, people, nested_folds or n_people)
    permutations = _repeats(permutations, PERMUTATIONS, affordable)
    resamples = _repeats(resamples, RESAMPLES, affordable // 2)

    labels, by_patient = problem.labels[0], patient_weights(people)
    weights = _error_weights(problem, by_patient)
    sample = _effective_patients(problem, people)
    tolerance = default_tolerance(n_people) if tolerance is None else tolerance

    def repeat(
        variants: Problems, title: str, *, exact: bool = False, steps: int | None = rule.n_tests
    ) -> tuple[Ints, Ints]:
        shown, own = title if verbose else None, replace(rule, n_tests=steps)
        return search_many(variants, own, exact=exact, n_jobs=n_jobs, title=shown)

    def error_rates(classes: Ints) -> Floats:
        return np.asarray(((classes != labels) @ weights / n_people).clip(0, 1))

    # The matrices are small, and BLAS's own threads would only fight joblib's.
    with threadpool_limits(1, user_api="blas"):
        (order,), (errors,) = forward_search(problem, rule, n_jobs=n_jobs, verbose=verbose)
        nested, _ = repeat(resampling.without_each_fold(problem, outer), "Nested error", exact=True)
        classes = resampling.held_out_classes(problem, outer, nested, rule.estimator)
        error = error_rates(classes)
        shortest = max(len(rule.pinned), 1)
        longest = max(rule.useful_steps(X, order), shortest)
        length = shortest - 1 + recommended_length(error[shortest - 1 : longest], sample, tolerance)
        auc_folds = patient_folds(y, people, _auc_folds(n_people, affordable))
        without_pairs = resampling.without_each_fold(problem, resampling.pairs_of_folds(auc_folds))
        batteries, _ = repeat(without_pairs, "AUC", steps=length)
        areas = resampling.paired_auc(problem, auc_folds, batteries, rule.estimator, by_patient)
        p_value = None
        if permutations:
            shuffles = resampling.shuffled(problem, people, permutations, rng)
            fewest = repeat(shuffles, "Permutations")[1].min(axis=1)
            p_value = float(np.mean(fewest <= fewest[0]))
        ranks = np.full((resamples, X.shape[1]), len(order) + 1)
        if resamples:
            orders, _ = repeat(resampling.subsampled(problem, people, resamples, rng), "Stability")
            np.put_along_axis(ranks, orders, np.arange(1, len(order) + 1), axis=1)
        classical_error = error_rates(_classical_classes(problem, rule, outer))
        best = best_set(problem, rule, order[:set_size], n_jobs=n_jobs) if set_size else None

    confusion = confusion_of(labels, classes[length - 1], by_patient, problem.n_classes)
    classical_order, wilks_lambda = order_by_separation(X, labels, rule)
    return Analysis(
        order=order,
        selection_error=errors / len(X),
        error=error,
        error_intervals=[error_interval(rate * sample, sample) for rate in error],
        majority_error=float((n_people - np.bincount(labels, weights).max()) / n_people),
        recommended_length=length,
        tolerance=tolerance,
        classes=problem.classes.tolist(),
        performance=Performance(confusion, areas),
        selection_folds=folds,
        nested_folds=nested_folds,
        permutations=permutations,
        p_value=p_value,
        ranks=ranks,
        classical_order=classical_order,
        classical_wilks_lambda=wilks_lambda,
        classical_error=classical_error,
        best_set=best,
    )


def _error_weights(problem: Problems, by_patient: Floats) -> Floats:
    """What each row's error counts for. They add up to the number of patients."""
    if not problem.balanced:
        return by_patient
    sizes = np.bincount(problem.labels[0], by_patient)
    return np.asarray(by_patient * sizes.mean() / sizes[problem.labels[0]])


def _auc_folds(n_people: int, affordable: int) -> int:
    """How many folds. More leave more patients to train on, but each pair costs an ordering."""
    folds = int(np.clip(np.sqrt(affordable), _FEWEST_AUC_FOLDS, _MOST_AUC_FOLDS))
    return min(folds, n_people)


def _effective_patients(problem: Problems, people: Ints) -> int:
    """The sample size behind the error. If it is balanced, small groups make that smaller."""
    _, first_rows = np.unique(people, return_index=True)
    if not problem.balanced:
        return len(first_rows)
    _, sizes = np.unique(problem.labels[0, first_rows], return_counts=True)
    return round(len(sizes) ** 2 / float((1 / sizes).sum()))


def _numbered(patients: Any) -> Ints:
    """Numbers patients in the order of their first rows, so that renaming changes nothing."""
    _, first_row, patient = np.unique(patients, return_index=True, return_inverse=True)
    return np.asarray(first_row.argsort().argsort()[patient])


def _within_reach(problem: Problems, rule: Rule, set_size: int | None) -> Rule:
    """A table with far more tests than patients is ordered only as far as LDA is stable."""
    steps = max(effort.full_rank_steps(problem) // 2, 1, len(rule.pinned), set_size or 0)
    if (
        is_default_lda(rule.estimator)
        and rule.n_tests is None
        and max(steps, effort.full_rank_steps(problem)) < problem.X.shape[1]
        and effort.search_seconds(problem, rule) > _SLOW_WIDE_SEARCH_S
    ):
        rule = replace(rule, n_tests=steps)
    most = max(_MOST_FACTOR_CELLS // problem.X.size, len(rule.pinned), set_size or 0)
    if problem.available_case and most < (rule.n_tests or problem.X.shape[1]):
        rule = replace(rule, n_tests=most)
    return rule


def _repeats(asked: int | None, usual: int, affordable: int) -> int:
    if asked is not None:
        return asked
    return min(usual, affordable // _FEWEST_REPEATS * _FEWEST_REPEATS)


def _classical_classes(problem: Problems, rule: Rule, folds: list[Split]) -> Ints:
    labels = problem.labels[0]
    orders = [order_by_separation(problem.X[train], labels[train], rule)[0] for train, _ in folds]
    return resampling.held_out_classes(problem, folds, np.array(orders), rule.estimator)
