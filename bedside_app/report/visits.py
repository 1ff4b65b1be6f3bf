"""A session as a report reads it, and the patient's sessions before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bedside_app.domain.events import Answered, Event, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Field, Slot
from bedside_app.domain.result import Result, Score
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.observations import Observation
from bedside_app.records.record import Record, load_records
from bedside_app.scoring.sight import unseen_fields
from bedside_app.scoring.thresholds import fit_tests
from models.thresholds.psychometric import Fit


@dataclass(frozen=True)
class Visit:
    """A session with its result, which may be a rescoring."""

    info: SessionInfo
    result: Result
    events: Sequence[Event] = field(repr=False)
    observations: Sequence[Observation] = ()

    @classmethod
    def of(cls, record: Record) -> "Visit":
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
    def unseen(self) -> list[Field]:
        return unseen_fields(self.result.tests)

    @property
    def impaired(self) -> list[Field]:
        return [f for f in FIELDS if self.result.fields[f].state in ("impaired", "severe")]

    @cached_property
    def scores(self) -> dict[Slot, Score]:
        return {test.slot: test for test in self.result.tests}

    @cached_property
    def scored(self) -> list[Slot]:
        slots = (Slot(task, side) for task in self.info.settings.tasks for side in FIELDS)
        return [slot for slot in slots if self.scores[slot].scored]

    @cached_property
    def counted(self) -> list[Slot]:
        """The scored tests that a finding may rest on: trusted, and in a field that was seen."""
        if self.result.not_testable_cause == "untrustworthy":
            return []
        return [slot for slot in self.scored if slot.field not in self.unseen]

    @cached_property
    def fits(self) -> dict[Slot, Fit]:
        omissions = self.result.omissions.items()
        rates = {field: own.rate for field, own in omissions if own.rate is not None}
        return fit_tests(self.info.settings, self.answers, rates)


def earlier_records(record: Record) -> list[Record]:
    """The person's earlier sessions that scored anything."""
    own = record.listing
    sessions = list_sessions(record.database, person=own.person)[::-1]
    before = sessions[: [session.id for session in sessions].index(own.id)]
    return list(load_records(record.database, (each for each in before if each.tests_scored)))
