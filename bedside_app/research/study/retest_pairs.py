"""Which visits are a test and its retest."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from bedside_app.research.study.participants import Stimuli, StudyData, Visit

Examiners = Literal["same", "different", "not_recorded"]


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

    def earliest_pairs(self, examiners: Examiners | None = None) -> list[Pair]:
        """Each person's earliest pair of this kind, so that the pairs are independent."""
        earliest: dict[int, Pair] = {}
        for pair in self.pairs:
            if examiners in (None, pair.examiners):
                earliest.setdefault(pair.participant, pair)
        return list(earliest.values())


def find_setups(data: StudyData) -> list[Setup]:
    """Pairs each ended visit with the person's next of the same setup, if it came soon enough.

    The setup with most people comes first.
    """
    stimuli = Stimuli()
    pairs: dict[tuple[str, int], list[Pair]] = defaultdict(list)
    for number, person in enumerate(data.people, 1):
        by_setup = defaultdict(list)
        for visit in person.visits:
            if visit.result:
                by_setup[visit.info.protocol, stimuli.number(visit)].append(visit)
        for key, visits in by_setup.items():
            successive = (Pair(number, *both) for both in pairwise(visits))
            pairs[key] += (pair for pair in successive if pair.days <= data.retest_days)
    setups = (Setup(name, stimuli.signatures[at], own) for (name, at), own in pairs.items() if own)
    return sorted(setups, key=lambda setup: -len(setup.earliest_pairs()))
