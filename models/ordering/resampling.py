"""The whole ordering repeated: without each fold, with shuffled labels, and on subsamples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from models.ordering.classifiers import fits_by_pattern, predict_by_estimator
from models.ordering.effort import RESAMPLED_SHARE
from models.ordering.lda.available_case import AvailableCaseLda
from models.ordering.lda.refit import predict_by_lda
from models.ordering.performance import pairs_won, share
from models.ordering.problems import Floats, Ints, Problems, Split


def without_each_fold(problem: Problems, folds: Sequence[Split]) -> Problems:
    present = np.zeros((len(folds), len(problem.X)), bool)
    for rows, (train, _) in zip(present, folds, strict=True):
        rows[train] = True
    return problem.variants(present=present)


def held_out_classes(
    problem: Problems, folds: Sequence[Split], orders: Ints, estimator: Any
) -> Ints:
    """(steps, rows): each row's class by the first tests of its own fold's order."""
    classes = np.empty((orders.shape[1], len(problem.X)), np.intp)
    if problem.available_case and estimator is None:
        for line, lda in zip(classes, _along_orders(problem, folds, orders), strict=True):
            line[lda.rows] = (lda.distances + lda.prior_costs)[:, 0].argmin(0)
        return classes
    labels = np.broadcast_to(problem.labels, (len(folds), len(problem.X)))
    tested = np.concatenate([test for _, test in folds])
    for step, line in enumerate(classes):
        columns = orders[:, : step + 1]
        if estimator is None:
            predicted = predict_by_lda(problem.X, labels, columns, folds, exact=True)
            line[tested] = np.concatenate(predicted)
        else:
            y = problem.classes[labels[0]]
            names = [
                predict_by_estimator(estimator, problem.X[:, chosen], y, fold)
                for chosen, fold in zip(columns, folds, strict=True)
            ]
            line[tested] = problem.classes.searchsorted(np.concatenate(names))
    return classes


def paired_auc(
    problem: Problems, folds: Sequence[Split], orders: Ints, estimator: Any, weights: Floats
) -> Floats:
    """Each class's AUC, with `orders` found without each of the `pairs_of_folds`.

    Two rows are compared by one classifier that saw neither. Scores from different classifiers
    cannot be pooled: leaving a patient out lowers their own score, which breaks every tie against
    the truth.
    """
    fold = np.empty(len(problem.X), np.intp)
    for number, (_, test) in enumerate(folds):
        fold[test] = number
    # Two rows of one fold meet in every pair that holds it, so all but one meeting is taken off.
    surplus = 1 - 1 / (len(folds) - 1)
    counts = np.zeros((2, problem.n_classes))
    for columns, split in zip(orders, pairs_of_folds(folds), strict=True):
        rows, scores = split[1], _held_out_scores(problem, split, columns, estimator)
        truth, first = problem.labels[0, rows], fold[rows] == fold[rows[0]]
        counts += pairs_won(truth, scores, weights[rows])
        for one in (first, ~first):
            counts -= surplus * pairs_won(truth[one], scores[one], weights[rows][one])
    return share(*counts).round(12)


def pairs_of_folds(folds: Sequence[Split]) -> list[Split]:
    """Each two folds held out together, so that any two patients meet in a held-out set."""
    return [
        (np.intersect1d(first[0], second[0]), np.union1d(first[1], second[1]))
        for first, second in combinations(folds, 2)
    ]


def _held_out_scores(problem: Problems, split: Split, columns: Ints, estimator: Any) -> Floats:
    """(held-out rows, classes): higher where one classifier finds the class more probable.

    LDA gives log odds without its priors. A classifier that gives no probabilities has NaN.
    """
    X, labels = problem.X[:, columns], problem.labels[0]
    scores = np.zeros((len(split[1]), problem.n_classes))
    if estimator is None:
        steps = np.arange(len(columns))[None]
        *_, lda = _along_orders(replace(problem, X=X), [split], steps)
        trained = np.isin(np.arange(problem.n_classes), labels[split[0]])
        log_likelihood = -lda.distances[:, 0].T / 2
        for group in np.flatnonzero(trained) if trained.sum() > 1 else ():
            rivals = trained & (np.arange(problem.n_classes) != group)
            scores[:, group] = log_likelihood[:, group]
            scores[:, group] -= np.logaddexp.reduce(log_likelihood[:, rivals], axis=1)
    elif hasattr(estimator, "predict_proba"):
        for alike, fitted, values in fits_by_pattern(estimator, X, labels, split):
            scores[np.ix_(alike, fitted.classes_)] = fitted.predict_proba(values)
    else:
        scores += np.nan
    return scores.round(10)  # so that equal rows tie, whatever the order of a sum


def _along_orders(
    problem: Problems, folds: Sequence[Split], orders: Ints
) -> Iterator[AvailableCaseLda]:
    """One LDA of the held-out rows, yielded after each step of their own folds' orders."""
    outer = Problems.single(problem.X, problem.labels[0], folds, balanced=problem.balanced)
    lda = AvailableCaseLda(outer, columns=np.arange(problem.X.shape[1])[None])
    by_row = np.empty((len(problem.X), orders.shape[1]), np.intp)
    for order, (_, test) in zip(orders, folds, strict=True):
        by_row[test] = order
    for tests in by_row[lda.rows].T:
        lda.add(tests[None])
        yield lda


def shuffled(problem: Problems, patients: Ints, count: int, rng: np.random.Generator) -> Problems:
    """The true labels, then `count` shuffles.

    A patient's visits resemble each other whatever their group. So patients trade all their labels
    at once, with others who made as many visits.
    """
    labels = np.repeat(problem.labels, count + 1, axis=0)
    rows = np.argsort(patients, kind="stable")
    visits = np.bincount(patients)[patients[rows]]
    for size in np.unique(visits):
        blocks = rows[visits == size].reshape(-1, size)
        donors = rng.random((count, len(blocks))).argsort(axis=1)
        labels[1:, blocks] = problem.labels[0, blocks[donors]]
    return problem.variants(labels=labels)


def subsampled(problem: Problems, patients: Ints, count: int, rng: np.random.Generator) -> Problems:
    """Subsamples of the patients. A bootstrap would put copies on both sides of a fold."""
    n_patients = patients.max() + 1
    drawn = rng.random((count, n_patients)).argsort(axis=1) < round(RESAMPLED_SHARE * n_patients)
    return problem.variants(present=drawn[:, patients])
