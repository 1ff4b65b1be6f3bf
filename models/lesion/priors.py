"""Each group's weight before any test, set so that healthy people are seldom given a lesion."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, Readings
from models.lesion.discriminant import Discriminant
from models.lesion.held_out import evidence_by_step
from models.thresholds.psychometric import Array

# A cohort's mix says how many volunteers came, not how many people tested have no deficit.
_NO_DEFICIT_SHARE_RANGE = 0.5, 0.9
# The share of simulated healthy people whose likeliest finding may be a lesion group.
_HEALTHY_MISLED = 0.075
_DRAWS = 1000


def group_priors(
    sizes: Array,
    no_deficit: Sequence[int],
    fitted: Discriminant,
    order: Sequence[int],
    temperature: float,
) -> Array:
    """In proportion to `sizes`, except for the joint share of the groups in `no_deficit`.

    The first of those is the controls. Their share is raised until few healthy people would be
    given a lesion group, after any number of the tests in `order`.
    """
    priors = np.asarray(sizes / sizes.sum())
    unimpaired = np.isin(np.arange(len(sizes)), no_deficit)
    if unimpaired.all() or not unimpaired.any():
        return priors
    healthy = _healthy_people(fitted, no_deficit[0])
    scores = np.log(priors) + evidence_by_step(healthy, fitted, order) / temperature
    # By step and person, the log odds of the likeliest lesion group against no deficit.
    lead = scores[..., ~unimpaired].max(-1) - logsumexp(scores[..., unimpaired], axis=-1)
    needed = np.quantile(lead, 1 - _HEALTHY_MISLED, axis=1).max()
    share = priors[unimpaired].sum()
    odds = share / (1 - share) * np.exp(max(needed, 0))
    wanted = np.clip(odds / (1 + odds), *_NO_DEFICIT_SHARE_RANGE)
    return np.asarray(priors * np.where(unimpaired, wanted / share, (1 - wanted) / (1 - share)))


def _healthy_people(fitted: Discriminant, control: int) -> Readings:
    """Drawn from one seed, so that a cohort always gives the same model."""
    error = FULL_STAIRCASE_SD_LOG10
    covariance = fitted.covariance + error**2 * np.eye(len(fitted.covariance))
    levels = np.random.default_rng(0).multivariate_normal(
        fitted.means[control], covariance, _DRAWS, method="cholesky"
    )
    return Readings(levels, np.full_like(levels, error), np.zeros_like(levels))
