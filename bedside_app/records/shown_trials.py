"""Every trial that a session showed, read quickly enough for a whole clinic's export.

Making an event of each row is most of the time that reading a log takes. Here SQLite joins all that
repeats from trial to trial into one value, the trial's kind, which a caller need read only once.
"""

from typing import Any

from bedside_app.domain.events import Answered, Undone, Voided
from bedside_app.records.event_rows import from_row
from bedside_app.records.record import Record

# The joined cells, the level, and the joined cells of the undo that took the answer back, if any.
TrialKind = tuple[Any, ...]

_JOINED = (
    *("type", "data", "task", "field", "kind", "part"),
    *("served_task", "served_field", "correct_choice", "choice", "mode"),
)
_GAP = "\x1f"  # no name holds it, and JSON escapes it
_QUERY = f"""
    SELECT printf('{_GAP.join(["%s"] * len(_JOINED))}', {", ".join(_JOINED)}),
           level, response_s, seed, at
    FROM events WHERE session = ? AND type IN ('answer', 'void', 'undo') ORDER BY position
"""


def shown_trials(record: Record) -> list[tuple[TrialKind, float | None, int, str]]:
    """Each trial's kind, response time, seed and time, in order, whether or not it counts."""
    trials: list[tuple[TrialKind, float | None, int, str]] = []
    for cells, level, response_s, seed, at in record.database.rows(_QUERY, record.listing.id):
        if seed is not None:
            trials.append(((cells, level, None), response_s, seed, at))
            continue
        for place in reversed(range(len(trials))):
            answer, its_level, undone = trials[place][0]
            if undone is None and answer.startswith("answer"):
                trials[place] = ((answer, its_level, cells), *trials[place][1:])
                break
    return trials


def read_kind(kind: TrialKind) -> tuple[Answered | Voided, Undone | None]:
    """As events, whose times and seeds mean nothing."""
    cells, level, undo = kind
    return _event(cells, level), undo and _event(undo, None)


def _event(cells: str, level: float | None) -> Any:
    name, data, task, field, kind, part, *served, choice, mode = cells.split(_GAP)
    trial = task, field, kind, level, part or None, 0, *served
    return from_row((name, "any time", data, *trial, choice, None, mode or None))
