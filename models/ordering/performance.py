"""How well held-out predictions match the true groups. Every patient weighs the same."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from models.ordering.problems import Floats, Ints
from models.ordering.proportions import exact_interval


@dataclass(frozen=True)
class Performance:
    """Each array has a value for each group against all others, or NaN if either has no one."""

    confusion: Floats  # patients, true x predicted. Repeat visits share their patient's count
    auc_by_group: Floats

    @classmethod
    def from_predictions(
        cls, truth: Ints, predicted: Ints, scores: Floats, patients: Any = None
    ) -> Self:
        """`scores` are (rows, groups): higher where the row looks more like the group."""
        weights = np.ones(len(truth)) if patients is None else patient_weights(patients)
        confusion = confusion_matrix(truth, predicted, weights, scores.shape[1])
        return cls(confusion, share(*pairs_won(truth, scores, weights)))

    @property
    def _members(self) -> Floats:
        return np.asarray(self.confusion.sum(1))

    @property
    def _others(self) -> Floats:
        return np.asarray(self._members.sum() - self._members)

    @property
    def sensitivity(self) -> Floats:
        return share(self.confusion.diagonal(), self._members)

    @property
    def specificity(self) -> Floats:
        false_positives = self.confusion.sum(0) - self.confusion.diagonal()
        return 1 - share(false_positives, self._others)

    @property
    def sensitivity_interval(self) -> Floats:
        """(groups, 2), as are the other intervals."""
        return _exact_intervals(self.sensitivity, self._members)

    @property
    def specificity_interval(self) -> Floats:
        return _exact_intervals(self.specificity, self._others)

    @property
    def auc_interval(self) -> Floats:
        groups = zip(self.auc_by_group, self._members, self._others, strict=True)
        return np.array([auc_interval(*group) for group in groups])

    @property
    def balanced_accuracy(self) -> float:
        return mean_of_known(self.sensitivity)

    @property
    def auc(self) -> float:
        return mean_of_known(self.auc_by_group)

    @property
    def never_predicted(self) -> list[int]:
        return np.flatnonzero((self.confusion.sum(0) == 0) & (self._members > 0)).tolist()


def confusion_matrix(truth: Ints, predicted: Ints, weights: Floats, groups: int) -> Floats:
    confusion = np.zeros((groups, groups))
    np.add.at(confusion, (truth, predicted), weights)
    return confusion.round(12)


def pairs_won(truth: Ints, scores: Floats, weights: Floats) -> Floats:
    """(2, groups): the pairs of a member and a non-member that rank rightly, and all such pairs."""
    counts = np.zeros((2, scores.shape[1]))
    for group, own in enumerate(scores.T):
        member = truth == group
        inside, outside = weights[member], weights[~member]
        if pairs := inside.sum() * outside.sum():
            counts[:, group] = pairs * auc(own[member], own[~member], inside, outside), pairs
    return counts


def patient_weights(patients: Any) -> Floats:
    """A weight for each row, such that each patient's rows add up to 1."""
    _, patient, visits = np.unique(patients, return_inverse=True, return_counts=True)
    return np.asarray(1 / visits[patient])


def auc(
    inside: Floats,
    outside: Floats,
    inside_weights: Floats | None = None,
    outside_weights: Floats | None = None,
) -> float:
    """The chance that a member outranks a non-member. A tie counts as half."""
    if not len(inside) or not len(outside) or np.isnan(inside).any():
        return np.nan
    order = outside.argsort()
    weights = np.ones(len(outside)) if outside_weights is None else outside_weights[order]
    share_below = np.append(0, weights.cumsum()) / weights.sum()
    ranked = outside[order]
    first, last = ranked.searchsorted(inside, "left"), ranked.searchsorted(inside, "right")
    return float(np.average(share_below[first] + share_below[last], weights=inside_weights) / 2)


def auc_interval(area: float, members: float, others: float) -> tuple[float, float]:
    """The 95% score interval: every true AUC that lies within 1.96 of its own standard errors.

    The variance is Hanley and McNeil's, with both group sizes in its numerator replaced by their
    mean. Unlike an interval from the sample's own variance, it stays wide when the AUC is 1.
    """
    if np.isnan(area):
        return np.nan, np.nan
    true = np.append(np.linspace(0, 1, 10_001), area)
    shared = ((members + others) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
    variance = true * (1 - true) * (1 + shared) / (members * others)
    plausible = true[(true - area) ** 2 <= 1.96**2 * variance]
    return float(plausible.min()), float(plausible.max())


def mean_of_known(values: Floats) -> float:
    return np.nan if np.isnan(values).all() else float(np.nanmean(values))


def _exact_intervals(rates: Floats, totals: Floats) -> Floats:
    pairs = zip(rates, totals, strict=True)
    return np.array([(np.nan,) * 2 if np.isnan(p) else exact_interval(p * n, n) for p, n in pairs])


def share(part: Floats, whole: Floats) -> Floats:
    """NaN where the whole is zero."""
    ratio = np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 1e-6)
    return np.asarray(ratio.clip(0, 1))
