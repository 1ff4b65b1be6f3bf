"""LDA's cross-validated errors for every candidate test at once, with no refitting.

Once the chosen tests are regressed out of a candidate, it adds one more squared term to each
Mahalanobis distance. So a step costs one pass over the table, however many tests are chosen.

`LeaveOneOut` and `Folds` both keep what is left of the candidates in `_columns`, as (problems,
candidates, [folds,] entries). The regression acts on all entries alike. The last entries start as
an identity matrix, and so record the regression weights. These give the `inflation`: the trace of
the inverse correlations, which bounds how ill-conditioned the chosen tests are.

Their `errors` are (problems, first `count` candidates, folds). Beside them comes a mask of the
folds in which scikit-learn might decide otherwise, and which the caller must refit. Their `add`
takes the position of each problem's chosen candidate, and the positions of the others.
"""

import numpy as np

from models.ordering.lda.class_means import ScaledFit, prior_costs
from models.ordering.lda.refit import RANK_TOLERANCE, TIE_TOLERANCE
from models.ordering.problems import Floats, Ints, Mask, Problems, padded

# The least eigenvalue of the correlations within classes that is trusted here.
# scikit-learn starts to drop directions at 1e-8.
_WELL_CONDITIONED = 1e-5
# A test with less of its variance left than this is a linear combination of the chosen tests.
_ZERO_VARIANCE = 1e-13


