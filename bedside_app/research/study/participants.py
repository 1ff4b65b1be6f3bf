"""The people of a study and their visits, which every section of the report is computed from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from typing import Self, get_args

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.result import ConclusionCode, Result
from bedside_app.domain.settings import stimulus_differences
from bedside_app.records.blinding import BlindError
from bedside_app.records.catalogue import AffectedField, Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from bedside_app.research.cohort.groups import is_control
from bedside_app.research.norms.sittings import sitting_of
from models.comparison.runs import Sitting

# A visit's outcome is its conclusion, or this if the session was never ended.
UNFINISHED = "unfinished"
OUTCOMES: tuple[str, ...] = (*get_args(ConclusionCode), UNFINISHED)
# The conclusions that say which fields are affected. Every other outcome is inconclusive.
NAMED_FIELD: dict[str, AffectedField] = {
    "left_worse": "left",
    "right_worse": "right",
    "both_raised": "both",
    "fields_alike": "none",
}
DEFAULT_RETEST_DAYS = 14
LONGEST_PAUSE_MIN = 30

# A correction of the lesion side is logged too, but the patient is not there for it.
_TIMED_EVENTS = """
    SELECT type, at FROM events WHERE session = ? AND at != '' AND type != 'side' ORDER BY position
"""


@dataclass(frozen=True, kw_only=True)
class Visit:
    """`info` and `result` hold typed text, such as names and reasons, that no file may hold."""

    info: SessionInfo
    result: Result | None  # None while the session is open
    started: datetime
    clock_minutes: float
    sitting: Sitting | None = None  # a healthy control's trials, once the visit has ended

    @property
    def outcome(self) -> str:
        return self.result.conclusion.code if self.result else UNFINISHED

    @property
    def examiner(self) -> str:
        """Only for telling examiners apart: "J. M." and "jm" are one. Empty if not recorded."""
        return "".join(filter(str.isalnum, (self.info.details.examiner or "").casefold()))


@dataclass(frozen=True, kw_only=True)
class Participant:
    patient: str  # the ID, to match a reference table by. It is never written
    visits: Sequence[Visit]  # oldest first, and at least one
    affected_field: AffectedField | None  # by the reference standard
    group: str | None  # the confirmed lesion group, or `control`

    @property
    def first(self) -> Visit:
        return self.visits[0]

    @property
    def named_field(self) -> AffectedField | None:
        """What the first visit called affected, or None if it was inconclusive."""
        return NAMED_FIELD.get(self.first.outcome)

    @property
    def sat_only_for_norms(self) -> bool:
        """The volunteer protocol does not aim at a conclusion, so its accuracy is not scored."""
        for_norms = self.group == CONTROL_GROUP and self.first.info.protocol_settings.is_for_norms
        return for_norms and self.affected_field is None


@dataclass(frozen=True, kw_only=True)
class StudyData:
    people: Sequence[Participant]  # in the order of their first visits
    simulated: bool = False
    retest_days: float = DEFAULT_RETEST_DAYS
    never_tested: int = 0  # people in the reference table who have no session
    references_replaced: int = 0  # references in the records that the table contradicts
    simulated_sessions_left_out: int = 0
    false_starts: int = 0
    # For whoever runs the study. These may name patients, so they go in no file.
    notices: Sequence[str] = field(default=(), repr=False)

    def without_norms_volunteers(self) -> Self:
        return replace(self, people=[each for each in self.people if not each.sat_only_for_norms])


class Stimuli:
    """The different stimuli of a study, numbered from 0 in the order in which they are met."""

    def __init__(self) -> None:
        self.signatures: list[dict[str, float]] = []

    def number(self, visit: Visit) -> int:
        """A session of fewer tasks has a shorter signature, and joins any that it agrees with."""
        signature = visit.info.settings.stimulus_signature()
        for number, known in enumerate(self.signatures):
            if not stimulus_differences(known, signature):
                known.update(signature)
                return number
        self.signatures.append(dict(signature))
        return len(self.signatures) - 1


def read_records(database: Database) -> StudyData:
    """Everyone who has a real session."""
    if database.folder.is_blind:
        raise BlindError
    listings = list_sessions(database)[::-1]
    real = [listing for listing in listings if not listing.simulated]
    sessions: dict[str, list[Listing]] = defaultdict(list)
    for listing in real:
        sessions[listing.person].append(listing)
    people = [
        Participant(
            patient=own[-1].patient,
            visits=_visits(database, own),
            affected_field=own[-1].affected_field,
            group=CONTROL_GROUP if is_control(own[-1].group or "") else own[-1].group,
        )
        for own in sessions.values()
    ]
    return StudyData(
        people=people,
        simulated_sessions_left_out=len(listings) - len(real),
        false_starts=len(real) - sum(len(person.visits) for person in people),
    )


def _visits(database: Database, listings: Sequence[Listing]) -> list[Visit]:
    """Without false starts: sessions with no answer that were begun again on the same day."""
    visits = []
    for listing, following in zip(listings, [*listings[1:], None], strict=True):
        record = Record(database, listing)
        events = database.rows(_TIMED_EVENTS, listing.id)
        begun_again = following and following.started[:10] == listing.started[:10]
        if begun_again and not any(kind == "answer" for kind, _ in events):
            continue
        with record.reading():
            result = _result_as_tested(record) if listing.ending else None
            sitting = None
            if result and is_control(listing.group or ""):
                sitting = sitting_of(record.info, result, record.events)
            visits.append(
                Visit(
                    info=record.info,
                    result=result,
                    started=listing.place_in_time,
                    clock_minutes=_clock_minutes(record.info, events),
                    sitting=sitting,
                )
            )
    return visits


def _result_as_tested(record: Record) -> Result:
    """A blind visit keeps the conclusion that it reached blind.

    Entering the lesion side afterwards adds only the predicted lesion group.
    """
    info, result = record.info, record.result
    if not info.blind or info.lesion_side == info.planned_side:
        return result
    blind = record.score(info.model_copy(update={"lesion_side": info.planned_side}))
    return result.model_copy(update={"conclusion": blind.conclusion})


def _clock_minutes(info: SessionInfo, events: Sequence[tuple[str, str]]) -> float:
    """With teaching, rests and pauses, but not the time for which the session was closed."""
    start = "start", info.clock_started or info.started
    gaps_s = (
        (datetime.fromisoformat(after) - datetime.fromisoformat(before)).total_seconds()
        for (_, before), (kind, after) in pairwise([start, *events])
        if kind != "resume"
    )
    return sum(gap for gap in gaps_s if 0 < gap <= 60 * LONGEST_PAUSE_MIN) / 60
