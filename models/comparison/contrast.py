"""Differences between log10 thresholds, as likelihood curves over `DIFFERENCES`.

A test that only bounds its threshold gives a curve that is flat on one side, and so an open
interval. Nothing is taken to be normal but the scatter that is allowed for.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from models.thresholds.psychometric import GRID_STEP, Array, Fit, flat_prior

_REACH = 100  # steps of the grid on each side of no difference
DIFFERENCES = GRID_STEP * np.arange(-_REACH, _REACH + 1)
Z_95 = 1.96
# How much worse than the best a difference must fit before the best is worth naming.
_PEAK_Z = 1


def difference(first: Fit, second: Fit) -> Array:
    """The likelihood of each difference: the first test's log threshold less the second's.

    The better of the two thresholds may lie anywhere in the range, so no normal level enters.
    """
    prior, likelihoods = flat_prior(first.scale), (first.likelihood(), second.likelihood())
    first_worse, second_worse = (
        np.correlate(np.append(worse, np.full(_REACH, worse[-1])), better * prior)
        for worse, better in (likelihoods, likelihoods[::-1])
    )
    return np.append(second_worse[:0:-1], first_worse)


def rise_above(fit: Fit, log_level: float) -> Array:
    """The likelihood of each amount by which a test's log threshold exceeds `log_level`."""
    return np.asarray(np.interp(DIFFERENCES + log_level, fit.grid, fit.likelihood()))


def allowing(likelihood: Array, sd: float) -> Array:
    """Averages over normal scatter. For a normal likelihood, this adds the variances."""
    blurred = _scatter(sd) @ likelihood
    return np.asarray(blurred / blurred.max() + 1e-30)


@cache
def _scatter(sd: float) -> Array:
    weights = np.exp(-(((DIFFERENCES[:, None] - DIFFERENCES) / sd) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def in_common(likelihoods: list[Array], *, own_sd: float, shared_sd: float) -> Array:
    """The difference that all share. Each scatters by `own_sd`, and all together by `shared_sd`."""
    return allowing(np.prod([allowing(each, own_sd) for each in likelihoods], axis=0), shared_sd)


def z_scores(likelihood: Array) -> Array:
    """By how many standard errors the best difference lies above each one (the signed root)."""
    best = likelihood.argmax()
    deviance = -2 * np.log(likelihood / likelihood[best])
    return np.asarray(np.sign(DIFFERENCES[best] - DIFFERENCES) * np.sqrt(deviance))


@dataclass(frozen=True)
class Contrast:
    """A difference in log10, with its 95% interval."""

    estimate: float | None  # None if the trials only bound it
    low: float | None  # None if they set no limit
    high: float | None
    z: float  # standard errors above no difference
    sign: int  # 1 or -1 if flagged, which can take more than an interval clear of zero; else 0

    @classmethod
    def of(cls, likelihood: Array, *, flag_above_z: float, flag_below_z: float) -> Self:
        scores = z_scores(likelihood)
        z = float(scores[_REACH])
        peaked = min(scores[0], -scores[-1]) > _PEAK_Z
        first, last = np.flatnonzero(np.abs(scores) <= Z_95)[[0, -1]].tolist()
        return cls(
            estimate=float(DIFFERENCES[likelihood.argmax()]) if peaked else None,
            low=_crossing(scores, first, first - 1),
            high=_crossing(scores, last, last + 1),
            z=z,
            sign=(z >= flag_above_z) - (z <= -flag_below_z),
        )

    @property
    def borderline(self) -> bool:
        return not self.sign and abs(self.z) > Z_95

    def __neg__(self) -> "Contrast":
        estimate, low, high = (
            None if end is None else -end for end in (self.estimate, self.high, self.low)
        )
        return Contrast(estimate, low, high, -self.z, -self.sign)


def _crossing(scores: Array, inside: int, outside: int) -> float | None:
    if not 0 <= outside < len(scores):
        return None
    near, far = abs(scores[inside]), abs(scores[outside])
    step = DIFFERENCES[outside] - DIFFERENCES[inside]
    return float(DIFFERENCES[inside] + step * (Z_95 - near) / (far - near))


@dataclass(frozen=True)
class Comparison:
    each: Mapping[str, Contrast]  # by task
    overall: Contrast  # the difference that the tasks have in common

    @property
    def flagged(self) -> bool:
        return any(each.sign for each in (self.overall, *self.each.values()))
