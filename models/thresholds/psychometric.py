"""A Bayesian Weibull fit, on a grid, of the level at which a patient is 79.4% correct."""

import copy
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from models.thresholds.scale import Scale

Array = NDArray[np.float64]

# The share of right answers at which a three-down, one-up staircase settles.
CRITERION = 0.5 ** (1 / 3)

# Slope and lapse rate are averaged over, since a few dozen trials cannot pin them down.
_SLOPES = {1.2: 0.10, 1.6: 0.27, 2.1: 0.36, 2.8: 0.21, 3.8: 0.06}
_LAPSES = {0.01: 0.30, 0.035: 0.41, 0.07: 0.23, 0.12: 0.06}
_SLOPE, _LAPSE = (axis.reshape(-1, 1) for axis in np.meshgrid(list(_SLOPES), list(_LAPSES)))
_SHAPE_PRIOR = np.outer(list(_LAPSES.values()), list(_SLOPES.values())).reshape(-1, 1)

GRID_STEP = 0.025
# The likelihood is kept well past the range, for the lesion model to integrate over.
_GRID_BELOW, _GRID_ABOVE = 0.6, 1.2
# The estimate's prior is flat over the range and this far past each end.
_FLAT_BELOW, _FLAT_ABOVE = 0.3, 0.6


def weibull_correct(
    log_above_threshold: Array | float, slope: Array | float, lapse: Array | float, guess: float
) -> Array:
    """The chance of a right answer: `guess` far below threshold, 1 - `lapse` far above."""
    span = 1 - guess - lapse
    missed_at_threshold = 1 - (CRITERION - guess) / span
    missed = np.power(missed_at_threshold, 10.0 ** (slope * log_above_threshold))
    return np.asarray(guess + span * (1 - missed))


@cache
def threshold_grid(scale: Scale) -> Array:
    """Candidate log thresholds. Each is the middle of a cell, and one cell ends at `scale.top`."""
    first = -round((scale.top - scale.bottom + _GRID_BELOW) / GRID_STEP)
    cells = np.arange(first, round(_GRID_ABOVE / GRID_STEP)) + 0.5
    return scale.top + cells * GRID_STEP


@cache
def flat_prior(scale: Scale) -> Array:
    grid = threshold_grid(scale)
    inside = (grid > scale.bottom - _FLAT_BELOW) & (grid < scale.top + _FLAT_ABOVE)
    return np.asarray(inside / inside.sum())


@lru_cache(maxsize=512)
def correct_table(scale: Scale, level: float) -> Array:
    """The chance of a right answer at `level`, for curve shapes x thresholds."""
    above = scale.to_log(level) - threshold_grid(scale)
    return weibull_correct(above, _SLOPE, _LAPSE, scale.guess_rate)


@dataclass(frozen=True)
class Estimate:
    """The posterior's median and central 95%, in log10, and its mass past each end of the range."""

    median: float
    low: float
    high: float
    p_above_range: float
    p_below_range: float

    @property
    def sd(self) -> float:
        return (self.high - self.low) / 3.92


class Fit:
    """What one test's trials say about its threshold. It assumes no normal level.

    >>> fit = Fit(Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5))
    >>> for trial in range(200):
    ...     fit.add(20, correct=trial % 5 > 0)
    >>> round(10 ** fit.estimate().median)
    20
    """

    def __init__(self, scale: Scale, omission_rate: float = 0) -> None:
        """With an `omission_rate`, the threshold is that of the trials which were attended to."""
        self.scale, self.omission_rate = scale, omission_rate
        self.grid = threshold_grid(scale)
        self.trials = 0
        self.joint: Array = _SHAPE_PRIOR * np.ones_like(self.grid)  # curve shapes x thresholds

    def add(self, level: float, correct: bool) -> None:
        chance = self._chance(level)
        joint = self.joint * (chance if correct else 1 - chance)
        self.joint = joint / joint.max()
        self.trials += 1

    def after(self, level: float, correct: bool) -> Fit:
        """A new fit with one more trial. This one stays as it is."""
        fit = copy.copy(self)
        fit.add(level, correct)
        return fit

    def likelihood(self) -> Array:
        """The likelihood of each threshold on `grid`, up to a constant."""
        return np.asarray(self.joint.sum(axis=0))

    def estimate(self) -> Estimate:
        mass = np.cumsum(self.likelihood() * flat_prior(self.scale))
        mass /= mass[-1]
        cell_tops = self.grid + GRID_STEP / 2
        median, low, high = np.interp((0.5, 0.025, 0.975), mass, cell_tops).tolist()
        below, inside = np.interp((self.scale.bottom, self.scale.top), cell_tops, mass).tolist()
        return Estimate(median, low, high, p_above_range=1 - inside, p_below_range=below)

    def curve(self, levels: Array) -> Array:
        """The fitted chance of a right answer at each level, averaged over the posterior."""
        posterior = self.joint * flat_prior(self.scale)
        posterior /= posterior.sum()
        return np.array([np.vdot(posterior, self._chance(x)) for x in levels.tolist()])

    def _chance(self, level: float) -> Array:
        attended = correct_table(self.scale, level)
        if not self.omission_rate:
            return attended
        return attended + self.omission_rate * (self.scale.guess_rate - attended)
