"""The paper's two other procedures: selection by group separation, and the best set of k."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from models.ordering import effort
from models.ordering.covariance import GrowingCholesky, standardised
from models.ordering.lda.class_means import ClassMeans, pooled_covariance
from models.ordering.problems import Floats, Ints, Problems, batches
from models.ordering.redundancy import hardly_varies
from models.ordering.scorers import make_scorer
from models.ordering.search import Rule

# Less than this is taken as zero, or rounding error would order the last tests of a wide table.
_NEGLIGIBLE_VARIANCE = 1e-8


def order_by_separation(X: Floats, labels: Ints, rule: Rule) -> tuple[Ints, Floats]:
    """Classical forward selection: each test lowers Wilks' lambda most. Returns both, by step.

    Lambda is the share of the tests' joint variance that lies within groups. No row is held out.
    """
    # The first fit is within the groups, and the second takes everyone as one group.
    groupings = np.stack([labels, np.zeros_like(labels)])
    values, everyone = standardised(X)[None].repeat(2, axis=0), np.ones(groupings.shape)
    fit = ClassMeans.fit(values, groupings, everyone, int(labels.max()) + 1)
    covariances = pooled_covariance(fit.residuals.mT @ fit.residuals, fit.takers)
    cholesky = GrowingCholesky(covariances.diagonal(axis1=1, axis2=2))
    left = list(range(X.shape[1]))
    order, shares = [], []
    for step in range(rule.n_tests or len(left)):
        varies = cholesky.variances_left > _NEGLIGIBLE_VARIANCE
        within, total = (cholesky.variances_left * varies)[:, left]
        share = np.divide(within, total, out=np.ones(len(left)), where=total > 0).clip(0, 1)
        pinned = step < len(rule.pinned)
        at = left.index(rule.pinned[step]) if pinned else int(share.round(12).argmin())
        order.append(best := left.pop(at))
        shares.append(share[at])
        chosen = np.arange(2), np.full(2, best)
        cholesky.add(chosen, covariances[chosen], varies)
    return np.array(order), np.cumprod(shares)


@dataclass(frozen=True, kw_only=True)
class BestSet:
    columns: list[int]
    selection_error: float
    exact: bool  # every set was tried; otherwise no single swap improves it
    sets_tried: int


def best_set(problem: Problems, rule: Rule, start: Ints, *, n_jobs: int | None = None) -> BestSet:
    """The set, as large as `start`, with the fewest errors. It always holds the pinned tests.

    Where there are too many sets to try, tests are swapped into `start` while that helps.
    """
    pinned = list(rule.pinned)
    free = [column for column in range(problem.X.shape[1]) if column not in pinned]
    if rule.redundant_last:
        constant = hardly_varies(problem.X)
        free = [column for column in free if not constant[column] or column in start]
    size = len(start) - len(pinned)

    def best_of(sets: list[tuple[int, ...]]) -> tuple[tuple[int, ...], float]:
        errors = _errors(problem, rule, np.array([[*pinned, *each] for each in sets]), n_jobs)
        return sets[errors.argmin()], float(errors.min())

    tried = math.comb(len(free), size)
    exact = tried <= max(effort.affordable_sets(problem, rule, len(start)), len(free))
    if exact:
        best, errors = best_of(list(combinations(free, size)))
    else:
        tried, best = 0, tuple(start[len(pinned) :].tolist())
        improved = True
        while improved:
            improved = False
            for leaving in best:
                staying = [column for column in best if column != leaving]
                sets = [best, *((*staying, column) for column in free if column not in best)]
                best, errors = best_of(sets)
                tried += len(sets)
                improved |= best != sets[0]
    return BestSet(
        columns=[*pinned, *sorted(best)],
        selection_error=errors / int(problem.times_tested().sum()),
        exact=exact,
        sets_tried=tried,
    )


def _errors(problem: Problems, rule: Rule, sets: Ints, n_jobs: int | None) -> Ints:
    """Each set's count of errors: exact for the best, and perhaps an upper bound for the rest."""
    errors = []
    for batch in batches(len(sets), problem.cells(sets.shape[1])):
        first = np.zeros(len(sets[batch]), np.intp)
        scorer = make_scorer(
            problem.take(first), sets[batch], estimator=rule.estimator, exact=True, n_jobs=n_jobs
        )
        for _ in range(sets.shape[1] - 1):
            scorer.add(first)
        errors.append(scorer.errors(1, lambda fewest, most: fewest <= most.min())[:, 0])
    return np.concatenate(errors)
