"""The level at which a screen's next trial best tells a deficit on the task from none."""

from typing import NamedTuple

import numpy as np

from models.patient.posterior import Posterior
from models.patient.prior import BOTH
from models.patient.responses import RISES
from models.thresholds.placement import answer_entropy
from models.thresholds.psychometric import Array

# Information about the threshold counts this many times as much as information about a deficit,
# since it improves the placing of every later trial.
_THRESHOLD_WEIGHT = 3


class Placement(NamedTuple):
    level_index: int  # among the levels offered
    information: float  # in nats


def most_informative_levels(posterior: Posterior, task: str, rises: Array) -> dict[int, Placement]:
    """The most informative level in each field of the task that has responses.

    `rises` are the levels that can be shown, measured as `RISES` are. The information is that
    between the answer and three explanations: no deficit, a large one on the left, or on the right.
    """
    prior = posterior.prior
    sizes = np.outer(prior.side_chances, prior.size_chances * prior.large)
    sizes[BOTH] = 0
    weights = posterior.thresholds_if(task, np.r_[1, sizes.ravel()]) + 1e-300
    # A deficit keeps at least half of the weight, so that trials go on looking for an unlikely one.
    deficit_share = max(weights[1:].sum() / weights.sum(), 0.5)
    weights[0] *= (1 - deficit_share) / weights[0].sum()
    weights[1:] *= deficit_share / weights[1:].sum()
    # The explanation that each condition belongs to. Those in both fields have no weight.
    explanations = np.r_[0, 1 + np.arange(3).repeat(len(prior.sizes))].clip(max=2)[:, None, None]
    placements = {}
    for field, responses in enumerate(posterior.pairs[task]):
        if responses is None:
            continue
        cells = explanations * len(RISES) + prior.cells[field]
        joint = np.bincount(cells.ravel(), weights.ravel(), 3 * len(RISES)).reshape(3, -1) + 1e-30
        chances = responses.chance_correct(rises, posterior.omission_rate_chances(field))
        by_explanation, by_threshold = joint.sum(axis=1), joint.sum(axis=0)
        entropy = answer_entropy(by_threshold @ chances)
        given_explanation = answer_entropy(joint @ chances / by_explanation[:, None])
        about_deficit = entropy - by_explanation @ given_explanation
        about_threshold = entropy - by_threshold @ answer_entropy(chances)
        information = about_deficit + _THRESHOLD_WEIGHT * about_threshold
        placements[field] = Placement(int(information.argmax()), float(information.max()))
    return placements
