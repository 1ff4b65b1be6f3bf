"""Patients' thresholds as tables hold them, and as the lesion model weighs them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import log_ndtr

from models.lesion.belief import Tilted, log_normal_density
from models.thresholds.psychometric import Array
from models.thresholds.scale import Scale

# The error assumed for a threshold without an interval: that of a staircase's mean reversal.
# One marked `partial` is given twice that, as if it had a quarter of the trials.
FULL_STAIRCASE_SD_LOG10 = 0.13
# The share of a newcomer's learning that is still to come, on average, during a full battery.
# It stands in where only thresholds are known, and not the trials behind them.
USUAL_LEARNING_LEFT = 0.2
_MIN_SD_LOG10 = 0.03
# The error of a bound, such as "worse than the easiest level".
_BOUND_SD_LOG10 = 0.12


@dataclass(frozen=True)
class Measurement:
    """One scored test, in the task's own unit. With no interval it counts as a full staircase."""

    threshold: float | None  # None when beyond the range
    low: float | None = None
    high: float | None = None  # None beside a `low` means that the interval passes the range
    status: Literal["complete", "partial", "beyond_range"] = "complete"

    def log_level(self, scale: Scale) -> float:
        """As one number, for methods that take no bounds: a bound counts as the level itself."""
        return scale.to_log(self.threshold or self.low or scale.easiest)


@dataclass(frozen=True)
class CohortVisit:
    """One row of a cohort. Tests not done, or not scored, are absent from `measurements`."""

    patient: str
    group: str
    measurements: Mapping[str, Measurement]
    age: float | None = None


@dataclass(frozen=True)
class Readings:
    """Log thresholds for visits x tests.

    A cell is a value with its error (`side` 0), or a soft bound that the threshold lies above
    (`side` 1) or below (-1). A test not done has an infinite error.
    """

    value: Array
    sd: Array
    side: Array

    @classmethod
    def from_measurements(
        cls, rows: Sequence[Mapping[str, Measurement]], scales: Mapping[str, Scale]
    ) -> Readings:
        cells = [[_reading(row.get(test), scale) for test, scale in scales.items()] for row in rows]
        return cls(
            *np.array(cells, dtype=float).reshape(len(rows), len(scales), 3).transpose(2, 0, 1)
        )

    @property
    def done(self) -> np.typing.NDArray[np.bool_]:
        return np.isfinite(self.sd)

    def rows(self, chosen: np.typing.NDArray[np.intp]) -> Readings:
        return Readings(self.value[chosen], self.sd[chosen], self.side[chosen])

    def test(self, column: int) -> Readings:
        """One test's cells as visits x 1, which broadcasts against visits x groups."""
        return Readings(*(part[:, column, None] for part in (self.value, self.sd, self.side)))

    def tilt(self, mean: Array, variance: Array) -> Tilted:
        """Updates a normal belief about each cell's threshold. A test not done changes nothing."""
        done = self.done
        total = variance + np.where(done, self.sd, 1) ** 2
        spread = np.sqrt(total)
        z = (self.value - mean) / spread
        log_evidence = log_normal_density(z) - np.log(spread)
        pull, narrowing = z, np.ones_like(z)
        if self.side.any():
            bounded = self.side != 0
            inside = -self.side * z
            log_inside = log_ndtr(inside)
            hazard = np.exp(log_normal_density(inside) - log_inside)
            log_evidence = np.where(bounded, log_inside, log_evidence)
            pull = np.where(bounded, self.side * hazard, pull)
            narrowing = np.where(bounded, hazard * (inside + hazard), narrowing)
        return Tilted(
            log_evidence=done * log_evidence,
            mean=mean + done * pull * variance / spread,
            variance=variance - done * narrowing * variance**2 / total,
        )


def _reading(measurement: Measurement | None, scale: Scale) -> tuple[float, float, float]:
    """One cell's `value`, `sd` and `side`."""
    if measurement is None:
        return 0, np.inf, 0
    low, high = measurement.low, measurement.high
    unfinished = measurement.status == "partial"
    if measurement.status == "beyond_range":
        return scale.top, _BOUND_SD_LOG10, 1
    if measurement.threshold is None or (unfinished and low is not None and high is None):
        return scale.to_log(low or scale.easiest), _BOUND_SD_LOG10, 1
    open_below = low is not None and low <= scale.hardest
    if unfinished and open_below and high is not None:
        return scale.to_log(high), _BOUND_SD_LOG10, -1
    value = scale.to_log(measurement.threshold)
    ends = [end for end in (None if open_below else low, high) if end is not None]
    if not ends:
        return value, FULL_STAIRCASE_SD_LOG10 * (2 if unfinished else 1), 0
    half_width = sum(abs(scale.to_log(end) - value) for end in ends) / len(ends)
    return value, max(half_width / 1.96, _MIN_SD_LOG10), 0
