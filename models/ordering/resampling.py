"""The whole ordering repeated: without each fold, with shuffled labels, and on subsamples."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import log_softmax

from models.ordering.available_case import AvailableCaseLda
from models.ordering.effort import RESAMPLED_SHARE
from models.ordering.problems import Floats, Ints, Problems, Split
from models.ordering.refit import (
    fits_by_pattern,
    is_default_lda,
    predict_by_lda,
    predict_by_sklearn,
)


def without_each_fold(problem: Problems, folds: Sequence[Split]) -> Problems:
    present = np.zeros((len(folds), len(problem.X)), bool)
    for rows, (train, _) in zip(present, folds, strict=True):
        rows[train] = True
    return problem.vary(present=present)


def held_out_classes(
    problem: Problems, folds: Sequence[Split], orders: Ints, estimator: Any
) -> Ints:
    """(steps, rows): each row's class by the first tests of its own fold's order."""
    classes = np.empty((orders.shape[1], len(problem.X)), np.intp)
    if problem.available_case and is_default_lda(estimator):
        for line, lda in zip(classes, _along_orders(problem, folds, orders), strict=True):
            line[lda.rows] = (lda.distances + lda.priors)[:, 0].argmin(0)
        return classes
    labels = np.broadcast_to(problem.labels, (len(folds), len(problem.X)))
    tested = np.concatenate([test for _, test in folds])
    for step, line in enumerate(classes):
        columns = orders[:, : step + 1]
        if is_default_lda(estimator):
            predicted = predict_by_lda(problem.X, labels, columns, folds, exact=True)
        else:
            y = problem.classes[labels[0]]
            predicted = [
                problem.classes.searchsorted(
                    predict_by_sklearn(estimator, problem.X[:, chosen], y, fold)
                )
                for chosen, fold in zip(columns, folds, strict=True)
            ]
        line[tested] = np.concatenate(predicted)
    return classes


def held_out_support(
    problem: Problems, folds: Sequence[Split], orders: Ints, estimator: Any
) -> Floats:
    """(rows, classes): how probable each class is, from all the tests of the row's fold's order.

    LDA's priors are left out. Holding a row out lowers its own class's, which would bias an AUC.
    A classifier that gives no probabilities has NaN.
    """
    support = np.zeros((len(problem.X), problem.n_classes))
    if is_default_lda(estimator):
        *_, lda = _along_orders(problem, folds, orders)
        support[lda.rows] = log_softmax(-lda.distances[:, 0].T / 2, axis=1)
        return support
    if not hasattr(estimator, "predict_proba"):
        return support + np.nan
    for columns, fold in zip(orders, folds, strict=True):
        fits = fits_by_pattern(estimator, problem.X[:, columns], problem.labels[0], fold)
        for alike, fitted, values in fits:
            support[np.ix_(fold[1][alike], fitted.classes_)] = fitted.predict_proba(values)
    return support


def _along_orders(
    problem: Problems, folds: Sequence[Split], orders: Ints
) -> Iterator[AvailableCaseLda]:
    """The held-out rows after each step of their own folds' orders."""
    outer = Problems.single(problem.X, problem.labels[0], folds)
    columns = np.arange(problem.X.shape[1])[None]
    lda = AvailableCaseLda(outer, columns, equal_priors=problem.balanced)
    by_row = np.empty((len(problem.X), orders.shape[1]), np.intp)
    for order, (_, test) in zip(orders, folds, strict=True):
        by_row[test] = order
    for tests in by_row[lda.rows].T:
        lda.add(tests[None])
        yield lda


def shuffled(problem: Problems, patients: Ints, count: int, rng: np.random.Generator) -> Problems:
    """The true labels, then `count` shuffles. Patients trade labels whole, among those with as
    many visits, since a patient's visits resemble each other whatever their group.
    """
    labels = np.repeat(problem.labels, count + 1, axis=0)
    rows = np.argsort(patients, kind="stable")
    visits = np.bincount(patients)[patients[rows]]
    for size in np.unique(visits):
        blocks = rows[visits == size].reshape(-1, size)
        donors = rng.random((count, len(blocks))).argsort(axis=1)
        labels[1:, blocks] = problem.labels[0, blocks[donors]]
    return problem.vary(labels=labels)


def subsampled(problem: Problems, patients: Ints, count: int, rng: np.random.Generator) -> Problems:
    """Drawn without replacement: a bootstrap's copies would sit on both sides of a fold."""
    n_patients = patients.max() + 1
    drawn = rng.random((count, n_patients)).argsort(axis=1) < round(RESAMPLED_SHARE * n_patients)
    return problem.vary(present=drawn[:, patients])
