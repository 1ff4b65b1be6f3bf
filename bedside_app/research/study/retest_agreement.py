"""How well a set of retests agree: in their conclusions, and in each threshold."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from bedside_app.domain.names import FIELDS
from bedside_app.domain.result import Conclusion
from bedside_app.research.study.participants import Visit
from bedside_app.research.study.retest_pairs import Examiners, Pair, Setup
from bedside_app.scoring.sight import usable_tests
from models.study.agreement import (
    FEWEST_PAIRS,
    Differences,
    bland_altman,
    cohens_kappa,
    intraclass_correlation,
)
from models.study.estimates import Estimate, Proportion, proportion

# The key of one measure. Each of the others is a threshold, such as `coherence_left`.
FIELD_RATIO = "field_ratio"
# The subsets of pairs that are analysed: each one's key, title, and kind of examiners.
_SUBSETS: dict[str, tuple[str, Examiners | None]] = {
    "all": ("All pairs", None),
    "within_examiner": ("Same examiner", "same"),
    "between_examiners": ("Different examiners", "different"),
}
_UNITS = {"deg": "°", "percent": "%", "ratio": "ratio − 1"}


class _Reading(NamedTuple):
    log10: float | None  # None where the trials only bound the value
    is_partial: bool


class Comparison(NamedTuple):
    """One measure of one person at both visits, in log10."""

    pair: Pair
    first: float
    second: float
    is_partial: bool


@dataclass(frozen=True)
class MeasureAgreement:
    title: str
    unit: str
    comparisons: Sequence[Comparison]
    beyond_range: int  # people left out because a visit only bounded the value
    icc: Estimate
    differences: Differences  # in log10


@dataclass(frozen=True)
class Agreement:
    title: str
    pairs: Sequence[Pair]
    same_conclusion: Proportion
    kappa: Estimate
    measures: Mapping[str, MeasureAgreement]  # those that anyone has at both visits

    @property
    def measures_with_statistics(self) -> dict[str, MeasureAgreement]:
        return {k: m for k, m in self.measures.items() if len(m.comparisons) >= FEWEST_PAIRS}


def agreements(setup: Setup) -> dict[str, Agreement]:
    """Of all pairs, and of the pairs with the same and with different examiners."""
    tasks = {k: task for pair in setup.pairs for k, task in pair.first.info.settings.tasks.items()}
    labels = {FIELD_RATIO: ("Left ÷ right, all tasks", "ratio")} | {
        f"{name}_{field}": (f"{task.title}, {field}", _UNITS[task.unit])
        for name, task in tasks.items()
        for field in FIELDS
    }
    found = {}
    for key, (title, examiners) in _SUBSETS.items():
        pairs = setup.earliest_pairs(examiners)
        first, second = [p.first.outcome for p in pairs], [p.second.outcome for p in pairs]
        same = proportion(sum(p.first.outcome == p.second.outcome for p in pairs), len(pairs))
        measures = dict(_measures(pairs, labels))
        found[key] = Agreement(title, pairs, same, cohens_kappa(first, second), measures)
    return found


def _measures(
    pairs: Sequence[Pair], labels: Mapping[str, tuple[str, str]]
) -> Iterator[tuple[str, MeasureAgreement]]:
    """`labels` holds each measure's title and unit."""
    read = [(pair, _readings(pair.first), _readings(pair.second)) for pair in pairs]
    for key, (title, unit) in labels.items():
        both = [(pair, one[key], two[key]) for pair, one, two in read if key in one and key in two]
        if not both:
            continue
        comparisons = [
            Comparison(pair, one.log10, two.log10, one.is_partial or two.is_partial)
            for pair, one, two in both
            if one.log10 is not None and two.log10 is not None
        ]
        first, second = [c.first for c in comparisons], [c.second for c in comparisons]
        icc, differences = intraclass_correlation(first, second), bland_altman(first, second)
        beyond_range = len(both) - len(comparisons)
        yield key, MeasureAgreement(title, unit, comparisons, beyond_range, icc, differences)


def _readings(visit: Visit) -> dict[str, _Reading]:
    """What a visit measured."""
    if (result := visit.result) is None:
        return {}
    scores, tasks = usable_tests(result), visit.info.settings.tasks
    found = {
        f"{score.task}_{score.field}": _Reading(
            None if score.threshold is None else tasks[score.task].scale.to_log(score.threshold),
            is_partial=score.status == "partial",
        )
        for score in scores
    }
    slots = {score.slot for score in scores}
    if paired := [score for score in scores if score.slot.partner in slots]:
        is_partial = any(score.status == "partial" for score in paired)
        found[FIELD_RATIO] = _Reading(_log_ratio(result.conclusion), is_partial)
    return found


def _log_ratio(conclusion: Conclusion) -> float | None:
    """Over all tasks, or None if the trials only bound it.

    Once a field is worse, the conclusion's own ratio may be over its worst tasks alone. The tasks'
    ratios are then averaged instead, each weighted by its precision.
    """
    if set(conclusion.ratio_tasks) >= set(conclusion.task_ratios):
        return conclusion.ratio and math.log10(conclusion.ratio)
    logs, weights = [], []
    for name, task in conclusion.task_ratios.items():
        if task.ratio and (ends := [end for end in (task.low, task.high) if end]):
            logs.append(math.log10(task.ratio))
            weights.append(fmean(abs(math.log10(end / task.ratio)) for end in ends) ** -2)
        elif name in conclusion.ratio_tasks:
            return None
    return fmean(logs, weights) if logs else None
