"""Every trial that a session showed, read quickly enough for a whole clinic's export.

Making an event of each row is most of the time that reading a log takes. Here SQLite joins all that
repeats from trial to trial into one value, the trial's kind, which a caller need read only once.
"""

from typing import Any

from bedside_app.domain.events import Answered, Undone, Voided
from bedside_app.records.event_rows import from_row
from bedside_app.records.record import Record

TrialRow = tuple[str, float, float | None, int, str]  # kind, level, response time, seed and time

_JOINED = (
    *("type", "data", "task", "field", "kind", "part"),
    *("served_task", "served_field", "correct_choice", "choice", "mode"),
)
_GAP, _UNDONE_BY = "\x1f", "\x1e"  # no name holds these, and JSON escapes them
_QUERY = f"""
    SELECT printf('{_GAP.join(["%s"] * len(_JOINED))}', {", ".join(_JOINED)}),
           level, response_s, seed, at
    FROM events WHERE session = ? AND type IN ('answer', 'void', 'undo') ORDER BY position
"""


def shown_trials(record: Record) -> list[TrialRow]:
    """In order, whether or not they count."""
    rows = record.database.rows(_QUERY, record.listing.id)
    undos = [place for place, row in enumerate(rows) if row[3] is None]
    for deleted, place in enumerate(undos):
        undo = rows.pop(place - deleted)[0]
        for earlier in reversed(range(place - deleted)):
            kind, *rest = rows[earlier]
            if kind.startswith(f"answer{_GAP}") and _UNDONE_BY not in kind:
                rows[earlier] = (kind + _UNDONE_BY + undo, *rest)
                break
    return rows


def read_kind(kind: str, level: float) -> tuple[Answered | Voided, Undone | None]:
    """The trial, and any undo that took it back, as events whose times and seeds mean nothing."""
    shown, _, undo = kind.partition(_UNDONE_BY)
    return _event(shown, level), _event(undo, None) if undo else None


def _event(cells: str, level: float | None) -> Any:
    name, data, task, field, kind, part, *served, choice, mode = cells.split(_GAP)
    trial = task, field, kind, level, part or None, 0, *served
    return from_row((name, "any time", data, *trial, choice, None, mode or None))
