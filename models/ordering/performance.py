"""How well held-out predictions match the true groups, group by group."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.ordering.problems import Floats, Ints


@dataclass(frozen=True)
class Performance:
    """Each array has a value for each group, against all others. NaN if there is none to judge."""

    confusion: Ints  # true x predicted
    auc_by_group: Floats

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, support: Floats) -> Self:
        """`support` is (rows, groups): higher where the row looks more like the group."""
        groups = support.shape[1]
        confusion = np.zeros((groups, groups), np.intp)
        np.add.at(confusion, (truth, predicted), 1)
        areas = [auc(own[truth == g], own[truth != g]) for g, own in enumerate(support.T)]
        return cls(confusion, np.array(areas))

    @property
    def sensitivity(self) -> Floats:
        return _share(self.confusion.diagonal(), self.confusion.sum(1))

    @property
    def specificity(self) -> Floats:
        others = self.confusion.sum() - self.confusion.sum(1)
        return 1 - _share(self.confusion.sum(0) - self.confusion.diagonal(), others)

    @property
    def balanced_accuracy(self) -> float:
        return _mean_of_known(self.sensitivity)

    @property
    def auc(self) -> float:
        return _mean_of_known(self.auc_by_group)

    @property
    def never_predicted(self) -> list[int]:
        unnamed = (self.confusion.sum(0) == 0) & (self.confusion.sum(1) > 0)
        return [int(group) for group in np.flatnonzero(unnamed)]


def auc(inside: Floats, outside: Floats) -> float:
    """The chance that a member outranks a non-member. A tie counts as half."""
    if not len(inside) or not len(outside) or np.isnan(inside).any():
        return np.nan
    ranked = np.sort(outside)
    below = ranked.searchsorted(inside, "left") + ranked.searchsorted(inside, "right")
    return float(below.mean() / 2 / len(outside))


def _share(part: Ints, whole: Ints) -> Floats:
    return np.where(whole > 0, part / np.maximum(whole, 1), np.nan)


def _mean_of_known(values: Floats) -> float:
    return np.nan if np.isnan(values).all() else float(np.nanmean(values))
