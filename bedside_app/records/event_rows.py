"""Events as rows of the `events` table.

A trial has columns of its own, since there are millions. All else that an event holds is JSON.
"""

import json
import sqlite3
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from bedside_app.domain import events
from bedside_app.domain.events import Answered, Event, Shown, Voided
from bedside_app.domain.names import Slot

COLUMNS = (
    "type, at, data, task, field, kind, level, part, seed, served_task, served_field, "
    "correct_choice, choice, response_s, mode"
)
# These names are stored: never change one.
_TYPES: dict[str, type[Any]] = {
    "answer": Answered,
    "void": Voided,
    "undo": events.Undone,
    "skip": events.Skipped,
    "stop": events.Stopped,
    "go_on": events.WentOn,
    "pair": events.PairRequested,
    "side": events.SideCorrected,
    "resume": events.Resumed,
    "taught": events.Taught,
    "rested": events.Rested,
    "screen": events.ScreenMeasured,
    "tracker_connected": events.TrackerConnected,
    "tracker_lost": events.TrackerLost,
    "check_began": events.CheckBegan,
    "check_ended": events.CheckEnded,
    "practice_withdrawn": events.PracticeWithdrawn,
    "block_began": events.BlockBegan,
    "test_closed": events.TestClosed,
    "field_given_up": events.FieldGivenUp,
    "ended": events.Ended,
}
# The types that take a session further. Opening it, teaching and correcting a side do not.
PROGRESS_TYPES = ("answer", "void", "undo", "skip", "stop", "go_on", "pair")
_NAMES = {type_: name for name, type_ in _TYPES.items()}
# The last fields of an answer. Each is in the JSON only if it differs from its default.
_ANSWER_DATA = {"saw_nothing": False, "late_s": None, "gaze_deg": None}
_ANSWER_JSON = TypeAdapter(dict[str, bool | float])
Row = tuple[Any, ...]


def to_row(event: Event) -> Row:
    """The event's cells, in the order of `COLUMNS`. A decision has an empty `at`."""
    name = _NAMES[type(event)]
    if isinstance(event, Answered):
        known = {
            key: value
            for key, default in _ANSWER_DATA.items()
            if (value := getattr(event, key)) is not default
        }
        data = json.dumps(known, separators=(",", ":")) if known else ""
        given = event.choice, event.response_s, event.mode
        return name, event.at, data, *_trial_cells(event.trial), *given
    # A merge compares logs as text, so a void with no measures must be written as 0.2.0 wrote it.
    unmeasured = {key for key in _ANSWER_DATA if getattr(event, key, None) is None}
    data = _adapter(name).dump_json(event, exclude={"at", "trial", *unmeasured}).decode()
    trial = _trial_cells(event.trial) if isinstance(event, Voided) else (None,) * 9
    return name, getattr(event, "at", ""), data, *trial, None, None, None


def from_row(row: Row) -> Event:
    """Raises ValueError or KeyError if the row is damaged."""
    name, at, data = row[:3]
    if name == "answer":
        return Answered._make((at, _trial(row), *row[12:], *_answer_data(data)))
    if not at:
        return _decision(name, data)
    trial = {"trial": _trial(row)} if name == "void" else {}
    event: Event = _adapter(name).validate_python(from_json(data) | trial | {"at": at})
    return event


def insert_events(
    connection: sqlite3.Connection, session: str, position: int, logged: Iterable[Event]
) -> None:
    """Appends from `position` on. It fails if another window has already written there."""
    columns = f"session, position, {COLUMNS}"
    placeholders = ", ".join("?" for _ in columns.split(","))
    connection.executemany(
        f"INSERT INTO events ({columns}) VALUES ({placeholders})",
        ((session, place, *to_row(event)) for place, event in enumerate(logged, position)),
    )


def _trial_cells(trial: Shown) -> Row:
    return *trial[:6], *trial.serves, trial.correct_choice


def _trial(row: Row) -> Shown:
    return Shown._make((*row[3:9], Slot(row[9], row[10]), row[11]))


@lru_cache(maxsize=4096)
def _answer_data(data: str) -> Row:
    stored = _ANSWER_JSON.validate_json(data or "{}")
    return tuple(stored.get(key, default) for key, default in _ANSWER_DATA.items())


@lru_cache(maxsize=4096)
def _decision(name: str, data: str) -> Event:
    event: Event = _adapter(name).validate_json(data)
    return event


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_TYPES[name])
