"""LDA for a table with gaps. Nothing is filled in, and no row is dropped.

Each mean and variance comes from the rows that have the test. A gap adds nothing to a sum of
products, which keeps the covariance valid and weakens a correlation as far as its two tests were
taken by different people. A held-out row is judged on the tests that it has, so each row carries
its own Cholesky factor of the chosen tests. With no gaps this is ordinary LDA.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from models.ordering.covariance import GrowingCholesky, standardised
from models.ordering.lda.class_means import ClassMeans, pooled_covariance, prior_costs
from models.ordering.problems import Floats, Ints, Mask, Problems

# Added to each standardised variance, so that a sign that never varies within a group counts.
_RIDGE = 1e-8
# Added to each class's cost over the one before, so that the earlier class wins a tie.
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
    """Follows each held-out row's distance from each class, as tests are added."""

    def __init__(self, problems: Problems, columns: Ints) -> None:
        values = standardised(problems.X).T[columns].mT
        hold_out = _without_each_row if problems.splits is None else _without_each_fold
        self._fit = hold_out(problems, np.ascontiguousarray(values))
        self.rows = self._fit.rows
        self._offsets = self._fit.offsets
        self._cholesky = GrowingCholesky(self._fit.variance + _RIDGE, least_variance=_RIDGE)
        self._each_row = np.arange(len(problems))[:, None], np.arange(len(self.rows))
        self._labels = problems.labels[:, self.rows]
        sizes = np.minimum(self._fit.sizes, 1) if problems.balanced else self._fit.sizes
        self.prior_costs = prior_costs(sizes) + _TIE_BREAK * np.arange(len(sizes))[:, None, None]
        # (classes, problems, held-out rows): squared distances over the chosen tests.
        self.distances = np.zeros(sizes.shape)

    def wrong_with_each_test(self) -> Mask:
        """(problems, held-out rows, tests): whether the row is misclassified if that is added."""
        costs = np.square(self._offsets)
        costs *= self._fit.usable / self._cholesky.variances_left
        costs += (self.distances + self.prior_costs)[..., None]
        return np.asarray(costs.min(0) < costs[self._labels, *self._each_row])

    def add(self, tests: Ints) -> None:
        """`tests` is (problems, 1), or (problems, held-out rows) if each row has its own order."""
        chosen, usable = (*self._each_row, tests), self._fit.usable
        z_scores = self._offsets[:, *chosen] * self._cholesky.inverse_sd(chosen, usable)
        factor = self._cholesky.add(chosen, self._fit.covariance_with(tests), usable)
        self.distances += z_scores**2
        self._offsets -= z_scores[..., None] * factor


def _without_each_fold(problems: Problems, values: Floats) -> _HeldOutRows:
    """Fits all rows once, and takes the rows that each fold is not trained on out of the sums."""
    assert problems.splits is not None
    taken = ~np.isnan(values) & problems.present[..., None]
    fit = ClassMeans.fit(values, problems.labels, problems.present, problems.n_classes)
    each, folds = np.arange(len(problems))[:, None], np.arange(problems.n_folds)[:, None]

    # (folds, rows): 1 for a row left out, and below 0 for one that is trained on repeatedly.
    surplus = 1 - np.array([np.bincount(t, minlength=len(problems.X)) for t, _ in problems.splits])
    # Each fold's such rows come first. Others fill up the line, and count for nothing.
    out = np.argsort(surplus == 0, stable=True)[:, : (surplus != 0).sum(1).max()]
    members_out = (fit.members[:, :, out] * surplus[folds, out]).transpose(0, 2, 1, 3)

    # These are (problems, folds, classes[, tests]).
    sizes = fit.sizes[:, None] - members_out.sum(-1)
    takers = fit.takers[:, None] - members_out @ taken[:, out]
    shifts = -(members_out @ fit.residuals[:, out]) / np.maximum(takers, 1)  # of the means

    # The scatter of all rows about each fold's means, less that of the rows left out.
    sums, pairs = _sums_by_pair_of_tests(fit, taken)
    cross = np.einsum("pcjk,pfcj->pfjk", sums, shifts)
    scatter = (fit.residuals.mT @ fit.residuals)[:, None] - cross - cross.mT
    scatter += np.einsum("pcjk,pfcj,pfck->pfjk", pairs, shifts, shifts)
    own_shifts = shifts[each[..., None], folds, problems.labels[:, out]]
    residuals_out = (fit.residuals[:, out] - own_shifts) * taken[:, out]
    scatter -= residuals_out.mT @ (residuals_out * surplus[folds, out, None])
    covariance = pooled_covariance(scatter, takers)

    rows = np.concatenate([test for _, test in problems.splits])
    fold = np.repeat(folds, [len(test) for _, test in problems.splits])
    means = (fit.means[:, None] + shifts).transpose(2, 0, 1, 3)
    return _HeldOutRows(
        rows=rows,
        sizes=sizes[:, fold].transpose(2, 0, 1),
        offsets=np.nan_to_num(values[:, rows]) - means[:, :, fold],
        variance=np.maximum(covariance.diagonal(axis1=-2, axis2=-1), 0)[:, fold],
        usable=_enough_takers(sizes, takers)[:, fold] & taken[:, rows],
        covariance_with=lambda tests: covariance[each, fold, tests],
    )


