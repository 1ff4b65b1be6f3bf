"""Fitting a classifier afresh: any one by scikit-learn, or many discriminants at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from models.ordering.problems import Floats, Ints, Mask, Split, batches, class_weights

# scikit-learn's LDA drops singular values below this, within and between classes.
RANK_TOLERANCE = 1e-4
# Two classes this close, relative to their distances, may be told apart by rounding alone.
TIE_TOLERANCE = 1e-6


def is_default_lda(estimator: Any) -> bool:
    if estimator is None:
        return True
    lda = _new_lda()
    return (
        type(estimator) is type(lda)
        and estimator.priors is None
        and estimator.get_params() == lda.get_params()
    )


def _new_lda() -> Any:
    # scikit-learn takes a second to import, and most tables never need it.
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis()


def fits_by_pattern(
    estimator: Any, X: Floats, y: Any, split: Split
) -> Iterator[tuple[Mask, Any, Floats]]:
    """For the test rows with each pattern of gaps: which they are, their classifier, and their X.

    It is fitted on the tests that they have, from the training rows that have all of those.
    """
    from sklearn.base import clone
    from sklearn.dummy import DummyClassifier

    train, test = split
    has = ~np.isnan(X)
    for pattern in np.unique(has[test], axis=0):
        alike = (has[test] == pattern).all(1)
        rows = train[has[train][:, pattern].all(1)]
        if pattern.any() and len(np.unique(y[rows])) > 1:
            fitted = clone(estimator).fit(X[rows][:, pattern], y[rows])
        else:
            fitted = DummyClassifier().fit(train, y[train])
        yield alike, fitted, X[test[alike]][:, pattern]


def predict_by_sklearn(estimator: Any, X: Floats, y: Any, split: Split) -> Any:
    train, test = split
    if not is_default_lda(estimator):
        predicted = np.empty_like(y[test])
        for alike, fitted, values in fits_by_pattern(estimator, X, y, split):
            predicted[alike] = fitted.predict(values)
        return predicted
    classes, sizes = np.unique(y[train], return_counts=True)
    if len(train) > len(classes) > 1:
        try:
            with np.errstate(invalid="ignore"):
                return _new_lda().fit(X[train], y[train]).predict(X[test])
        except IndexError:
            pass  # scikit-learn's way of saying that nothing varies within a class
    return np.full(len(test), classes[sizes.argmax()])


@dataclass(frozen=True, kw_only=True)
class Spread:
    """For a batch of training sets: the class means, and the rows' residuals from them."""

    sizes: Floats  # (batch, classes)
    means: Floats  # (batch, classes, tests)
    residuals: Floats  # (batch, rows, tests), in units of `norms`; zero for rows not trained on
    norms: Floats  # (batch, tests): root of the summed squares, or root n if nothing varies
    flat: Mask  # (batch, tests): nothing varies within a class
    fragile: Mask  # (batch, tests): rounding error is a large part of what varies

    @classmethod
    def of(cls, X: Floats, labels: Ints, weights: Any, n_classes: int) -> Self:
        """X is (batch, rows, tests); `weights` counts how often each row is trained on."""
        members = class_weights(labels, weights, n_classes)
        sizes = members.sum(-1)
        means = members @ X / np.maximum(sizes, 1)[..., None]
        residuals = X - means[np.arange(len(labels))[:, None], labels]
        residuals *= np.sqrt(weights, dtype=float)[..., None]
        norms = np.sqrt(np.einsum("brt,brt->bt", residuals, residuals))
        root_n = np.sqrt(np.maximum(sizes.sum(-1, keepdims=True), 1))
        magnitude = np.abs(means).max(1) * root_n
        flat = norms <= 1e-12 * magnitude
        # A constant such as 0.1 does not equal its own computed mean, and scikit-learn scales
        # that error up into a feature. Short binary fractions add up without error.
        sums_exactly = (norms == 0) & (np.frexp(means)[0] * 2**24 % 1 == 0).all(1)
        fragile = (norms <= 1e-5 * magnitude) & ~sums_exactly
        norms = np.where(flat, root_n, norms)
        residuals *= (~flat / norms)[:, None]
        return cls(
            sizes=sizes, means=means, residuals=residuals, norms=norms, flat=flat, fragile=fragile
        )


