"""Group means and a shared covariance from a small cohort with gaps, bounds and errors.

Fitted by expectation-maximisation, with nothing dropped and nothing filled in. Tests come in
(contra, ipsi) pairs, task by task. Both the covariance and the differences between groups are
shrunk toward the form in which the tasks are interchangeable, which has six numbers, not 78.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from models.lesion.belief import Belief
from models.lesion.cohort import Readings
from models.thresholds.psychometric import Array

Labels = NDArray[np.intp]

_ITERATIONS = 10
# The cohort size at which its own covariance and the interchangeable form weigh the same.
_STRUCTURE_PATIENTS = 100
# A starting guess of the covariance keeps tiny cohorts stable. It weighs as much as this many
# patients in the covariance within groups, and this many groups in that between them.
_GUESS_PATIENTS, _GUESS_GROUPS = 3, 0.25
_GUESS_SD_LOG10 = 0.15
_LEVEL_SD_LOG10 = 2.0  # a wide prior for the level that all groups share on a test
# The prior odds that two given groups do not differ at all, as two published ones do not.
_ALIKE_ODDS = 0.5


@dataclass(frozen=True)
class Discriminant:
    means: Array  # groups x tests
    covariance: Array  # of a new patient about those means, including their uncertainty

    def belief(self) -> Belief:
        return Belief.before_testing(self.means, self.covariance)


def fit_discriminant(
    readings: Readings, labels: Labels, weights: Array, group_count: int
) -> Discriminant:
    """`weights` lets a patient's repeat visits count as one patient."""
    tests = readings.value.shape[1]
    membership = np.eye(group_count)[labels].T * weights
    patients = weights.sum()
    guess = _GUESS_SD_LOG10**2 * (0.7 * np.eye(tests) + 0.3)
    within, between = guess, guess  # the covariances within groups, and of their means
    own_share = patients / (patients + _STRUCTURE_PATIENTS)
    # Each threshold is a normal observation. A bound is approximated by one in each iteration.
    value, precision = readings.value, 1 / readings.sd**2
    level = (value * precision).sum(axis=0) / (precision.sum(axis=0) + 1e-9)

    for _ in range(_ITERATIONS):
        # By visit, the inverse covariance of its observations. It is zero for a test not done.
        root = np.sqrt(precision)
        scaling = root[:, :, None] * root[:, None, :]
        inverse = scaling * np.linalg.inv(np.eye(tests) + scaling * within)
        means, mean_cov = _group_means(inverse, value - level, membership, between)
        means += level
        own_mean_cov = np.einsum("gigj->gij", mean_cov)

        # The expected scatter of the true thresholds about their groups' means.
        residuals = np.matvec(inverse, value - means[labels])  # scaled by the inverse covariance
        excess = residuals.T @ (weights[:, None] * residuals)
        excess += np.tensordot(weights, inverse @ own_mean_cov[labels] @ inverse - inverse, axes=1)
        scatter = within + within @ excess @ within / patients
        scatter = own_share * scatter + (1 - own_share) * _interchangeable(scatter)
        if readings.side.any():
            value, precision = _stand_ins_for_bounds(
                readings, value, precision, means[labels] + residuals @ within, within, inverse
            )
        within = (patients * scatter + _GUESS_PATIENTS * guess) / (patients + _GUESS_PATIENTS)

        # The expected scatter of the groups' means about their average.
        centred = means - means.mean(axis=0)
        uncertainty = own_mean_cov.sum(axis=0) - mean_cov.sum(axis=(0, 2)) / group_count
        spread = _interchangeable(centred.T @ centred + uncertainty)
        between = (spread + _GUESS_GROUPS * guess) / (group_count - 1 + _GUESS_GROUPS)

    covariance = within + own_mean_cov.mean(axis=0)
    means = _draw_look_alikes_together(means, mean_cov, between)
    return Discriminant(means, (covariance + covariance.T) / 2)


def _group_means(
    inverse: Array, value: Array, membership: Array, between: Array
) -> tuple[Array, Array]:
    """The posterior mean and covariance of all groups' means, by generalised least squares.

    The covariance is groups x tests x groups x tests.
    """
    groups, tests = len(membership), len(between)
    # The prior's inverse covariance: the groups share a level, and differ from it by `between`.
    own = np.linalg.inv(between)
    shared = (np.linalg.inv(between + groups * _LEVEL_SD_LOG10**2 * np.eye(tests)) - own) / groups
    blocks = own + np.tensordot(membership, inverse, axes=1)
    mean_cov = np.linalg.inv(_block_matrix(blocks, everywhere=shared))
    means = mean_cov @ (membership @ np.matvec(inverse, value)).ravel()
    return means.reshape(groups, tests), mean_cov.reshape(groups, tests, groups, tests)


def _draw_look_alikes_together(means: Array, mean_cov: Array, between: Array) -> Array:
    """Moves each pair of groups toward equality, by the probability that they are equal.

    Otherwise the chance difference between two look-alike groups passes for a real one.
    """
    alike = np.eye(len(means))
    for g, h in combinations(range(len(means)), 2):
        gap = means[g] - means[h]
        spread = mean_cov[g, :, g] + mean_cov[h, :, h] - mean_cov[g, :, h] - mean_cov[h, :, g]
        # The Bayes factor is the density of "no gap" after the data, over that before.
        narrowing = np.linalg.slogdet(2 * between)[1] - np.linalg.slogdet(spread)[1]
        log_odds = np.log(_ALIKE_ODDS) + (narrowing - gap @ np.linalg.solve(spread, gap)) / 2
        alike[g, h] = alike[h, g] = expit(log_odds)
    mean_precision = 1 / np.einsum("gigi->g", mean_cov)
    weights = alike * mean_precision
    return np.asarray(weights @ means / weights.sum(axis=1, keepdims=True))


def _stand_ins_for_bounds(
    readings: Readings, value: Array, precision: Array, mean: Array, within: Array, inverse: Array
) -> tuple[Array, Array]:
    """The normal observation that acts like each bound, given the patient's other tests.

    This is one step of expectation propagation.
    """
    variance = np.diag(within) - np.tensordot(inverse, within[:, None] * within, axes=2)
    # The belief about each threshold without its present stand-in.
    cavity_variance = 1 / (1 / variance - precision)
    cavity_mean = cavity_variance * (mean / variance - precision * value)
    tilted = readings.tilt(cavity_mean, cavity_variance)
    new_precision = np.maximum(1 / tilted.variance - 1 / cavity_variance, 1e-3)
    new_value = tilted.mean + (tilted.mean - cavity_mean) / (cavity_variance * new_precision)
    bounded = readings.side != 0
    return np.where(bounded, new_value, value), np.where(bounded, new_precision, precision)


def _interchangeable(matrix: Array) -> Array:
    """The average of a tests x tests matrix over every reordering of the tasks."""
    tasks = len(matrix) // 2
    blocks = matrix.reshape(tasks, 2, tasks, 2)
    same = np.einsum("titj->ij", blocks) / tasks
    across = (blocks.sum(axis=(0, 2)) - tasks * same) / max(tasks * (tasks - 1), 1)
    return _block_matrix(np.array([same - across] * tasks), everywhere=across)


def _block_matrix(diagonal: Array, *, everywhere: Array) -> Array:
    """The matrix with these blocks on its diagonal, and `everywhere` added to every block."""
    count, size, _ = diagonal.shape
    blocks = np.eye(count)[:, None, :, None] * diagonal[:, :, None] + everywhere[:, None]
    return np.asarray(blocks.reshape(count * size, count * size))
