"""How sure of the lesion group a model could expect to become, if every test were run in full."""

from dataclasses import replace

import numpy as np

from models.lesion.belief import Belief
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10
from models.lesion.model import LesionModel

_DRAWS = 400


def reachable_confidence(model: LesionModel, belief: Belief) -> float:
    """The leading finding's probability, averaged over the results that `belief` expects.

    The results are drawn from one seed, so that the same answers always end a session alike.
    """
    tests = belief.mean.shape[-1]
    roots = np.linalg.cholesky(belief.covariance + FULL_STAIRCASE_SD_LOG10**2 * np.eye(tests))
    shares = np.cumsum(model.pattern_probabilities(belief))
    drawn = np.searchsorted(shares, (np.arange(_DRAWS) + 0.5) / _DRAWS)
    noise = np.random.default_rng(0).standard_normal((_DRAWS, tests, 1))
    results = belief.mean[drawn] + (roots[drawn] @ noise)[..., 0]

    # Each pattern's normal density of each drawn result.
    residuals = (results - belief.mean[:, None]) @ np.linalg.inv(roots).mT
    log_scales = np.log(np.linalg.diagonal(roots)).sum(axis=-1)
    log_evidence = belief.log_evidence - log_scales - 0.5 * np.square(residuals).sum(axis=-1).T
    after = model.probabilities(replace(belief, log_evidence=log_evidence))
    return float(model.by_finding(after.T).max(axis=0).mean())
