"""How much a block of trials is expected to tell about the lesion group."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import entr, ndtr

from models.lesion.belief import Belief
from models.lesion.model import LesionModel
from models.thresholds.psychometric import Array, weibull_correct
from models.thresholds.scale import Scale

# Trials tell less than they would at the best level, since that level is not known in advance.
_PLACEMENT_EFFICIENCY = 0.7
_TYPICAL_SLOPE, _TYPICAL_LAPSE = 2.0, 0.04
_READING_STEP_LOG10 = 0.1


def bits_about_group(
    model: LesionModel, belief: Belief, tests: Sequence[int], scale: Scale, trials_each: int
) -> float:
    """The mutual information between the finding and one noisy reading of each of these tests.

    Readings past the easiest level cannot be told apart.
    `tests` is one task's column in one field, or its columns in both.
    """
    noise = _variance_of_one_trial(scale.guess_rate) / trials_each
    edges = np.arange(scale.top + 0.1, scale.bottom, -_READING_STEP_LOG10)[::-1]
    mean, variance = belief.marginal(tests[0])
    variance = variance + noise
    readings = _chances(edges, mean, variance)
    if len(tests) > 1:
        # The second reading, given the first: the two share the patient's state.
        covariance = belief.covariance[:, tests[0], tests[1]]
        second_mean, second_variance = belief.marginal(tests[1])
        first = np.append(edges, edges[-1] + _READING_STEP_LOG10) - _READING_STEP_LOG10 / 2
        shift = (covariance / variance)[:, None] * (first - mean[:, None])
        remaining = second_variance + noise - covariance**2 / variance
        given = _chances(edges, second_mean[:, None] + shift, remaining[:, None])
        readings = (readings[..., None] * given).reshape(len(mean), -1)
    joint = model.by_finding(model.joint_probabilities(belief) @ readings)
    return _bits(joint.sum(axis=0)) + _bits(joint.sum(axis=1)) - _bits(joint)


def _chances(edges: Array, mean: Array, variance: Array) -> Array:
    """The chances that a normal reading is below the first edge, between each two, or above."""
    below = ndtr((edges - mean[..., None]) / np.sqrt(variance)[..., None])
    return np.asarray(np.diff(below, prepend=0, append=1))


def _bits(chances: Array) -> float:
    return float(entr(chances).sum() / np.log(2))


@cache
def _variance_of_one_trial(guess_rate: float) -> float:
    """The inverse of the Fisher information about the log threshold, at the best level."""
    above = np.linspace(-0.5, 0.5, 101)
    chance = weibull_correct(above, _TYPICAL_SLOPE, _TYPICAL_LAPSE, guess_rate)
    information = np.gradient(chance, above) ** 2 / (chance * (1 - chance))
    return float(1 / (_PLACEMENT_EFFICIENCY * information.max()))
