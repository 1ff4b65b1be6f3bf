"""LDA for a table with gaps. Nothing is filled in, and no row is dropped.

Each mean and variance comes from the rows that have the test. A gap adds nothing to a sum of
products, which keeps the covariance valid and weakens a correlation as far as its two tests were
taken by different people. A held-out row is judged on the tests that it has, so each row carries
its own Cholesky factor of the chosen tests. With no gaps this is ordinary LDA.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from models.ordering.problems import Floats, Ints, Mask, Problems, class_weights
from models.ordering.refit import prior_costs

# Added to each standardised variance, so that a sign that never varies within a group counts.
_RIDGE = 1e-8
_TIE_BREAK = 1e-9


class _HeldOutRows(NamedTuple):
    """Each row against a fit without it. Shapes end in (problems, held-out rows[, tests])."""

    rows: Ints
    sizes: Floats  # of each class in training
    offsets: Floats  # from each class's mean
    variance: Floats
    usable: Mask  # the row has the test, and so have enough of every class
    covariance_with: Callable[[Ints], Floats]  # one test for each row, with all tests


class AvailableCaseLda:
    def __init__(self, problems: Problems, columns: Ints, *, equal_priors: bool) -> None:
        values = standardised(problems.X).T[columns].mT
        fit = _without_each_row if problems.splits is None else _without_each_fold
        self._fit = fit(problems, np.ascontiguousarray(values))
        self.rows = self._fit.rows
        self._offsets, self._variance = self._fit.offsets, self._fit.variance + _RIDGE
        self._factors: list[Floats] = []
        self._cases = np.arange(len(problems))[:, None], np.arange(len(self.rows))
        self._labels = problems.labels[:, self.rows]
        sizes = np.minimum(self._fit.sizes, 1) if equal_priors else self._fit.sizes
        self.priors = prior_costs(sizes) + _TIE_BREAK * np.arange(len(sizes))[:, None, None]
        # (classes, problems, held-out rows): squared distances over the chosen tests.
        self.distances = np.zeros(sizes.shape)

    def wrong_with_each_test(self) -> Mask:
        costs = np.square(self._offsets)
        costs *= self._fit.usable / self._variance
        costs += (self.distances + self.priors)[..., None]
        return np.asarray(costs.min(0) < costs[self._labels, *self._cases])

    def add(self, tests: Ints) -> None:
        """`tests` is (problems, 1), or (problems, held-out rows) if each row has its own order."""
        at = (*self._cases, tests)
        scale = self._fit.usable[at] / np.sqrt(self._variance[at])
        factor = self._fit.covariance_with(tests)
        for earlier in self._factors:
            factor -= earlier * earlier[at][..., None]
        factor *= self._fit.usable * scale[..., None]
        standard = self._offsets[:, *at] * scale
        self.distances += standard**2
        self._offsets -= standard[..., None] * factor
        self._variance = np.maximum(self._variance - factor**2, _RIDGE)
        self._factors.append(factor)


def standardised(X: Floats) -> Floats:
    """Each test with mean 0 and SD 1, so that tolerances do not depend on its unit."""
    has = ~np.isnan(X)
    takers = np.maximum(has.sum(0), 1)
    centred = X - np.nansum(X, 0) / takers
    spread = np.sqrt(np.nansum(centred**2, 0) / takers)
    return np.asarray(centred / np.where(spread > 0, spread, 1))


class ClassMeans(NamedTuple):
    members: Floats  # (problems, classes, rows)
    takers: Floats  # (problems, classes, tests)
    means: Floats
    residuals: Floats  # (problems, rows, tests); zero in a gap, and in a row not trained on

    @classmethod
    def of(cls, values: Floats, labels: Ints, present: Mask, n_classes: int) -> Self:
        has = ~np.isnan(values)
        filled = np.where(has, values, 0)
        members = class_weights(labels, present, n_classes)
        takers = members @ has.astype(float)
        means = members @ filled / np.maximum(takers, 1)
        own = means[np.arange(len(labels))[:, None], labels]
        return cls(members, takers, means, (filled - own) * (has & present[..., None]))

    def covariance(self) -> Floats:
        root = np.sqrt(np.maximum(self.takers.sum(1), 1))
        return np.asarray(self.residuals.mT @ self.residuals / root[:, None] / root[..., None])

    def usable(self, without: int = 0) -> Mask:
        """(problems, tests): whether each class has a mean, with rows left for the variance."""
        trained = self.members.any(-1, keepdims=True)
        enough = self.takers.sum(1) - without > trained.sum(1)
        return np.asarray(enough & ((self.takers > 0) | ~trained).all(1))


def _without_each_fold(problems: Problems, values: Floats) -> _HeldOutRows:
    assert problems.splits is not None
    parts = []
    for train, _ in problems.splits:
        labels, present = problems.labels[:, train], problems.present[:, train]
        fit = ClassMeans.of(values[:, train], labels, present, problems.n_classes)
        parts.append((fit.members.sum(-1), fit.means, fit.covariance(), fit.usable()))
    sizes, means, covariance, usable = (np.stack(part, 1) for part in zip(*parts, strict=True))
    rows = np.concatenate([test for _, test in problems.splits])
    fold = np.repeat(np.arange(len(parts)), [len(test) for _, test in problems.splits])
    each = np.arange(len(problems))[:, None]
    return _HeldOutRows(
        rows=rows,
        sizes=sizes[:, fold].transpose(2, 0, 1),
        offsets=np.nan_to_num(values[:, rows]) - means.transpose(2, 0, 1, 3)[:, :, fold],
        variance=covariance.diagonal(axis1=-2, axis2=-1)[:, fold],
        usable=usable[:, fold] & ~np.isnan(values[:, rows]),
        covariance_with=lambda tests: covariance[each, fold, tests],
    )


def _without_each_row(problems: Problems, values: Floats) -> _HeldOutRows:
    """The same as a fold for each row, by taking the row out of the sums."""
    labels, has = problems.labels, ~np.isnan(values)
    each, rows = np.arange(len(problems))[:, None], np.arange(len(problems.X))
    fit = ClassMeans.of(values, labels, problems.present, problems.n_classes)
    residuals = fit.residuals
    classmates = fit.takers[each, labels] - 1
    shift = residuals / np.maximum(classmates, 1)  # of the classmates' residuals
    root = np.sqrt(np.maximum(fit.takers.sum(1, keepdims=True) - 1, 1))
    scatter = residuals.mT @ residuals
    # By class: over the rows that have test j, the sum of test k's residuals, and its takers.
    by_class = fit.members[:, :, None] * has.mT[:, None]
    summed, both = by_class @ residuals[:, None], by_class @ has[:, None].astype(float) - 1

    def covariance_with(tests: Ints) -> Floats:
        at, in_class = (each, rows, tests), (each, labels, tests)
        own, own_shift = residuals[at][..., None], shift[at][..., None]
        products = scatter[each, tests] - (own + own_shift) * residuals
        products += own_shift * summed[in_class]
        products += shift * (summed.mT[in_class] - own + own_shift * both[in_class])
        products /= root * root[each, 0, tests][..., None]
        return np.asarray(products)

    offsets = np.nan_to_num(values) - fit.means.transpose(1, 0, 2)[:, :, None]
    offsets = np.ascontiguousarray(offsets)
    offsets[labels, each, rows] += shift
    members = fit.members.transpose(1, 0, 2)
    diagonal = scatter.diagonal(axis1=1, axis2=2)[:, None]
    return _HeldOutRows(
        rows=rows,
        sizes=members.sum(-1, keepdims=True) - members,
        offsets=offsets,
        variance=np.maximum(diagonal - residuals * (residuals + shift), 0) / root**2,
        usable=has
        & fit.usable(without=1)[:, None]
        & (classmates > 0)
        & problems.present[..., None],
        covariance_with=covariance_with,
    )
