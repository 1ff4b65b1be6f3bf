"""A three-down, one-up staircase on the log scale."""

import copy
from collections.abc import Sequence

from models.thresholds.scale import Scale


class Staircase:
    """Starts at the easiest level, and goes down after every right answer until the first error.

    `steps_log10` gives the step after 0, 1, 2... reversals, and its last entry from then on.
    """

    def __init__(self, scale: Scale, steps_log10: Sequence[float]) -> None:
        self._scale, self._steps = scale, steps_log10
        self._position = scale.top
        self._heading = -1
        self._reversals = self._right_in_a_row = self._trials = 0

    @property
    def level(self) -> float:
        return self._scale.shown_level(self._position)

    def after(self, level: float, correct: bool) -> Staircase:
        """A new staircase that goes on from `level`, even if this one would have shown another."""
        staircase = copy.copy(self)
        if level != self.level:
            staircase._position = self._scale.to_log(level)
        staircase.update(correct)
        return staircase

    def update(self, correct: bool) -> None:
        self._trials += 1
        if correct:
            self._right_in_a_row += 1
            if self._right_in_a_row == 3 or not self._reversals:
                self._move(-1)
        # A slip on the very first trial should not cost the patient a slow descent.
        elif self._trials > 1:
            self._move(+1)

    def _move(self, heading: int) -> None:
        self._reversals += heading != self._heading
        self._heading, self._right_in_a_row = heading, 0
        step = self._steps[min(self._reversals, len(self._steps) - 1)]
        position = self._position + heading * step
        self._position = min(max(position, self._scale.bottom), self._scale.top)
