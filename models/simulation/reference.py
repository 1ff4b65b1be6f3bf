"""Builds the reference model from a simulated cohort that holds the published pattern alone.

Vaina et al. 2010: frontal and occipito-temporal patients were unimpaired on every task, and both
parietal groups impaired, occipito-parietal most. Vaina et al. 2001: occipito-parietal lesions
impair the contralesional field, anterior parietal lesions both. The sizes are assumed, and are
the same for every task.
"""

import datetime
from collections.abc import Mapping

import numpy as np

from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, Readings
from models.lesion.discriminant import fit_discriminant
from models.lesion.model import LesionModel
from models.ordering.error_rates import recommended_length
from models.ordering.estimator import ForwardOrdering
from models.simulation.patients import Population

# Thresholds as multiples of normal: (contralesional, ipsilesional).
_UNIMPAIRED = "unimpaired"
_FACTORS = {_UNIMPAIRED: (1, 1), "occipito-parietal": (3, 1.25), "dorsal-parietal": (2, 2)}
_GROUPS = {
    "occipito-temporal": _UNIMPAIRED,
    "occipito-parietal": "occipito-parietal",
    "dorsal-parietal": "dorsal-parietal",
    "frontal": _UNIMPAIRED,
}
_PUBLISHED_FIRST = ("discontinuity_contra", "direction_contra")
# The normal levels are assumed, and may be off together or task by task.
_DOUBT_ALL_LOG10, _DOUBT_EACH_LOG10 = 0.14, 0.11
_PATIENTS_PER_GROUP = 500
_SEED = 2011
_DATE = datetime.date(2027, 1, 2)


def reference_population(normal: Mapping[str, float]) -> Population:
    """`normal` is each test's assumed log10 threshold."""
    deficits = {
        group: np.tile(np.log10(_FACTORS[pattern]), len(normal) // 2)
        for group, pattern in _GROUPS.items()
    }
    return Population(tests=list(normal), normal=np.array(list(normal.values())), deficits=deficits)


def build_reference_model(
    normal: Mapping[str, float], stimulus: Mapping[str, float]
) -> LesionModel:
    rng = np.random.default_rng(_SEED)
    population, tests = reference_population(normal), list(normal)
    groups = [group for group in _GROUPS for _ in range(_PATIENTS_PER_GROUP)]
    measured = np.array([population.thresholds(rng, group) for group in groups])
    measured += rng.normal(0, _DOUBT_ALL_LOG10, (len(groups), 1))
    measured += rng.normal(0, _DOUBT_EACH_LOG10, (len(groups), len(tests) // 2)).repeat(2, axis=1)
    measured += rng.normal(0, FULL_STAIRCASE_SD_LOG10, measured.shape)

    # The two unimpaired groups are fitted as one, so that chance cannot set them apart.
    patterns = list(_FACTORS)
    labels = np.array([patterns.index(_GROUPS[group]) for group in groups])
    errors = np.full_like(measured, FULL_STAIRCASE_SD_LOG10)
    readings = Readings(measured, errors, np.zeros_like(measured))
    fitted = fit_discriminant(readings, labels, np.ones(len(labels)), len(patterns))
    ordering = ForwardOrdering(pinned=[tests.index(test) for test in _PUBLISHED_FIRST])
    order = ordering.fit(measured, labels).order_.tolist()
    means = fitted.means[[patterns.index(pattern) for pattern in _GROUPS.values()]]
    return LesionModel(
        basis="simulated",
        date=_DATE,
        group_counts=dict.fromkeys(_GROUPS, _PATIENTS_PER_GROUP),
        no_deficit_groups=[group for group, pattern in _GROUPS.items() if pattern == _UNIMPAIRED],
        order=[tests[test] for test in order],
        recommended_length=recommended_length(ordering.error_.tolist(), len(groups)),
        validation=None,
        stimulus=dict(stimulus),
        means=means[:, order].round(4).tolist(),
        covariance=fitted.covariance[np.ix_(order, order)].round(5).tolist(),
    )
