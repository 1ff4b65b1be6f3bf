"""Tests that can add nothing: a constant, a copy of a chosen test, or a sum of chosen tests.

Algorithm 1 picks such a test whenever every other one would raise the error, as it leaves the
error unchanged. It would then cost a patient's time in the short battery.
"""

import numpy as np

from models.ordering.covariance import GrowingCholesky, standardised
from models.ordering.problems import Floats, Ints, Mask

# A test with less of its variance left than this is a linear combination of the chosen tests.
_NEGLIGIBLE_VARIANCE = 1e-10


def hardly_varies(X: Floats) -> Mask:
    """For each column: whether all rows, or all but one, have the same value."""
    taken = ~np.isnan(X)
    median = np.sort(X, axis=0)[taken.sum(0) // 2, np.arange(X.shape[1])]
    return np.asarray(((median != X) & taken).sum(0) <= 1)


class Redundancy:
    """Follows which tests have become redundant, in many orders of one table."""

    def __init__(self, X: Floats, n_orders: int) -> None:
        unit = np.nan_to_num(standardised(X)) * ~hardly_varies(X) / np.sqrt(len(X))
        self._covariance = unit.T @ unit
        self._cholesky = GrowingCholesky(np.tile(self._covariance.diagonal(), (n_orders, 1)))

    @property
    def redundant(self) -> Mask:
        """(orders, columns): whether the test adds nothing to those chosen."""
        return self._cholesky.variances_left < _NEGLIGIBLE_VARIANCE

    def add(self, columns: Ints) -> None:
        """Chooses one test in each order."""
        chosen = np.arange(len(columns)), columns
        self._cholesky.add(chosen, self._covariance[columns], ~self.redundant)
