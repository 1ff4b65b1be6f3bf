"""A session as a report reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from bedside_app.domain.events import Answered, Event, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, PARTS, Field, Part, Slot, other_field
from bedside_app.domain.result import Change, PartState, Result, Score
from bedside_app.records.observations import Observation
from bedside_app.records.record import Record
from bedside_app.scoring.sight import unseen_fields, usable_controls, usable_tests
from bedside_app.scoring.summary import is_only_a_bound
from bedside_app.scoring.thresholds import fit_tests
from models.thresholds.psychometric import Fit


class Level(NamedTuple):
    """A log10 threshold as the first page draws it, with an interval from `best` to `worst`."""

    log: float
    best: float
    worst: float
    failed_easiest: bool = False

    @property
    def has_interval(self) -> bool:
        return self.best != self.worst


@dataclass(frozen=True)
class Visit:
    """A session with its result, which may be a rescoring."""

    info: SessionInfo
    result: Result
    events: Sequence[Event] = field(repr=False)
    observations: Sequence[Observation] = ()

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(record.info, record.result, record.events, record.observations)

    @cached_property
    def answers(self) -> list[Answered]:
        return answers(self.events)

    @cached_property
    def remarks(self) -> list[Observation]:
        """The notes typed at the start, and then each observation that was added."""
        notes = Observation(self.info.started, self.info.notes)
        return [each for each in (notes, *self.observations) if each.text.strip()]

    @property
    def is_untrusted(self) -> bool:
        """Answers that cannot be trusted show nothing about any task or any part of a field."""
        return self.result.not_testable_cause == "untrustworthy"

    @property
    def unseen(self) -> list[Field]:
        return unseen_fields(self.result.tests)

    @property
    def impaired(self) -> list[Field]:
        return [f for f in FIELDS if self.result.fields[f].state in ("impaired", "severe")]

    @property
    def unnoticed(self) -> list[Field]:
        """The fields that are seen, but in which far more trials went unnoticed."""
        flagged = (field for field, own in self.result.omissions.items() if own.flagged)
        return [field for field in flagged if field not in self.unseen]

    @property
    def leading_change(self) -> Change | None:
        """The change since the last visit, if this is a follow-up that could decide it.

        Such a change heads the report, above the conclusion.
        """
        change, follow_up = self.result.change, self.info.protocol_settings.is_follow_up
        usable = change and change.code != "cannot_say" and not self.result.not_testable_cause
        return change if follow_up and usable else None

    def parts(self, field: Field) -> dict[Part, PartState]:
        if self.is_untrusted:
            return dict.fromkeys(PARTS, "unchecked")
        return self.result.fields[field].parts

    def missed_parts(self, field: Field) -> list[Part]:
        return [part for part, state in self.parts(field).items() if state == "missed"]

    def is_partly_seen(self, field: Field) -> bool:
        return field in self.unseen and {"seen", "missed"} <= set(self.parts(field).values())

    def is_the_seeing_field(self, field: Field) -> bool:
        """Whether this field has results and no finding, while the other is unseen or neglected."""
        other_is_missed = other_field(field) in (*self.unseen, *self.unnoticed)
        some_result = any(slot.field == field for slot in self.counted)
        no_finding = self.result.fields[field].state in ("alike", "unknown")
        return other_is_missed and some_result and no_finding

    def figures_missed(self, field: Field, part: Part) -> tuple[int, int]:
        """The still figures that were missed in this part, and all that were shown there."""
        if self.is_untrusted:
            return 0, 0
        figures = usable_controls(field, self.result.tests, self.answers)
        own = [answer for answer in figures if answer.trial.part == part]
        return sum(not answer.correct for answer in own), len(own)

    @cached_property
    def scores(self) -> dict[Slot, Score]:
        return {test.slot: test for test in self.result.tests}

    @cached_property
    def counted(self) -> list[Slot]:
        """The result's usable tests, in the order of the tasks."""
        usable = {test.slot for test in usable_tests(self.result)}
        slots = (Slot(task, side) for task in self.info.settings.tasks for side in FIELDS)
        return [slot for slot in slots if slot in usable]

    @property
    def counted_tasks(self) -> set[str]:
        return {slot.task for slot in self.counted}

    def level(self, slot: Slot) -> Level | None:
        """None for a test that does not count, or has too few trials to be placed."""
        if slot not in self.counted:
            return None
        test, task = self.scores[slot], self.info.settings.tasks[slot.task]
        if test.threshold is None:
            return Level(task.scale.top, task.scale.top, task.scale.top, failed_easiest=True)
        if is_only_a_bound(test, task) and test.person_high is None:
            return None
        best = worst = test.threshold
        if test.status == "partial":  # only a short run is drawn with its interval
            best, worst = test.person_low or task.hardest, test.person_high or task.easiest
        to_log = task.scale.to_log
        return Level(to_log(test.threshold), to_log(best), to_log(worst))

    @cached_property
    def fits(self) -> dict[Slot, Fit]:
        omissions = self.result.omissions.items()
        rates = {field: own.rate for field, own in omissions if own.rate is not None}
        return fit_tests(self.info.settings, self.answers, rates)
