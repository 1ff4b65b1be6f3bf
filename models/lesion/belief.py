"""A linear discriminant that takes its tests one at a time, each with its own uncertainty.

For each group, the patient's true log thresholds are jointly normal. A test's evidence need not
be: a beyond-range test only bounds its threshold. After each test the belief is replaced by the
normal one with the same mean and variance (assumed-density filtering), which is exact for normal
evidence and so equals LDA on the tests done.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import softmax

from models.thresholds.psychometric import Array, Fit


class Tilted(NamedTuple):
    """A normal belief times a test's likelihood: its log integral, its mean and its variance."""

    log_evidence: Array
    mean: Array
    variance: Array


class Evidence(Protocol):
    """What one test tells about its threshold. `tilt` applies that to a normal belief."""

    def tilt(self, mean: Array, variance: Array) -> Tilted: ...


def log_normal_density(z: Array) -> Array:
    return np.asarray(-0.5 * (z * z + np.log(2 * np.pi)))


def normal_on_grid(grid: Array, mean: Array, variance: Array) -> Array:
    """Weights that sum to one along a new last axis."""
    return np.asarray(softmax(-0.5 * (grid - mean[..., None]) ** 2 / variance[..., None], axis=-1))


@dataclass(frozen=True)
class Curve:
    """Evidence as the likelihood of a test's own trials, over a grid of log thresholds."""

    grid: Array
    likelihood: Array

    @classmethod
    def from_fit(cls, fit: Fit) -> Curve:
        return cls(fit.grid, fit.likelihood())

    def tilt(self, mean: Array, variance: Array) -> Tilted:
        weights = normal_on_grid(self.grid, mean, variance) * (self.likelihood + 1e-200)
        evidence = weights.sum(axis=-1)
        new_mean = (weights * self.grid).sum(axis=-1) / evidence
        spread = (weights * (self.grid - new_mean[..., None]) ** 2).sum(axis=-1) / evidence
        return Tilted(np.log(evidence), new_mean, np.maximum(spread, 1e-5))


@dataclass(frozen=True)
class Belief:
    """The arrays are by group, or by visit and group. `mean` and `covariance` add the tests."""

    mean: Array
    covariance: Array
    log_evidence: Array
    # The squared Mahalanobis distance, from each group, of the tests seen so far.
    distance: Array

    @classmethod
    def before_testing(cls, means: Array, covariance: Array) -> Belief:
        """`covariance` is one for all groups, or one for each."""
        groups, tests = means.shape
        zeros = np.zeros(groups)
        return cls(means, np.broadcast_to(covariance, (groups, tests, tests)), zeros, zeros)

    def marginal(self, test: int) -> tuple[Array, Array]:
        return self.mean[..., test], self.covariance[..., test, test]

    def observe(self, test: int, evidence: Evidence) -> Belief:
        mean, variance = self.marginal(test)
        tilted = evidence.tilt(mean, variance)
        shift, narrowing = tilted.mean - mean, variance - tilted.variance
        gain = self.covariance[..., test] / variance[..., None]
        outer = gain[..., :, None] * gain[..., None, :]
        return Belief(
            mean=self.mean + gain * shift[..., None],
            covariance=self.covariance - outer * narrowing[..., None, None],
            log_evidence=self.log_evidence + tilted.log_evidence,
            # The floor keeps a test that tells next to nothing from dividing zero by zero.
            distance=self.distance + shift**2 / np.maximum(narrowing, variance / 4),
        )
