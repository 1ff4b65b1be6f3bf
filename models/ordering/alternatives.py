"""The paper's two other procedures: selection by group separation, and the best set of k."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from models.ordering.available_case import ClassMeans, standardised
from models.ordering.effort import BUDGET_S, score_seconds
from models.ordering.problems import Floats, Ints, Problems, batches
from models.ordering.redundancy import hardly_varies
from models.ordering.scorers import make_scorer
from models.ordering.search import Rule

_NOTHING_LEFT = 1e-10


def order_by_separation(X: Floats, labels: Ints, rule: Rule) -> tuple[Ints, Floats]:
    """Classical forward selection: each test lowers Wilks' lambda most. Returns both, by step.

    Lambda is the share of the tests' joint variance that lies within groups. No row is held out.
    """
    values, everyone = standardised(X)[None], np.ones((1, len(X)), bool)
    within = ClassMeans.of(values, labels[None], everyone, int(labels.max()) + 1)
    total = ClassMeans.of(values, np.zeros_like(labels)[None], everyone, 1)
    scatters = np.concatenate([within.covariance(), total.covariance()])
    left = list(range(X.shape[1]))
    order, shares = [], []
    for step in range(rule.n_tests or len(left)):
        inside, overall = scatters[:, left, left]
        informative = overall > _NOTHING_LEFT
        share = np.where(informative, inside / np.maximum(overall, _NOTHING_LEFT), 1).clip(0, 1)
        pinned = step < len(rule.pinned)
        at = left.index(rule.pinned[step]) if pinned else int(share.round(12).argmin())
        order.append(best := left.pop(at))
        shares.append(share[at])
        for scatter in scatters:
            if scatter[best, best] > _NOTHING_LEFT:
                scatter -= np.outer(scatter[best], scatter[best]) / scatter[best, best]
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
        flat = hardly_varies(problem.X)
        free = [column for column in free if not flat[column] or column in start]
    size = len(start) - len(pinned)
    tested = int(problem.times_tested().sum())
    affordable = BUDGET_S / score_seconds(problem, rule, len(start))

    def best_of(sets: list[tuple[int, ...]]) -> tuple[tuple[int, ...], float]:
        errors = _errors(problem, rule, np.array([[*pinned, *each] for each in sets]), n_jobs)
        return sets[errors.argmin()], float(errors.min())

    exact = math.comb(len(free), size) <= max(affordable, len(free))
    if exact:
        tried = math.comb(len(free), size)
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
        selection_error=errors / tested,
        exact=exact,
        sets_tried=tried,
    )


def _errors(problem: Problems, rule: Rule, sets: Ints, n_jobs: int | None) -> Ints:
    """Each set's count of errors: exact for the best, and at least an upper bound for the rest."""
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