class LeaveOneOut:
    """Takes each row out of one fit on all rows.

    Leaving out a row with residual u takes c·uuᵀ from the scatter, with c = m / (m − 1) in a class
    of m. By Sherman and Morrison, a distance d·d then grows by c (d·u)² / (1 − c u·u).
    """

    def __init__(self, problems: Problems, columns: Ints) -> None:
        n_classes, n_rows = problems.n_classes, len(problems.X)
        values = problems.X.T[columns].mT
        fit = ScaledFit.fit(values, problems.labels, problems.present, n_classes)
        n = fit.sizes.sum(-1)[:, None, None]
        centre = fit.sizes[:, None] @ fit.means / n
        positions = np.concatenate([values, fit.means], axis=1) - centre
        positions *= np.concatenate([problems.present, fit.sizes > 0], axis=1)[..., None]
        parts = [fit.residuals.mT, (positions / fit.norms[:, None]).mT, _identity(fit)]
        self._columns = np.concatenate(parts, axis=-1)
        self._residuals, self._rows = slice(n_rows), slice(n_rows, 2 * n_rows)
        self._means = slice(2 * n_rows, 2 * n_rows + n_classes)
        self._untrusted = fit.mostly_rounding
        self._present = problems.present[:, None]
        self._sizes = fit.sizes
        self._n_train = n - 1

        classmates = np.take_along_axis(fit.sizes, problems.labels, 1)[:, None] - 1
        self._c = (classmates > 0) * (classmates + 1) / np.maximum(classmates, 1)
        self._own_prior = prior_costs(classmates)
        own = np.arange(n_classes)[:, None, None, None] == problems.labels[:, None]
        self._rival_prior = np.where(own, np.inf, prior_costs(fit.sizes).T[..., None, None])
        self._unevenness = np.sqrt(n / np.maximum(classmates.min(-1, keepdims=True), 1))

        # d·d, d·u and u·u over the chosen tests. The first two are (classes, problems, 1, rows).
        self._dd, self._du = np.zeros(own.shape), np.zeros(own.shape)
        self._uu = np.zeros(self._c.shape)
        self._inflation = np.zeros((len(problems), 1))
        # The rank of the chosen tests, and the products of the class means over them.
        self._rank = np.zeros((len(problems), 1), np.intp)
        self._between = np.zeros((len(problems), 1, n_classes, n_classes))

    def _whiten(self, columns: Floats, untrusted: Mask) -> tuple[Floats, Floats]:
        residuals = columns[..., self._residuals]
        return _whiten(
            columns,
            variance=np.vecdot(residuals, residuals),
            positions=columns[..., self._rows.start : self._means.stop],
            weights=columns[..., self._means.stop :],
            untrusted=untrusted,
        )

    def _sums_with(self, unit: Floats) -> tuple[Floats, Floats, Floats]:
        """d·d, d·u and u·u over the chosen tests and each of these whitened candidates."""
        u = unit[..., self._residuals]
        d = unit[..., self._rows] - unit[..., self._means].transpose(2, 0, 1)[..., None]
        du = d * u
        du += self._du
        d *= d
        d += self._dd
        return d, du, self._uu + u * u

    def _between_with(self, unit: Floats) -> Floats:
        means = unit[..., self._means] * np.sqrt(self._sizes)[:, None]
        return self._between + means[..., None] * means[..., None, :]

    def errors(self, count: int, *, exact: bool) -> tuple[Mask, Mask]:
        unit, inflation = self._whiten(self._columns[:, :count], self._untrusted[:, :count])
        dd, rivals, uu = self._sums_with(unit)
        left = 1 - self._c * uu
        unsure = left < _WELL_CONDITIONED * (self._inflation + inflation)[..., None]
        left = np.maximum(left, _ZERO_VARIANCE)
        # The squared distances to the rival classes are made from d·u in place, for speed.
        rivals *= rivals
        rivals *= self._c / left
        rivals += dd
        rivals *= self._n_train
        own = self._n_train * self._c**2 * uu / left
        farthest = np.maximum(rivals.max(0), own) if exact else own
        rivals += self._rival_prior
        with np.errstate(invalid="ignore"):
            margin = rivals.min(0) - (own + self._own_prior)
        if exact:
            may_drop = self._may_drop_direction(unit, inflation, uu, left)
            slack = TIE_TOLERANCE + may_drop * _dropping_slack(self._unevenness)
            unsure |= np.abs(margin) <= slack * (1 + farthest)
        return ~(margin > 0) & self._present, unsure & self._present

    def _may_drop_direction(
        self, unit: Floats, inflation: Floats, uu: Floats, left: Floats
    ) -> Mask:
        """Whether, without a row, scikit-learn might drop a direction between the class means."""
        rank = np.minimum(self._rank + (inflation > 0), (self._sizes > 0).sum(-1)[:, None] - 1)
        singular = np.sqrt(np.abs(np.linalg.eigvalsh(self._between_with(unit))))[..., ::-1]
        least = np.take_along_axis(singular, np.maximum(rank - 1, 0)[..., None], -1)
        moved = np.sqrt(uu * np.maximum(self._c - 1, 0))
        largest = (singular[..., :1] + moved) / np.sqrt(left)
        close = (least / 2 - moved <= RANK_TOLERANCE * largest) | (self._c == 0)
        return np.asarray(close & (rank > 1)[..., None])

    def add(self, chosen: Ints, others: Ints) -> None:
        each, at = np.arange(len(chosen))[:, None], chosen[:, None]
        unit, inflation = self._whiten(self._columns[each, at], self._untrusted[each, at])
        self._dd, self._du, self._uu = self._sums_with(unit)
        self._between = self._between_with(unit)
        self._inflation += inflation
        self._rank += inflation > 0
        self._columns, self._untrusted = self._columns[each, others], self._untrusted[each, others]
        overlap = self._columns[..., self._residuals] @ unit[..., self._residuals].mT
        self._columns -= overlap * unit


