"""Which visits are a test and its retest, and which of their thresholds can be compared."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from bedside_app.domain.names import FIELDS
from bedside_app.domain.result import Conclusion
from bedside_app.research.study.participants import Stimuli, StudyData, Visit
from bedside_app.scoring.sight import unseen_fields

Examiners = Literal["same", "different", "not_recorded"]
FIELD_RATIO = "field_ratio"


class Reading(NamedTuple):
    log10: float | None  # None where the trials only bound the value
    is_partial: bool = False


@dataclass(frozen=True)
class Pair:
    participant: int  # numbered from 1
    first: Visit
    second: Visit

    @property
    def days(self) -> int:
        return (self.second.started.date() - self.first.started.date()).days

    @property
    def examiners(self) -> Examiners:
        if not (self.first.examiner and self.second.examiner):
            return "not_recorded"
        return "same" if self.first.examiner == self.second.examiner else "different"


@dataclass(frozen=True)
class Setup:
    """The pairs of one protocol and stimulus. Those of different setups are never pooled."""

    protocol: str
    stimulus: dict[str, float]
    pairs: list[Pair]

    def one_each(self, examiners: Examiners | None = None) -> list[Pair]:
        """Each person's earliest pair of this kind, so that the pairs are independent."""
        earliest: dict[int, Pair] = {}
        for pair in self.pairs:
            if examiners in (None, pair.examiners):
                earliest.setdefault(pair.participant, pair)
        return list(earliest.values())

    def measures(self) -> dict[str, str]:
        """The title of each measure that `readings` may give, by its key."""
        tasks = {
            k: task for pair in self.pairs for k, task in pair.first.info.settings.tasks.items()
        }
        return {FIELD_RATIO: "Left ÷ right, all tasks"} | {
            f"{name}_{field}": f"{task.title}, {field}"
            for name, task in tasks.items()
            for field in FIELDS
        }


def find_setups(data: StudyData) -> list[Setup]:
    """Pairs each ended visit with the person's next of the same setup, if it came soon enough."""
    stimuli = Stimuli()
    pairs: dict[tuple[str, int], list[Pair]] = defaultdict(list)
    for number, person in enumerate(data.people, 1):
        alike = defaultdict(list)
        for visit in person.visits:
            if visit.result:
                alike[visit.info.protocol, stimuli.number(visit)].append(visit)
        for key, visits in alike.items():
            successive = (Pair(number, *both) for both in pairwise(visits))
            pairs[key] += (pair for pair in successive if pair.days <= data.retest_days)
    setups = (Setup(name, stimuli.signatures[at], own) for (name, at), own in pairs.items() if own)
    return sorted(setups, key=lambda setup: -len(setup.one_each()))


def readings(visit: Visit) -> dict[str, Reading]:
    """What a visit measured. Nothing counts from an unseen field, or from untrusted answers."""
    result = visit.result
    if result is None or result.not_testable_cause == "untrustworthy":
        return {}
    unseen, tasks = unseen_fields(result.tests), visit.info.settings.tasks
    scores = [score for score in result.tests if score.scored and score.field not in unseen]
    found = {
        f"{score.task}_{score.field}": Reading(
            None if score.threshold is None else tasks[score.task].scale.to_log(score.threshold),
            is_partial=score.status == "partial",
        )
        for score in scores
    }
    slots = {score.slot for score in scores}
    if paired := [score for score in scores if score.slot.partner in slots]:
        is_partial = any(score.status == "partial" for score in paired)
        found[FIELD_RATIO] = Reading(_log_ratio(result.conclusion), is_partial)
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


class Comparison(NamedTuple):
    """One measure of one person at both visits, in log10."""

    pair: Pair
    first: float
    second: float
    is_partial: bool


class Sample(NamedTuple):
    comparisons: list[Comparison]
    beyond_range: int  # people left out because a visit only bounded the value


def samples(pairs: Sequence[Pair], measures: Sequence[str]) -> Iterator[tuple[str, Sample]]:
    """For each measure, the people who have it at both visits."""
    read = [(pair, readings(pair.first), readings(pair.second)) for pair in pairs]
    for key in measures:
        both = [(pair, one[key], two[key]) for pair, one, two in read if key in one and key in two]
        comparisons = [
            Comparison(pair, one.log10, two.log10, one.is_partial or two.is_partial)
            for pair, one, two in both
            if one.log10 is not None and two.log10 is not None
        ]
        yield key, Sample(comparisons, len(both) - len(comparisons))
