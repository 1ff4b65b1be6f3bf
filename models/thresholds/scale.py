"""A task's range of levels, and the log scale on which all statistics are done."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Scale:
    """Levels from `hardest` to `easiest`, analysed as log10(level - offset)."""

    hardest: float
    easiest: float
    offset: float
    guess_rate: float

    def to_log(self, level: float) -> float:
        return math.log10(level - self.offset)

    def to_level(self, log_level: float) -> float:
        """The level in the task's own unit, kept inside the range."""
        if log_level >= self.top:
            return self.easiest
        if log_level <= self.bottom:
            return self.hardest
        return float(10**log_level + self.offset)

    def shown_level(self, log_level: float) -> float:
        """The level, rounded so that what is logged is exactly what is shown and fitted."""
        return round(self.to_level(log_level), 4)

    @property
    def bottom(self) -> float:
        """The log of the hardest level."""
        return self.to_log(self.hardest)

    @property
    def top(self) -> float:
        """The log of the easiest level."""
        return self.to_log(self.easiest)
