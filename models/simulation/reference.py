"""Builds the reference model from worlds that all fit the published pattern.

Vaina et al. 2010: frontal and occipito-temporal patients were unimpaired on every task, and both
parietal groups impaired, occipito-parietal most. Vaina et al. 2001: occipito-parietal lesions
impair the contralesional field, anterior parietal lesions both. No sizes are published for this
battery, so the model carries the doubt about them.
"""

import datetime
import math
from collections.abc import Mapping

import numpy as np

from models.lesion.model import LesionModel, Pattern
from models.patient.assumptions import shipped_figures
from models.simulation.patients import Population
from models.thresholds.psychometric import Array

_ASSUMED = shipped_figures()
_GROUPS = ("occipito-temporal", "occipito-parietal", "dorsal-parietal", "frontal")
_UNIMPAIRED = ("occipito-temporal", "frontal")
_DEFICITS_LOG10 = math.log10(1.5), math.log10(5)
_MOST_SPARED = 0.4  # the share of parietal patients who have no deficit, at most
_MOST_SPILL = 0.35  # of an occipito-parietal deficit into the other field, on the log scale
# The (contralesional, ipsilesional) log deficits that stand for all the others.
_PATTERNS = np.array(
    [
        (0, 0),
        *((size, size * _MOST_SPILL / 2) for size in (0.15, 0.28, 0.42, 0.56, 0.72, 0.95)),
        *((size, size) for size in (0.15, 0.28, 0.42, 0.6)),
    ]
)
# What is left of the wandering state once it is averaged over a task, and over a session. With
# blocked fields a task's two tests do not share it.
_STATE_TASK_SD, _STATE_SESSION_SD, _STATE_BLOCKED_SD = 0.15, 0.07, 0.13
# A deficit's difference between tasks, and its distance from the nearest pattern.
_UNEVEN_SD, _BETWEEN_PATTERNS_SD = 0.05, 0.03
# The paper's first two tests, then their partners. The tasks are interchangeable in this model, so
# the rest of the sequence means little.
_ORDER = """discontinuity_contra direction_contra direction_ipsi discontinuity_ipsi coherence_contra
coherence_ipsi form_contra form_ipsi radial_ipsi radial_contra speed_contra speed_ipsi""".split()  # noqa: SIM905
_RECOMMENDED_LENGTH = 10
_WORLDS = 4000
_SEED = 2011
_DATE = datetime.date(2027, 1, 2)


def reference_population(normal: Mapping[str, float]) -> Population:
    """One middling world, with the normal levels as assumed. `normal` is in log10, by test."""
    return _population(normal, np.log10([3, 1.25]), np.log10([2, 2]))


def published_world(rng: np.random.Generator, normal: Mapping[str, float]) -> Population:
    """A world drawn at random from those that fit the published pattern."""
    tasks = len(normal) // 2
    dorsal, occipital = np.sort(rng.uniform(*_DEFICITS_LOG10, 2))
    offsets = rng.normal(0, _ASSUMED["level_error_sd"]) + rng.normal(
        0, _ASSUMED["task_level_error_sd"], tasks
    ).repeat(2)
    return _population(
        dict(zip(normal, (np.array(list(normal.values())) + offsets).tolist(), strict=True)),
        np.outer(
            rng.uniform(0.8, 1.2, tasks), (occipital, occipital * rng.uniform(0, _MOST_SPILL))
        ),
        np.outer(rng.uniform(0.8, 1.2, tasks), (dorsal, dorsal)),
        spared_share=rng.uniform(0, _MOST_SPARED),
    )


def _population(
    normal: Mapping[str, float], occipital: Array, dorsal: Array, spared_share: float = 0
) -> Population:
    impaired = {"occipito-parietal": occipital, "dorsal-parietal": dorsal}
    return Population(
        tests=list(normal),
        normal=np.array(list(normal.values())),
        deficits={
            group: np.broadcast_to(impaired.get(group, 0.0), (len(normal) // 2, 2)).ravel()
            for group in _GROUPS
        },
        spared_share=spared_share,
    )


def build_reference_model(
    normal: Mapping[str, float], stimulus: Mapping[str, float]
) -> LesionModel:
    rng, tasks = np.random.default_rng(_SEED), len(normal) // 2
    counts = np.zeros((len(_GROUPS), len(_PATTERNS)))
    for _ in range(_WORLDS):
        world = published_world(rng, normal)
        for row, group in enumerate(_GROUPS):
            deficit = world.deficit(rng, group).reshape(tasks, 2).mean(axis=0)
            counts[row, np.square(_PATTERNS - deficit).sum(axis=1).argmin()] += 1
    order = [list(normal).index(test) for test in _ORDER]
    means = (np.array(list(normal.values())) + np.tile(_PATTERNS, tasks))[:, order]
    shares = counts / _WORLDS
    return LesionModel(
        basis="simulated",
        date=_DATE,
        group_counts=dict.fromkeys(_GROUPS, _WORLDS),
        no_deficit_groups=list(_UNIMPAIRED),
        order=_ORDER,
        recommended_length=_RECOMMENDED_LENGTH,
        validation=None,
        stimulus=dict(stimulus),
        means=(shares @ means).round(4).tolist(),
        patterns=[
            Pattern(means=mean.round(4).tolist(), shares=share.tolist())
            for mean, share in zip(means, shares.T, strict=True)
        ],
        covariance=_covariance(tasks)[np.ix_(order, order)].round(5).tolist(),
        blocked_sd_log10=_STATE_BLOCKED_SD,
    )


def _covariance(tasks: int) -> Array:
    """Of one patient's thresholds about their pattern, as a sum of what each two tests share."""

    def shared(by_task: Array, by_field: Array, *sds: float) -> Array:
        return np.asarray(np.kron(by_task, by_field) * math.hypot(*sds) ** 2)

    every, same = np.ones((tasks, tasks)), np.eye(tasks)
    both, one = np.ones((2, 2)), np.eye(2)
    return (
        shared(every, both, _ASSUMED["level_error_sd"], _ASSUMED["person_sd"], _STATE_SESSION_SD)
        + shared(
            same, both, _ASSUMED["task_level_error_sd"], _ASSUMED["person_task_sd"], _STATE_TASK_SD
        )
        + shared(every, one, _ASSUMED["asymmetry_sd"] / math.sqrt(2), _BETWEEN_PATTERNS_SD)
        + shared(same, one, _ASSUMED["task_asymmetry_sd"] / math.sqrt(2), 0.07, _UNEVEN_SD)
    )
