"""What one task's answers in one field say about its threshold and the field's omissions."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from models.patient.assumptions import Assumptions
from models.thresholds.psychometric import GRID_STEP, Array, weibull_correct

# A rise is a log10 threshold or level, less the threshold that a healthy person would have at that
# moment of the session. So one grid serves every task, and learning is already allowed for.
_FIRST_CELL, _CELLS = -72, 208
RISES = GRID_STEP * (_FIRST_CELL + np.arange(_CELLS))
# How often a wrong key is pressed on a trial that was attended to.
SLIP_RATE = 0.01


def cell_of(rise: Array | float) -> np.typing.NDArray[np.intp]:
    """The index of the nearest value in `RISES`."""
    cells = np.rint(np.asarray(rise) / GRID_STEP).astype(np.intp) - _FIRST_CELL
    return np.asarray(cells.clip(0, _CELLS - 1))


def omission_rates(assumptions: Assumptions) -> tuple[float, ...]:
    """The rates that a field can have: the ordinary ones, then those of one-sided inattention."""
    return (*assumptions.omission_rates, *assumptions.one_sided_omission_rates)


@lru_cache(maxsize=32)
def _chances(guess_rate: float, slope: float, rates: tuple[float, ...]) -> Array:
    """The chance of a right answer, for omission rates x levels from above threshold to below."""
    above = GRID_STEP * np.arange(_CELLS - 1, -_CELLS, -1)
    attended = weibull_correct(above, slope, SLIP_RATE, guess_rate)
    omitted = np.array(rates)[:, None]
    return np.asarray(omitted * guess_rate + (1 - omitted) * attended)


@dataclass(frozen=True, eq=False, kw_only=True)
class Responses:
    """One test's answers so far. It is immutable, so whatever is computed from it can be cached."""

    guess_rate: float
    chances: Array  # of a right answer: see `_chances`
    likelihood: Array  # for omission rates x `RISES`
    motion_trials: int = 0
    motion_unseen: int = 0  # answered with "I saw nothing"
    figures: int = 0
    figures_unseen: int = 0

    @classmethod
    def before_testing(cls, assumptions: Assumptions, guess_rate: float) -> Self:
        rates = omission_rates(assumptions)
        return cls(
            guess_rate=guess_rate,
            chances=_chances(guess_rate, assumptions.slope, rates),
            likelihood=np.ones((len(rates), _CELLS)),
        )

    def after_motion(self, rise: float, correct: bool, *, saw_nothing: bool = False) -> Self:
        """With one more motion trial, whose level was `rise` above a healthy person's threshold."""
        start = _CELLS - 1 - min(max(round(rise / GRID_STEP) - _FIRST_CELL, 0), _CELLS - 1)
        return replace(
            self,
            likelihood=self._updated(self.chances[:, start : start + _CELLS], correct, saw_nothing),
            motion_trials=self.motion_trials + 1,
            motion_unseen=self.motion_unseen + saw_nothing,
        )

    def after_figure(self, correct: bool, *, saw_nothing: bool = False) -> Self:
        """With one more still figure. It is far above any threshold, so it measures omissions."""
        return replace(
            self,
            likelihood=self._updated(self.chances[:, :1], correct, saw_nothing),
            figures=self.figures + 1,
            figures_unseen=self.figures_unseen + saw_nothing,
        )

    def chance_correct(self, rises: Array, rate_weights: Array) -> Array:
        """The chance of a right answer, for thresholds on `RISES` x the levels `rises`."""
        curve = rate_weights @ self.chances
        return np.asarray(curve[_CELLS - 1 - cell_of(rises) + np.arange(_CELLS)[:, None]])

    def _updated(self, chance: Array, correct: bool, saw_nothing: bool) -> Array:
        if saw_nothing:  # it counts as the average of the guesses that could have been forced
            factor = chance**self.guess_rate * (1 - chance) ** (1 - self.guess_rate)
        else:
            factor = chance if correct else 1 - chance
        likelihood = self.likelihood * factor
        return np.asarray(likelihood / likelihood.max())
