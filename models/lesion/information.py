"""How much a block of trials is expected to tell about the lesion group."""

from functools import cache

import numpy as np
from scipy.special import entr, ndtr

from models.lesion.belief import Belief
from models.lesion.model import LesionModel
from models.thresholds.psychometric import Array, threshold_grid, weibull_correct
from models.thresholds.scale import Scale

# Trials are never all at the best level, since that level is what they are looking for.
_PLACEMENT_EFFICIENCY = 0.7
_TYPICAL_SLOPE, _TYPICAL_LAPSE = 2.0, 0.04


def bits_about_group(
    model: LesionModel, belief: Belief, test: int, scale: Scale, trials: int
) -> float:
    """Takes the block as one noisy reading of the threshold, blind past the easiest level."""
    mean, variance = belief.marginal(test)
    spread = np.sqrt(variance + _variance_of_one_trial(scale.guess_rate) / trials)
    grid = threshold_grid(scale)
    below = ndtr((grid[grid < scale.top + 0.1][::2] - mean[:, None]) / spread[:, None])
    readings = np.diff(below, prepend=0, append=1, axis=1)
    joint = model.pooled(model.probabilities(belief)[:, None] * readings)
    return _bits(joint.sum(axis=0)) + _bits(joint.sum(axis=1)) - _bits(joint)


def _bits(chances: Array) -> float:
    return float(entr(chances).sum() / np.log(2))


@cache
def _variance_of_one_trial(guess_rate: float) -> float:
    """The inverse of the Fisher information about the log threshold, at the best level."""
    above = np.linspace(-0.5, 0.5, 101)
    chance = weibull_correct(above, _TYPICAL_SLOPE, _TYPICAL_LAPSE, guess_rate)
    information = np.gradient(chance, above) ** 2 / (chance * (1 - chance))
    return float(1 / (_PLACEMENT_EFFICIENCY * information.max()))
