"""Differences between log10 thresholds, with likelihood-ratio intervals.

Everything here is a deviance: -2 ln(likelihood), 0 at its best. That needs no prior, and a test
that only bounds its threshold gives a curve that is flat on one side, and so an open interval.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Generic, Self, TypeVar

import numpy as np

from models.thresholds.psychometric import Array, Fit

Key = TypeVar("Key", bound=Hashable)

_DIFFERENCES = np.linspace(-4, 4, 401)
_DEVIANCE_95 = NormalDist().inv_cdf(0.975) ** 2
# Every interval is this much wider than theory says. Set by simulation (benchmarks/flags.py): a
# test stops when its fit looks precise, and a run of lapses or luck can lead it far astray.
WIDENING = 1.15
# A difference in all tasks together is both the likelier finding and the easier to show.
_OVERALL_SHARE = 0.8
# How much worse than the best a difference must fit before the best is worth naming.
_PEAK_DEVIANCE = 1


@dataclass(frozen=True)
class Support:
    """One test's deviance at each log threshold. It stays level past the ends of `grid`."""

    grid: Array
    deviance: Array

    @classmethod
    def of(cls, fit: Fit, *, beyond_range: bool = False) -> Self:
        """A threshold outside the range counts as a bound at the range's end, and no more."""
        deviance, scale = _deviance(fit.likelihood()), fit.scale
        best = fit.grid[deviance.argmin()]
        if beyond_range or best > scale.top:
            kept, deviance = fit.grid < scale.top, np.minimum.accumulate(deviance)
        else:
            kept = fit.grid > (scale.bottom if best < scale.bottom else -np.inf)
        grid, deviance = fit.grid[kept], deviance[kept] - deviance[kept].min()

        # Far from its peak the likelihood levels off, as every error becomes a lapse. No single
        # task could then ever be flagged. So each side that has a 95% limit is taken as normal.
        offset = grid - grid[deviance.argmin()]
        for side, limit in zip((-1, 1), _limits(offset, deviance), strict=True):
            if limit is not None:
                deviance = np.where(
                    side * offset > 0, _DEVIANCE_95 * (offset / limit) ** 2, deviance
                )
        return cls(grid, deviance)

    def at(self, log_thresholds: Array) -> Array:
        return np.asarray(np.interp(log_thresholds, self.grid, self.deviance))


@dataclass(frozen=True)
class Contrast:
    """A difference in log10, with its 95% interval."""

    estimate: float | None  # None if the trials only bound it
    low: float | None  # None if they set no limit
    high: float | None
    sign: int  # 1 or -1 if flagged, which can take more than an interval clear of zero; else 0

    @property
    def borderline(self) -> bool:
        above = self.low is not None and self.low > 0
        return not self.sign and (above or (self.high is not None and self.high < 0))


@dataclass(frozen=True)
class Comparison(Generic[Key]):
    each: dict[Key, Contrast]
    overall: Contrast  # the difference that the pairs have in common


def compare(
    pairs: Mapping[Key, tuple[Support, Support]], *, own_sd: float, shared_sd: float, alpha: float
) -> Comparison[Key]:
    """The first of each pair less the second.

    With no real difference, each pair still differs by `own_sd`, and all together by `shared_sd`.
    `alpha` bounds the chance that any is then flagged. Most goes to the overall one.
    """
    curves = {key: _allowing(_difference(*pair), own_sd) for key, pair in pairs.items()}
    common = _allowing(np.sum(list(curves.values()), axis=0), shared_sd)
    if len(curves) == 1:
        only = _contrast(common, alpha)
        return Comparison(dict.fromkeys(curves, only), only)
    share = alpha * (1 - _OVERALL_SHARE) / len(curves)
    each = {key: _contrast(_allowing(curve, shared_sd), share) for key, curve in curves.items()}
    return Comparison(each, _contrast(common, alpha * _OVERALL_SHARE))


def _difference(first: Support, second: Support) -> Array:
    """For each difference, the best pair of thresholds that lie so far apart."""
    apart = _DIFFERENCES[:, None]
    along_first = (first.deviance + second.at(first.grid - apart)).min(axis=1)
    along_second = (second.deviance + first.at(second.grid + apart)).min(axis=1)
    return np.asarray(np.minimum(along_first, along_second))


def _allowing(deviance: Array, sd: float) -> Array:
    """Averages the likelihood over normal scatter. For a normal one, this adds the variances."""
    scatter = np.exp(-(((_DIFFERENCES[:, None] - _DIFFERENCES) / sd) ** 2) / 2)
    return _deviance(scatter @ np.exp((deviance.min() - deviance) / 2) / scatter.sum(axis=1))


def _deviance(likelihood: Array) -> Array:
    return np.asarray(-2 * np.log(np.maximum(likelihood, np.finfo(float).tiny)))


def _contrast(deviance: Array, alpha: float) -> Contrast:
    deviance = (deviance - deviance.min()) / WIDENING**2
    best = float(_DIFFERENCES[deviance.argmin()])
    flagged = np.interp(0, _DIFFERENCES, deviance) > NormalDist().inv_cdf(alpha / 2) ** 2
    peaked = min(deviance[0], deviance[-1]) > _PEAK_DEVIANCE
    low, high = _limits(_DIFFERENCES, deviance)
    return Contrast(best if peaked else None, low, high, int(np.sign(best)) if flagged else 0)


def _limits(values: Array, deviance: Array) -> tuple[float | None, float | None]:
    """Where the deviance passes its 95% limit for good, on each side that it does."""
    first, last = np.flatnonzero(deviance <= _DEVIANCE_95)[[0, -1]]

    def crossing(inside: int, outside: int) -> float | None:
        if not 0 <= outside < len(values):
            return None
        return float(
            np.interp(_DEVIANCE_95, deviance[[inside, outside]], values[[inside, outside]])
        )

    return crossing(first, first - 1), crossing(last, last + 1)
