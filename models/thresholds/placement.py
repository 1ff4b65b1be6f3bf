"""QUEST+ placement: the level whose answer tells most."""

from functools import cache

import numpy as np

from models.thresholds.psychometric import Array, Fit, correct_table, flat_prior, threshold_grid
from models.thresholds.scale import Scale

_LEVEL_STEP_LOG10 = 0.05
# The share of the prior that stays flat, so that a patient unlike the model is still found.
_FLAT_SHARE = 0.05
# What a screen tells apart, as (chance, rise here, rise in the other field) in log10: healthy,
# threefold in either field, and fourfold in both.
_EXPLANATIONS = ((0.45, 0, 0), (0.22, 0.48, 0), (0.22, 0, 0.48), (0.1, 0.6, 0.6))
_BETWEEN_FIELDS_SD, _LEVEL_SD = 0.14, 0.3
# Once one explanation has won, trials still go where they tell of the threshold.
_THRESHOLD_WEIGHT = 0.05


def most_informative_level(fit: Fit, expected: Array | None = None) -> float:
    """`expected` weighs `fit.grid` by what other tests imply. It steers trials, never estimates."""
    prior = flat_prior(fit.scale)
    if expected is not None:
        prior = _FLAT_SHARE * prior + (1 - _FLAT_SHARE) * expected / expected.sum()
    return _best_level(fit, prior[None], threshold_weight=1)


def most_telling_level(fit: Fit, partner: Fit, log_normal: float) -> float:
    """The level whose answer best tells a healthy person from one with a deficit.

    `partner` is the same task in the other field. The assumed normal level only steers trials.
    """
    own_given_partner, partner_priors = _explanations(fit.scale, log_normal)
    priors = np.einsum("hij,hj->hi", own_given_partner, partner_priors * partner.likelihood())
    return _best_level(fit, priors, threshold_weight=_THRESHOLD_WEIGHT)


def _best_level(fit: Fit, priors: Array, *, threshold_weight: float) -> float:
    """By information about which row of `priors` holds, and about the threshold."""
    levels, chance = _candidates(fit.scale)
    likelihood = fit.likelihood() + 1e-300
    joint = likelihood * priors
    posterior = joint.sum(axis=0) / joint.sum()
    live = slice(*np.flatnonzero(posterior > 1e-5)[[0, -1]] + (0, 1))
    shapes = (fit.joint[:, live] / likelihood[live]).T[:, None, :]
    given_threshold = (shapes @ chance[live])[:, 0, :]
    joint = joint[:, live] / joint[:, live].sum() + 1e-30
    by_row, by_threshold = joint.sum(axis=1), joint.sum(axis=0)
    surprise = _entropy(by_threshold @ given_threshold)
    about_row = surprise - by_row @ _entropy(joint @ given_threshold / by_row[:, None])
    about_threshold = surprise - by_threshold @ _entropy(given_threshold)
    return levels[int((about_row + threshold_weight * about_threshold).argmax())]


@cache
def _explanations(scale: Scale, log_normal: float) -> tuple[Array, Array]:
    """For each of `_EXPLANATIONS`: this threshold given the partner's, and the partner's prior."""
    grid = threshold_grid(scale)
    chance, own, partner = (column[:, None] for column in np.array(_EXPLANATIONS).T)

    def bell(offset: Array, sd: float) -> Array:
        weights = np.exp(-((offset / sd) ** 2) / 2)
        return np.asarray((1 - _FLAT_SHARE) * weights / sd + _FLAT_SHARE)

    apart = grid[:, None] - grid - (own - partner)[..., None]
    return bell(apart, _BETWEEN_FIELDS_SD), chance * bell(grid - log_normal - partner, _LEVEL_SD)


@cache
def _candidates(scale: Scale) -> tuple[list[float], Array]:
    """Levels, and the chance of a right answer for thresholds x curve shapes x levels."""
    positions = np.arange(scale.top, scale.bottom - _LEVEL_STEP_LOG10 / 2, -_LEVEL_STEP_LOG10)
    levels = [scale.shown_level(position) for position in positions.tolist()]
    return levels, np.stack([correct_table(scale, level).T for level in levels], axis=-1)


def _entropy(chance: Array) -> Array:
    return np.asarray(-chance * np.log(chance) - (1 - chance) * np.log1p(-chance))