def _without_each_row(problems: Problems, values: Floats) -> _HeldOutRows:
    """The same with a fold for each row, but without the memory of a covariance for each."""
    labels, taken = problems.labels, ~np.isnan(values) & problems.present[..., None]
    fit = ClassMeans.fit(values, labels, problems.present, problems.n_classes)
    each, rows = np.arange(len(problems))[:, None], np.arange(len(problems.X))
    residuals = fit.residuals
    classmates = fit.takers[each, labels] - 1
    shift = residuals / np.maximum(classmates, 1)  # in the classmates' residuals, without the row
    root = np.sqrt(np.maximum(fit.takers.sum(1, keepdims=True) - 1, 1))
    scatter = residuals.mT @ residuals
    sums, pairs = _sums_by_pair_of_tests(fit, taken)

    def covariance_with(tests: Ints) -> Floats:
        at, in_class = (each, rows, tests), (each, labels, tests)
        own, own_shift = residuals[at][..., None], shift[at][..., None]
        products = scatter[each, tests] - (own + own_shift) * residuals
        products += own_shift * sums[in_class]
        products += shift * (sums.mT[in_class] - own + own_shift * (pairs[in_class] - 1))
        products /= root * root[each, 0, tests][..., None]
        return np.asarray(products)

    offsets = np.nan_to_num(values) - fit.means.transpose(1, 0, 2)[:, :, None]
    offsets = np.ascontiguousarray(offsets)
    offsets[labels, each, rows] += shift
    members = fit.members.transpose(1, 0, 2)
    diagonal = scatter.diagonal(axis1=1, axis2=2)[:, None]
    enough = _enough_takers(fit.sizes, fit.takers, still_to_leave_out=1)
    return _HeldOutRows(
        rows=rows,
        sizes=members.sum(-1, keepdims=True) - members,
        offsets=offsets,
        variance=np.maximum(diagonal - residuals * (residuals + shift), 0) / root**2,
        usable=taken & enough[:, None] & (classmates > 0),
        covariance_with=covariance_with,
    )


def _sums_by_pair_of_tests(fit: ClassMeans, taken: Mask) -> tuple[Floats, Floats]:
    """Over a class's rows that have tests j and k: the sum of k's residuals, and their number.

    Both are (problems, classes, j, k).
    """
    by_class = fit.members[:, :, None] * taken.mT[:, None]
    return by_class @ fit.residuals[:, None], by_class @ taken[:, None].astype(float)


def _enough_takers(sizes: Floats, takers: Floats, still_to_leave_out: int = 0) -> Mask:
    """For each test: whether every class has a mean, with rows to spare for the variance."""
    trained = sizes[..., None] > 0
    spare = takers.sum(-2) - still_to_leave_out > trained.sum(-2)
    return np.asarray(spare & ((takers > 0) | ~trained).all(-2))
