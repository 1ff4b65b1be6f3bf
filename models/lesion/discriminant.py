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
# A starting guess that weighs as much as this many patients, to keep tiny cohorts sane.
_GUESS_PATIENTS = 3
_GUESS_SD_LOG10 = 0.15
_GUESS_GROUPS = 0.25
_LEVEL_SD_LOG10 = 2.0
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
    within, between = guess, guess
    own_share = patients / (patients + _STRUCTURE_PATIENTS)
    # Each threshold is a normal observation. A bound is approximated by one in each iteration.
    value, precision = readings.value, 1 / readings.sd**2
    level = (value * precision).sum(axis=0) / (precision.sum(axis=0) + 1e-9)

    for _ in range(_ITERATIONS):
        root = np.sqrt(precision)
        scaling = root[:, :, None] * root[:, None, :]
        inverse = scaling * np.linalg.inv(np.eye(tests) + scaling * within)
        means, mean_cov = _group_means(inverse, value - level, membership, between)
        means += level
        own_mean_cov = np.einsum("gigj->gij", mean_cov)

        pull = np.einsum("nij,nj->ni", inverse, value - means[labels])
        missed = (
            pull[:, :, None] * pull[:, None, :] + inverse @ own_mean_cov[labels] @ inverse - inverse
        )
        scatter = within + within @ np.average(missed, axis=0, weights=weights) @ within
        scatter = own_share * scatter + (1 - own_share) * _interchangeable(scatter)
        if readings.side.any():
            value, precision = _stand_ins_for_bounds(
                readings, value, precision, means[labels] + pull @ within, within, inverse
            )
        within = (patients * scatter + _GUESS_PATIENTS * guess) / (patients + _GUESS_PATIENTS)

        centred = means - means.mean(axis=0)
        spread = (
            centred.T @ centred + own_mean_cov.sum(axis=0) - mean_cov.sum(axis=(0, 2)) / group_count
        )
        between = (_interchangeable(spread) + _GUESS_GROUPS * guess) / (
            group_count - 1 + _GUESS_GROUPS
        )

    covariance = within + own_mean_cov.mean(axis=0)
    means = _draw_look_alikes_together(means, mean_cov, between)
    return Discriminant(means, (covariance + covariance.T) / 2)


def _group_means(
    inverse: Array, value: Array, membership: Array, between: Array
) -> tuple[Array, Array]:
    """The posterior mean and covariance of all groups' means, by generalised least squares."""
    groups, tests = len(membership), len(between)
    prior = np.kron(np.eye(groups), between)
    prior += np.tile(_LEVEL_SD_LOG10**2 * np.eye(tests), (groups, groups))
    information = np.linalg.inv(prior).reshape(groups, tests, groups, tests)
    each = np.arange(groups)
    information[each, :, each, :] += np.tensordot(membership, inverse, axes=1)
    mean_cov = np.linalg.inv(information.reshape(prior.shape))
    means = mean_cov @ (membership @ np.einsum("nij,nj->ni", inverse, value)).ravel()
    return means.reshape(groups, tests), mean_cov.reshape(information.shape)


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
    """The normal observation that acts like each bound, given the patient's other tests."""
    variance = np.diag(within) - np.einsum("nij,ij->ni", within @ inverse, within)
    without_variance = 1 / (1 / variance - precision)
    without_mean = without_variance * (mean / variance - precision * value)
    tilted = readings.tilt(without_mean, without_variance)
    new_precision = np.maximum(1 / tilted.variance - 1 / without_variance, 1e-3)
    new_value = tilted.mean + (tilted.mean - without_mean) / (without_variance * new_precision)
    bounded = readings.side != 0
    return np.where(bounded, new_value, value), np.where(bounded, new_precision, precision)


def _interchangeable(matrix: Array) -> Array:
    """The average of a tests x tests matrix over every reordering of the tasks."""
    tasks = len(matrix) // 2
    blocks = matrix.reshape(tasks, 2, tasks, 2)
    same = np.einsum("titj->ij", blocks) / tasks
    across = (blocks.sum(axis=(0, 2)) - tasks * same) / max(tasks * (tasks - 1), 1)
    return np.asarray(np.kron(np.eye(tasks), same - across) + np.tile(across, (tasks, tasks)))