def prior_costs(sizes: Floats) -> Floats:
    """Minus twice the log prior, up to a constant: what a class adds to a squared distance."""
    with np.errstate(divide="ignore"):
        return -2 * np.log(np.maximum(sizes, 0))


def predict_by_lda(
    X: Floats, labels: Ints, columns: Ints, splits: Sequence[Split], *, exact: bool
) -> list[Ints]:
    """Each fit's classes for its test rows. Fit i uses labels[i], columns[i] and splits[i].

    With `exact`, scikit-learn itself decides wherever rounding could.
    """
    predictions = []
    n_classes = int(labels.max()) + 1
    for batch in batches(len(splits), (len(X) + columns.shape[1]) * columns.shape[1]):
        weights = np.array([np.bincount(train, minlength=len(X)) for train, _ in splits[batch]])
        tests = [test for _, test in splits[batch]]
        values = X.T[columns[batch]].mT
        spread = Spread.of(values, labels[batch], weights, n_classes)
        held_out = values[np.arange(len(tests))[:, None], pad(tests)]
        classes, doubtful = _classify(spread, held_out)
        for at, test in enumerate(tests):
            fit = batch.start + at
            if exact and len(test) and doubtful[at, : len(test)].any():
                chosen = X[:, columns[fit]]
                predictions.append(predict_by_sklearn(None, chosen, labels[fit], splits[fit]))
            else:
                predictions.append(classes[at, : len(test)])
    return predictions


def pad(rows: Sequence[Ints]) -> Ints:
    """Lists of row numbers as one array, filled up with -1."""
    padded = np.full((len(rows), max(1, *map(len, rows))), -1)
    for line, numbers in zip(padded, rows, strict=True):
        line[: len(numbers)] = numbers
    return padded


def _classify(spread: Spread, held_out: Floats) -> tuple[Ints, Mask]:
    """The classes by scikit-learn's `svd` solver, and where rounding could change them."""
    n = np.maximum(spread.sizes.sum(-1), 1)[:, None, None]
    variances, axes = np.linalg.eigh(spread.residuals.mT @ spread.residuals)
    within = np.sqrt(np.abs(variances))
    kept = (within > RANK_TOLERANCE) / np.maximum(within, RANK_TOLERANCE)
    whiten = axes * kept[:, None] * np.sqrt(n) / spread.norms[..., None]
    centre = spread.sizes[:, None] @ spread.means / n
    means = (spread.means - centre) @ whiten * (spread.sizes > 0)[..., None]
    _, between, axes = np.linalg.svd(np.sqrt(spread.sizes)[..., None] * means, full_matrices=False)
    cut = RANK_TOLERANCE * between[:, :1]
    project = axes.mT * (between > cut)[:, None]
    points = (held_out - centre) @ whiten
    distances = (((points @ project)[:, :, None] - (means @ project)[:, None]) ** 2).sum(-1)
    costs = distances + prior_costs(spread.sizes)[:, None]
    ranked = np.sort(costs, axis=-1)
    slack = TIE_TOLERANCE * (1 + distances.max(-1) + (points**2).sum(-1))
    tied = (ranked[..., 1:2] <= ranked[..., :1] + slack[..., None]).any(-1)
    on_a_cut = (np.abs(within - RANK_TOLERANCE) < 1e-3 * RANK_TOLERANCE).any(-1)
    on_a_cut |= (np.abs(between - cut) < 1e-3 * cut).any(-1)
    return costs.argmin(-1), tied | (on_a_cut | spread.fragile.any(-1))[:, None]