class Folds:
    """For any splits. Each fold keeps a scatter matrix, from which chosen tests are swept out."""

    def __init__(self, problems: Problems, columns: Ints) -> None:
        assert problems.splits is not None
        n_classes, n_tests = problems.n_classes, columns.shape[1]
        values = problems.X.T[columns].mT
        tests = padded([test for _, test in problems.splits])
        per_fold, untrusted, sizes = [], [], []
        for (train, _), test in zip(problems.splits, tests, strict=True):
            labels, present = problems.labels[:, train], problems.present[:, train]
            fit = ScaledFit.fit(values[:, train], labels, present, n_classes)
            gaps = values[:, None, test] - fit.means[:, :, None]
            gaps *= (fit.sizes > 0)[..., None, None] / fit.norms[:, None, None]
            scatter = fit.residuals.mT @ fit.residuals
            parts = [scatter, gaps.reshape(len(problems), -1, n_tests).mT, _identity(fit)]
            per_fold.append(np.concatenate(parts, axis=-1))
            untrusted.append(fit.mostly_rounding)
            sizes.append(fit.sizes)
        self._columns, self._untrusted = np.stack(per_fold, 2), np.stack(untrusted, 2)
        self._gaps = slice(n_tests, -n_tests)
        self._scatter_at = np.tile(np.arange(n_tests), (len(problems), 1))
        self._present = (problems.present[:, tests] & (tests >= 0))[:, None]

        # These broadcast against (classes, problems, candidates, folds, test rows).
        size = np.stack(sizes, 1).transpose(2, 0, 1)[:, :, None, :, None]
        self._n_train = size.sum(0)
        self._unevenness = np.sqrt(self._n_train / np.maximum(size.min(0), 1))
        own = np.arange(n_classes).reshape(-1, 1, 1, 1, 1) == problems.labels[:, None, tests]
        self._own_prior = np.where(own, prior_costs(size), np.inf)
        self._rival_prior = np.where(own, np.inf, prior_costs(size))
        self._distances = np.zeros(own.shape)
        self._inflation = np.zeros((len(problems), 1, len(tests)))

    def _whiten(self, columns: Floats, at: Ints, untrusted: Mask) -> tuple[Floats, Floats]:
        return _whiten(
            columns,
            variance=np.take_along_axis(columns, at[..., None, None], -1)[..., 0],
            positions=columns[..., self._gaps],
            weights=columns[..., self._gaps.stop :],
            untrusted=untrusted,
        )

    def _distances_with(self, unit: Floats) -> Floats:
        gaps = unit[..., self._gaps].reshape(*unit.shape[:3], len(self._distances), -1)
        squares = np.square(np.moveaxis(gaps, 3, 0), order="C")
        distances: Floats = self._distances + self._n_train * squares
        return distances

    def errors(self, count: int, *, exact: bool) -> tuple[Ints, Mask]:
        first = np.s_[:, :count]
        unit, inflation = self._whiten(
            self._columns[first], self._scatter_at[first], self._untrusted[first]
        )
        distances = self._distances_with(unit)
        with np.errstate(invalid="ignore"):
            margin = (distances + self._rival_prior).min(0) - (distances + self._own_prior).min(0)
        unsure = (_WELL_CONDITIONED * (self._inflation + inflation) > 1)[..., None]
        if exact:
            slack = TIE_TOLERANCE + (len(distances) > 2) * _dropping_slack(self._unevenness)
            unsure = unsure | (np.abs(margin) <= slack * (1 + distances.max(0)))
        wrong = ~(margin > 0) & self._present
        return wrong.sum(-1), np.any(unsure & self._present, axis=-1)

    def add(self, chosen: Ints, others: Ints) -> None:
        each = np.arange(len(chosen))[:, None]
        picked, kept = (each, chosen[:, None]), (each, others)
        unit, inflation = self._whiten(
            self._columns[picked], self._scatter_at[picked], self._untrusted[picked]
        )
        self._distances = self._distances_with(unit)
        self._inflation += inflation
        self._columns, self._untrusted = self._columns[kept], self._untrusted[kept]
        self._scatter_at = self._scatter_at[kept]
        self._columns -= np.take_along_axis(unit, self._scatter_at[..., None, None], -1) * unit


def _identity(fit: ScaledFit) -> Floats:
    n_problems, n_tests = fit.norms.shape
    return np.broadcast_to(np.eye(n_tests), (n_problems, n_tests, n_tests))


def _whiten(
    columns: Floats, *, variance: Floats, positions: Floats, weights: Floats, untrusted: Mask
) -> tuple[Floats, Floats]:
    """The columns at unit variance, and what each adds to the inflation.

    A repeat of the chosen tests becomes zero and adds nothing, as it does in a pseudo-inverse.
    """
    used_up = variance < _ZERO_VARIANCE
    scale = ~used_up / np.maximum(variance, _ZERO_VARIANCE)
    inflation = np.vecdot(weights, weights) * scale
    if used_up.any():
        repeats = np.abs(positions[used_up]).max(-1) < 1e-9
        inflation[used_up] = np.where(repeats, 0, np.inf)
    inflation[untrusted] = np.inf
    # An untrusted column is zeroed as well, so that nothing overflows downstream.
    scale[inflation * _WELL_CONDITIONED > 1] = 0
    return columns * np.sqrt(scale)[..., None], inflation


def _dropping_slack(unevenness: Floats) -> Floats:
    """How far dropping a direction between classes can move a margin, per unit of distance."""
    return 4 * RANK_TOLERANCE * unevenness
