"""Every trial that a session showed, read quickly enough for a whole clinic's export.

Making an event of each row would treble the export's time. So SQLite joins the cells that repeat
from trial to trial into one text, the trial's pattern, which a caller need decode only once.
"""

import json
from functools import cache
from typing import Any

from bedside_app.domain.events import Answered, Shown, Voided, after_undos
from bedside_app.domain.names import Slot
from bedside_app.records.event_rows import from_row
from bedside_app.records.record import Record

# The pattern, the JSON data, the level, the response time, the seed and the time.
TrialRow = tuple[str, str, float, float | None, int, str]
# For the place of each answer that was undone: the cause if that voided its trial, or else None.
UndoneAnswers = dict[int, str | None]

_PATTERN_COLUMNS = (
    *("type", "task", "field", "kind", "part"),
    *("served_task", "served_field", "correct_choice", "choice", "mode"),
)
_SEPARATOR = "\x1f"  # no name holds it
_PATTERN_FORMAT = _SEPARATOR.join("%s" for _ in _PATTERN_COLUMNS)
_QUERY = f"""
    SELECT printf('{_PATTERN_FORMAT}', {", ".join(_PATTERN_COLUMNS)}),
           data, level, response_s, seed, at
    FROM events WHERE session = ? AND type IN ('answer', 'void', 'undo') ORDER BY position
"""


def shown_trials(record: Record) -> tuple[list[TrialRow], UndoneAnswers]:
    """The trials in order, whether or not they count, and which of them were undone."""
    logged = record.database.rows(_QUERY, record.listing.id)
    trials = [row for row in logged if not row[0].startswith("undo")]
    return trials, _undone_answers(logged) if len(trials) < len(logged) else {}


def read_pattern(pattern: str, data: str, level: float) -> Any:
    """The row as an event, with a dummy time and seed."""
    name, task, field, kind, part, *served, choice, mode = pattern.split(_SEPARATOR)
    trial = task, field, kind, level, part or None, 0, *served
    return from_row((name, "any time", data, *trial, choice, None, mode or None))


def split_measures(data: str) -> tuple[str, float | None, float | None]:
    """Splits the JSON data into what repeats between trials, `late_s` and `gaze_deg`."""
    stored = dict(json.loads(data or "{}"))
    late_s, gaze_deg = stored.pop("late_s", None), stored.pop("gaze_deg", None)
    return json.dumps(stored), late_s, gaze_deg


def _undone_answers(logged: list[TrialRow]) -> UndoneAnswers:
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
