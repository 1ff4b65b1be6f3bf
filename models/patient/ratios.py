"""Differences between log10 thresholds, as likelihood curves over `DIFFERENCES`.

These describe what was measured: no assumed deficit or normal level enters. A test that only
bounds its threshold gives a curve that is flat on one side, and so an open interval.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from models.patient.prior import normal_weights
from models.patient.responses import RISES
from models.thresholds.psychometric import GRID_STEP, Array

_REACH = 80  # the number of grid steps on each side of no difference
DIFFERENCES = GRID_STEP * np.arange(-_REACH, _REACH + 1)
Z_95 = 1.96
# A curve gives an estimate only if it falls by this many standard errors toward both ends.
_PEAK_Z = 1
# The better of two thresholds may lie anywhere from a tenth of normal to thirty times normal.
_PLAUSIBLE = (RISES > -1) & (RISES < 1.5)


def difference(first: Array, second: Array) -> Array:
    """The likelihood of the first threshold less the second, from theirs over `RISES`."""
    first_worse, second_worse = (
        np.correlate(np.append(worse, np.full(_REACH, worse[-1])), better * _PLAUSIBLE)
        for worse, better in ((first, second), (second, first))
    )
    return _scaled(np.append(second_worse[:0:-1], first_worse))


def change_in_difference(later: Array, earlier: Array) -> Array:
    """The likelihood of the later difference less the earlier, from theirs over `DIFFERENCES`."""
    return _scaled(np.correlate(np.pad(later, _REACH, mode="edge"), earlier))


def with_scatter(likelihood: Array, sd: float) -> Array:
    """Averages over normal scatter. For a normal likelihood, this adds the variances."""
    return _scaled(likelihood @ _scatter(sd))


def pooled(likelihoods: list[Array]) -> Array:
    """The likelihood of a difference that all these measurements share."""
    return _scaled(np.prod(likelihoods, axis=0))


def _scaled(likelihood: Array) -> Array:
    return np.asarray(likelihood / likelihood.max() + 1e-20)


@lru_cache(maxsize=16)
def _scatter(sd: float) -> Array:
    return normal_weights(DIFFERENCES[:, None] - DIFFERENCES, sd)


@dataclass(frozen=True)
class Difference:
    """A difference in log10, with its likelihood-ratio interval."""

    estimate: float | None  # None if the trials only bound it
    low: float | None  # None if they set no limit
    high: float | None

    @classmethod
    def from_likelihood(cls, likelihood: Array, z: float = Z_95) -> Self:
        best = likelihood.argmax()
        distances = np.sqrt(-2 * np.log(likelihood / likelihood[best]))  # in standard errors
        first, last = np.flatnonzero(distances <= z)[[0, -1]].tolist()

        def crossing(inside: int, outside: int) -> float | None:
            if not 0 <= outside < len(distances):
                return None
            both = [inside, outside]
            return float(np.interp(z, distances[both], DIFFERENCES[both]))

        peaked = min(distances[0], distances[-1]) > _PEAK_Z
        estimate = float(DIFFERENCES[best]) if peaked else None
        return cls(estimate, crossing(first, first - 1), crossing(last, last + 1))

    @property
    def sign(self) -> int:
        """1 or -1 if the interval is clear of no difference, even once it is rounded; else 0."""
        above = self.low is not None and self.low > 0.005
        below = self.high is not None and self.high < -0.005
        return 1 if above else -1 if below else 0

    def within(self, size: float) -> bool:
        """Whether the whole interval lies between `-size` and `size`."""
        if self.low is None or self.high is None:
            return False
        return -size < self.low and self.high < size
