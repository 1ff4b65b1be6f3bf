"""A session as a report reads it, and the patient's sessions before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bedside_app.domain.events import Event, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Slot
from bedside_app.domain.result import Result, Score
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.record import Record, load_records
from bedside_app.scoring.scores import fit_tests
from bedside_app.scoring.sight import unseen_fields
from models.thresholds.psychometric import Fit


@dataclass(frozen=True)
class Visit:
    """A session with its result, which may be a rescoring."""

    info: SessionInfo
    result: Result
    events: Sequence[Event] = field(repr=False)

    @classmethod
    def of(cls, record: Record) -> "Visit":
        return cls(record.info, record.result, record.events)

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
        unseen = unseen_fields(self.result.tests)
        return [slot for slot in self.scored if slot.field not in unseen]

    @cached_property
    def fits(self) -> dict[Slot, Fit]:
        return fit_tests(self.info.settings, answers(self.events))


def oldest_first(newest_first: Sequence[Listing]) -> list[Listing]:
    entered = newest_first[::-1]  # this order settles a tie
    return sorted(entered, key=lambda session: datetime.fromisoformat(session.started))


def earlier_records(record: Record) -> list[Record]:
    """The patient's earlier sessions that scored anything. Real and simulated ones never mix."""
    own = record.listing
    sessions = oldest_first(list_sessions(record.database, patient=own.patient))
    before = sessions[: [session.id for session in sessions].index(own.id)]
    alike = [each for each in before if each.simulated == own.simulated and each.tests_scored]
    return list(load_records(record.database, alike))
