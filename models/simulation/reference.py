"""Populations that fit the published pattern of deficits, on which to try the reference model.

Vaina et al. 2001 and 2010 give the pattern but no sizes, so each population draws its own. None of
these figures is read from the model, or the model could not fail the check.
"""

import math
from collections.abc import Mapping

import numpy as np

from models.simulation.patients import Population
from models.thresholds.psychometric import Array

_DEFICITS_LOG10 = math.log10(1.5), math.log10(5)
_MOST_SPILL = 0.35  # of an occipito-parietal deficit into the other field, on the log scale
_MOST_SPARED = 0.4  # the share of parietal patients who have no deficit
_MOST_TEMPORAL = 0.4  # the share of occipito-temporal patients who have a selective one
# How far the normal levels lie from those given: all together, and further on each task.
_LEVEL_SD, _TASK_LEVEL_SD = 0.15, 0.1


def reference_population(normal: Mapping[str, float]) -> Population:
    """A fixed population whose deficits affect every task. `normal` is in log10, by test."""
    tasks = len(normal) // 2
    return Population(
        tests=list(normal),
        normal=np.array(list(normal.values())),
        deficits={
            "occipito-temporal": np.zeros(len(normal)),
            "occipito-parietal": np.tile(np.log10([3, 1.25]), tasks),
            "dorsal-parietal": np.tile(np.log10([2, 2]), tasks),
            "frontal": np.zeros(len(normal)),
        },
    )


def published_world(rng: np.random.Generator, normal: Mapping[str, float]) -> Population:
    """A population drawn at random from those that fit the published pattern."""
    tasks = len(normal) // 2

    def by_test(contra: float, ipsi: float) -> Array:
        return np.outer(rng.uniform(0.8, 1.2, tasks), (contra, ipsi)).ravel()

    def extents(impaired_share: float, counts: tuple[int, ...]) -> dict[int, float]:
        shares = impaired_share * rng.dirichlet(np.ones(len(counts)))
        return {0: 1 - impaired_share} | dict(zip(counts, shares.tolist(), strict=True))

    dorsal, occipital = np.sort(rng.uniform(*_DEFICITS_LOG10, 2))
    offsets = rng.normal(0, _LEVEL_SD) + rng.normal(0, _TASK_LEVEL_SD, tasks).repeat(2)
    parietal = extents(1 - rng.uniform(0, _MOST_SPARED), (1, 3, tasks))
    return Population(
        tests=list(normal),
        normal=np.array(list(normal.values())) + offsets,
        deficits={
            "occipito-temporal": by_test(rng.uniform(*_DEFICITS_LOG10), 0),
            "occipito-parietal": by_test(occipital, occipital * rng.uniform(0, _MOST_SPILL)),
            "dorsal-parietal": by_test(dorsal, dorsal),
            "frontal": by_test(0, 0),
        },
        extents={
            "occipito-temporal": extents(rng.uniform(0, _MOST_TEMPORAL), (1, 3)),
            "occipito-parietal": parietal,
            "dorsal-parietal": parietal,
        },
    )
