"""Rebuilds the reference model that ships: uv run scripts/reference_model.py

It puts the published pattern of deficits on the assumptions about the patient.

Vaina et al. 2010: frontal and occipito-temporal patients were unimpaired as groups, and both
parietal groups impaired, occipito-parietal most. Vaina et al. 2001: occipito-parietal lesions
impair the contralesional field, anterior parietal lesions both. No sizes are published for this
battery, so each group is a mixture of sizes and extents.
"""

import datetime
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bedside_app.domain.assumed import assumptions_for
from bedside_app.domain.settings import load_settings
from models.lesion.model import REFERENCE_PATH, LesionModel, Pattern
from models.lesion.reference import healthy_covariance
from models.patient.assumptions import Assumptions, shipped_figures
from models.thresholds.identity import TestName
from models.thresholds.psychometric import Array

# The paper's first two tests, then their partners. The tasks are interchangeable in this model, so
# the rest of the sequence means little.
_ORDER = """discontinuity_contra direction_contra direction_ipsi discontinuity_ipsi coherence_contra
coherence_ipsi form_contra form_ipsi radial_ipsi radial_contra speed_contra speed_ipsi""".split()  # noqa: SIM905
_TESTS = [TestName.parse(test) for test in _ORDER]
_RECOMMENDED_LENGTH = 10
_DATE = datetime.date(2027, 1, 6)
# The SD over tasks of a deficit that touches them all, as a share of its size.
_UNEVENNESS = 0.15


class _Group(NamedTuple):
    """An entry of `lesion_groups` in `assumptions.yaml`."""

    chance: float
    on_every_task: float
    contra: float
    ipsi: float


class _Deficit(NamedTuple):
    """A kind of deficit, with its mean and SD on each test."""

    chance: float
    means: Array
    sds: Array


def build_reference_model(assumptions: Assumptions, stimulus: Mapping[str, float]) -> LesionModel:
    groups = {name: _Group(**each) for name, each in shipped_figures()["lesion_groups"].items()}
    levels = [assumptions.normal[test.task] for test in _TESTS]
    normal = np.array([level.log_level for level in levels]).round(4)
    patterns = [Pattern(means=normal.tolist(), shares=[1 - g.chance for g in groups.values()])]
    for group, own_row in zip(groups.values(), np.eye(len(groups)), strict=True):
        # Dots that the patient looks at are seen with the better field.
        contra = group.contra - assumptions.looking_share * (group.contra - group.ipsi)
        scale = np.array([contra if test.side == "contra" else group.ipsi for test in _TESTS])
        deficits = [
            *_deficits_on_every_task(assumptions, group.on_every_task),
            *_selective_deficits(assumptions, 1 - group.on_every_task),
        ]
        patterns += [
            Pattern(
                means=(normal + scale * means).round(4).tolist(),
                shares=(own_row * group.chance * chance).round(7).tolist(),
                deficit_sds=(scale * sds).round(4).tolist(),
            )
            for chance, means, sds in deficits
            if group.chance and chance
        ]
    group_means = np.array([p.shares for p in patterns]).T @ [p.means for p in patterns]
    return LesionModel(
        basis="simulated",
        date=_DATE,
        group_counts=dict.fromkeys(groups, 1),
        no_deficit_groups=[name for name, group in groups.items() if group.chance < 0.5],
        order=_ORDER,
        recommended_length=_RECOMMENDED_LENGTH,
        validation=None,
        stimulus=dict(stimulus),
        normal=normal.tolist(),
        means=group_means.round(4).tolist(),
        patterns=patterns,
        covariance=healthy_covariance(assumptions, _TESTS, levels, mixed=True).round(5).tolist(),
    )


def _deficits_on_every_task(assumptions: Assumptions, chance: float) -> Iterator[_Deficit]:
    sizes, everywhere = assumptions.deficit_sizes, np.ones(len(_TESTS))
    for size, weight in sizes.items():
        share = weight / sum(sizes.values())
        yield _Deficit(chance * share, size * everywhere, _UNEVENNESS * size * everywhere)


def _selective_deficits(assumptions: Assumptions, chance: float) -> Iterator[_Deficit]:
    """One for each task alone, and one with the mean and SD of all those on several tasks."""
    sizes, weights = np.array(list(assumptions.deficit_sizes.items())).T
    size, square = np.average([sizes, sizes**2], axis=1, weights=weights)
    tasks = list(dict.fromkeys(test.task for test in _TESTS))
    counts = np.arange(1, len(tasks) + 1)
    ways = np.array([math.comb(len(tasks), count) for count in counts])
    count_chances = np.zeros(len(tasks))
    for extent, weight in assumptions.deficit_extents.items():
        if extent < 1:
            binomial = ways * extent**counts * (1 - extent) ** (len(tasks) - counts)
            count_chances += weight * binomial / binomial.sum()
    count_chances *= chance / count_chances.sum()

    def deficit(own_chance: float, affected: Array) -> _Deficit:
        """`affected` holds each test's chance of sharing the deficit."""
        means = affected * size
        return _Deficit(own_chance, means, np.sqrt(affected * square - means**2))

    for task in tasks:
        alone = np.array([test.task == task for test in _TESTS], dtype=float)
        yield deficit(count_chances[0] / len(tasks), alone)
    share = np.average(counts[1:], weights=count_chances[1:]) / len(tasks)
    yield deficit(count_chances[1:].sum(), np.full(len(_TESTS), share))


if __name__ == "__main__":
    settings = load_settings()
    model = build_reference_model(assumptions_for(settings), settings.stimulus_signature())
    REFERENCE_PATH.write_text(model.to_json(), encoding="utf-8", newline="\n")
    print(f"Wrote {REFERENCE_PATH}. Its order: {', '.join(model.order)}.")
