"""An order of tests with everything needed to judge it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from models.ordering import effort, resampling
from models.ordering.alternatives import BestSet, best_set, order_by_separation
from models.ordering.error_rates import default_tolerance, error_interval, recommended_length
from models.ordering.performance import Performance, confusion_matrix, patient_weights
from models.ordering.problems import Floats, Ints, Problems, Split, patient_folds, selection_splits
from models.ordering.search import Rule, forward_search, pose, search_many

_PERMUTATIONS, _RESAMPLES = 1000, 200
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
    patients = np.arange(len(X)) if patients is None else _numbered(patients)
    n_patients = int(patients.max()) + 1
    folds, splits = selection_splits(y, patients, folds)
    problem = pose(X, y, splits, rule)

    rule = effort.with_affordable_length(problem, rule, set_size)
    affordable = effort.affordable_orders(problem, rule)
    nested_folds = folds or effort.nested_folds(n_patients, affordable)
    if permutations is None:
        permutations = effort.repeats(_PERMUTATIONS, affordable)
    if resamples is None:
        resamples = effort.repeats(_RESAMPLES, affordable // 2)
    if tolerance is None:
        tolerance = default_tolerance(n_patients)

    labels, by_patient = problem.labels[0], patient_weights(patients)
    [error_weights] = problem.error_weights(by_patient)  # they add up to the number of patients
    sample_size = _effective_sample_size(problem, patients)
    outer = patient_folds(y, patients, nested_folds or n_patients)

    def order_each(
        variants: Problems, title: str, *, rule: Rule = rule, exact: bool = False
    ) -> tuple[Ints, Ints]:
        shown = title if verbose else None
        return search_many(variants, rule, exact=exact, n_jobs=n_jobs, title=shown)

    def error_rates(classes: Ints) -> Floats:
        return np.asarray(((classes != labels) @ error_weights / n_patients).clip(0, 1))

    # The matrices are small, and BLAS's own threads would only fight joblib's.
    with threadpool_limits(1, user_api="blas"):
        [order], [errors] = forward_search(problem, rule, n_jobs=n_jobs, verbose=verbose)

        training_sets = resampling.without_each_fold(problem, outer)
        orders, _ = order_each(training_sets, "Nested error", exact=True)
        classes = resampling.held_out_classes(problem, outer, orders, rule.estimator)
        error = error_rates(classes)
        shortest = max(len(rule.pinned), 1)
        allowed = error[shortest - 1 : max(rule.useful_steps(X, order), shortest)]
        length = shortest - 1 + recommended_length(allowed, sample_size, tolerance)

        auc_folds = patient_folds(y, patients, effort.auc_folds(n_patients, affordable))
        training_sets = resampling.without_each_fold(problem, resampling.pairs_of_folds(auc_folds))
        batteries, _ = order_each(training_sets, "AUC", rule=replace(rule, n_tests=length))
        areas = resampling.paired_auc(problem, auc_folds, batteries, rule.estimator, by_patient)

        p_value = None
        if permutations:
            shuffles = resampling.shuffled(problem, patients, permutations, rng)
            fewest_errors = order_each(shuffles, "Permutations")[1].min(axis=1)
            p_value = float(np.mean(fewest_errors <= fewest_errors[0]))

        ranks = np.full((resamples, X.shape[1]), len(order) + 1)
        if resamples:
            subsamples = resampling.subsampled(problem, patients, resamples, rng)
            orders, _ = order_each(subsamples, "Stability")
            np.put_along_axis(ranks, orders, np.arange(1, len(order) + 1), axis=1)

        classical_error = error_rates(_classical_classes(problem, rule, outer))
        best = best_set(problem, rule, order[:set_size], n_jobs=n_jobs) if set_size else None

    confusion = confusion_matrix(labels, classes[length - 1], by_patient, problem.n_classes)
    classical_order, wilks_lambda = order_by_separation(X, labels, rule)
    return Analysis(
        order=order,
        selection_error=errors / len(X),
        error=error,
        error_intervals=[error_interval(rate * sample_size, sample_size) for rate in error],
        majority_error=float((n_patients - np.bincount(labels, error_weights).max()) / n_patients),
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


def _effective_sample_size(problem: Problems, patients: Ints) -> int:
    """The number of patients or, for a balanced error, a smaller one if the groups are uneven."""
    _, first_rows = np.unique(patients, return_index=True)
    if not problem.balanced:
        return len(first_rows)
    _, sizes = np.unique(problem.labels[0, first_rows], return_counts=True)
    return round(len(sizes) ** 2 / float((1 / sizes).sum()))


def _numbered(patients: Any) -> Ints:
    """Numbers patients in the order of their first rows, so that renaming changes nothing."""
    _, first_row, patient = np.unique(patients, return_index=True, return_inverse=True)
    return np.asarray(first_row.argsort().argsort()[patient])


def _classical_classes(problem: Problems, rule: Rule, folds: list[Split]) -> Ints:
    """(steps, rows): each row's class by the classical order that was found without its fold."""
    labels = problem.labels[0]
    orders = [order_by_separation(problem.X[train], labels[train], rule)[0] for train, _ in folds]
    return resampling.held_out_classes(problem, folds, np.array(orders), rule.estimator)
