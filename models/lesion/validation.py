"""A trained model's nested errors, and whether they are better than chance."""

import numpy as np
from scipy.special import bdtrc, ndtr

from models.lesion.discriminant import Labels
from models.lesion.held_out import LabelledReadings
from models.lesion.model import ErrorRate, Validation
from models.ordering.error_rates import error_interval
from models.thresholds.psychometric import Array

_CHANCE_P = 0.05


def nested_errors(
    cohort: LabelledReadings, probabilities: Array, no_deficit: list[int], *, balanced: bool
) -> Validation:
    """`probabilities` is steps x visits x groups, each from a model that never saw the patient.

    It is an error if the likeliest finding does not include the true group.
    """
    finding = np.arange(cohort.group_count)
    finding[no_deficit] = no_deficit[:1]
    truth = finding[cohort.labels]
    predicted = (probabilities @ np.eye(cohort.group_count)[finding]).argmax(-1)
    errors = ((predicted != truth) @ cohort.weights).round(9)
    patients = round(cohort.weights.sum())
    rates = []
    for missed in errors.tolist():
        low, high = error_interval(missed, patients)
        rates.append(ErrorRate(error=missed / patients, low=low, high=high))
    largest_share = round(np.bincount(truth, cohort.weights).max()) / patients
    # Chance is judged with every test, since picking the best length first would flatter noise.
    if balanced or no_deficit:
        # Such priors do not follow the counts, so the commonest finding is no fair baseline.
        p = _p_of_sensitivities(truth, predicted[-1], cohort.weights)
    else:
        p = bdtrc(round(patients - errors[-1]) - 1, patients, largest_share)
    return Validation(
        error_by_length=rates, majority_error=1 - largest_share, beats_chance=bool(p < _CHANCE_P)
    )


def _p_of_sensitivities(truth: Labels, predicted: Labels, weights: Array) -> float:
    """The one-sided p of the findings' summed sensitivities, if predictions were at random."""
    findings = np.unique(truth)[:, None]
    sizes, shares = (truth == findings) @ weights, (predicted == findings) @ weights / weights.sum()
    sensitivities = ((truth == findings) & (predicted == findings)) @ weights / sizes
    spread = np.sqrt(np.sum(shares * (1 - shares) / sizes))
    return float(ndtr(np.sum(shares - sensitivities) / spread)) if spread > 1e-6 else 1.0
