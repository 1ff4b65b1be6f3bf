"""Tests that can add nothing: a constant, a copy of a chosen test, or a sum of chosen tests.

Algorithm 1 picks such a test whenever every other one would raise the error, as it leaves the
error unchanged. It would then cost a patient's time in the short battery.
"""

import numpy as np

from models.ordering.available_case import standardised
from models.ordering.problems import Floats, Ints, Mask

_NOTHING_LEFT = 1e-10  # of a test's variance


def hardly_varies(X: Floats) -> Mask:
    """For each column: whether all rows, or all but one, have the same value."""
    middle = np.sort(X, axis=0)[(~np.isnan(X)).sum(0) // 2, np.arange(X.shape[1])]
    return np.asarray(((middle != X) & ~np.isnan(X)).sum(0) <= 1)


class Redundancy:
    """Follows the share of each test's variance that the chosen tests leave, in many orders."""

    def __init__(self, X: Floats, orders: int) -> None:
        unit = np.nan_to_num(standardised(X)) * ~hardly_varies(X) / np.sqrt(len(X))
        self._covariance = unit.T @ unit
        self._left = np.tile(self._covariance.diagonal(), (orders, 1))
        self._factors: list[Floats] = []  # rows of each order's Cholesky factor

    def of(self, columns: Ints) -> Mask:
        """Whether these tests, as (orders, tests), add nothing to those chosen."""
        return np.asarray(np.take_along_axis(self._left, columns, 1) < _NOTHING_LEFT)

    def add(self, columns: Ints) -> None:
        """Chooses one test in each order."""
        at = np.arange(len(columns)), columns
        factor = self._covariance[columns]
        for earlier in self._factors:
            factor -= earlier * earlier[at][:, None]
        left = self._left[at][:, None]
        factor *= (left >= _NOTHING_LEFT) / np.sqrt(np.maximum(left, _NOTHING_LEFT))
        self._left -= factor**2
        self._factors.append(factor)
