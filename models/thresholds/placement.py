"""QUEST+ placement: the level whose answer gives the most information about the threshold."""

from functools import cache

import numpy as np

from models.thresholds.psychometric import Array, Fit, correct_table, flat_prior
from models.thresholds.scale import Scale

_LEVEL_STEP_LOG10 = 0.05
# The share of the prior that stays flat, so that a patient unlike the model is still found.
_FLAT_SHARE = 0.05


def most_informative_level(fit: Fit, expected: Array | None = None) -> float:
    """`expected` is a prior over `fit.grid`. It only places trials, and enters no estimate."""
    prior = flat_prior(fit.scale)
    if expected is not None:
        prior = _FLAT_SHARE * prior + (1 - _FLAT_SHARE) * expected / expected.sum()
    levels, chance = _candidates(fit.scale)
    likelihood = fit.likelihood() + 1e-300
    posterior = likelihood * prior / (likelihood @ prior)
    first, last = np.flatnonzero(posterior > 1e-5)[[0, -1]]
    plausible = slice(first, last + 1)  # other thresholds would only cost time
    shapes = (fit.joint[:, plausible] / likelihood[plausible]).T[:, None, :]
    given_threshold = (shapes @ chance[plausible])[:, 0, :]
    weights = posterior[plausible] / posterior[plausible].sum()
    entropy = answer_entropy(weights @ given_threshold)
    return levels[int((entropy - weights @ answer_entropy(given_threshold)).argmax())]


@cache
def candidate_levels(scale: Scale) -> list[float]:
    """The levels at which a trial may be placed, from the easiest down."""
    positions = np.arange(scale.top, scale.bottom - _LEVEL_STEP_LOG10 / 2, -_LEVEL_STEP_LOG10)
    return [scale.shown_level(position) for position in positions.tolist()]


@cache
def _candidates(scale: Scale) -> tuple[list[float], Array]:
    """Levels, and the chance of a right answer for thresholds x curve shapes x levels."""
    levels = candidate_levels(scale)
    return levels, np.stack([correct_table(scale, level).T for level in levels], axis=-1)


def answer_entropy(chance: Array) -> Array:
    return np.asarray(-chance * np.log(chance) - (1 - chance) * np.log1p(-chance))
