"""Every trial that a session showed, read quickly enough for a whole clinic's export.

Making an event of each row would treble the export's time. So SQLite joins the cells that repeat
from trial to trial into one text, the trial's pattern, which a caller need read only once.
"""

import json
from functools import cache
from typing import Any, NamedTuple

from bedside_app.domain.events import Answered, Shown, Voided, after_undos
from bedside_app.domain.names import Slot
from bedside_app.records.event_rows import from_row
from bedside_app.records.record import Record

# The pattern, the JSON data, the level, the response time, the seed and the time.
TrialRow = tuple[str, str, float, float | None, int, str]

_JOINED = (
    *("type", "task", "field", "kind", "part"),
    *("served_task", "served_field", "correct_choice", "choice", "mode"),
)
_SEPARATOR = "\x1f"  # no name holds it
_QUERY = f"""
    SELECT printf('{_SEPARATOR.join(["%s"] * len(_JOINED))}', {", ".join(_JOINED)}),
           data, level, response_s, seed, at
    FROM events WHERE session = ? AND type IN ('answer', 'void', 'undo') ORDER BY position
"""


class ShownTrials(NamedTuple):
    """In order, whether or not they count.

    `taken_back` has the place of each answer that was undone, with the cause if that voided it.
    """

    rows: list[TrialRow]
    taken_back: dict[int, str | None]


def shown_trials(record: Record) -> ShownTrials:
    logged = record.database.rows(_QUERY, record.listing.id)
    rows = [row for row in logged if not row[0].startswith("undo")]
    return ShownTrials(rows, _taken_back(logged) if len(rows) < len(logged) else {})


def read_pattern(pattern: str, data: str, level: float) -> Any:
    """The row as an event whose time and seed mean nothing."""
    name, task, field, kind, part, *served, choice, mode = pattern.split(_SEPARATOR)
    trial = task, field, kind, level, part or None, 0, *served
    return from_row((name, "any time", data, *trial, choice, None, mode or None))


def split_measures(data: str) -> tuple[str, float | None, float | None]:
    """The data that repeats from trial to trial, and then `late_s` and `gaze_deg`, which do not."""
    stored = dict(json.loads(data or "{}"))
    late_s, gaze_deg = stored.pop("late_s", None), stored.pop("gaze_deg", None)
    return json.dumps(stored), late_s, gaze_deg


def _taken_back(logged: list[TrialRow]) -> dict[int, str | None]:
    """Replays the undos on placeholders, so that `after_undos` alone says what an undo does."""
    log, answered, place = [], [], 0
    for pattern, data, level, _, _, _ in logged:
        if pattern.startswith("undo"):
            log.append(read_pattern(pattern, data, level))
            continue
        if pattern.startswith("answer"):
            log.append(_placeholder(place))
            answered.append(place)
        place += 1
    kept = after_undos(log)
    counted = {event.trial.seed for event in kept if isinstance(event, Answered)}
    causes = {event.trial.seed: event.cause for event in kept if isinstance(event, Voided)}
    return {place: causes.get(place) for place in answered if place not in counted}


@cache
def _placeholder(place: int) -> Answered:
    """An answer that holds only its place among the trials, as its seed."""
    return Answered("", Shown("", "centre", "test", 0, None, place, Slot("", "left"), ""), "")
