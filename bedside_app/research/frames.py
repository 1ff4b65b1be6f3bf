"""The records as pandas DataFrames, for analysis in Python. They hold no typed notes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from bedside_app.domain.events import answers
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record, load_records

_SESSION = {"patient": "str", "session": "str", "group": "str", "simulated": "bool"}
_THRESHOLD = {
    **dict.fromkeys(("test", "task", "field", "status"), "category"),
    **dict.fromkeys(("threshold", "low", "high"), "float64"),
    "trials": "int64",
}
_TRIAL = {
    "trial": "int64",
    **dict.fromkeys(("test", "task", "field", "kind", "correct_choice", "choice"), "category"),
    **dict.fromkeys(("level", "response_s"), "float64"),
    **dict.fromkeys(("correct", "saw_nothing"), "bool"),
}


def thresholds(data_dir: Path | str | None = None, *, simulated: bool = False) -> pd.DataFrame:
    """A row for each session and test. Simulated sessions are left out unless asked for."""

    def rows(record: Record) -> Iterable[tuple[Any, ...]]:
        tasks = record.info.settings.tasks
        about = record.listing.started, record.listing.lesion_side, record.info.details.age
        for score in record.result.tests:
            yield (*about, *(getattr(score, name) for name in _THRESHOLD), tasks[score.task].unit)

    about = {"started": "str", "lesion_side": "category", "age": "float64"}
    return _frame(data_dir, simulated, about | _THRESHOLD | {"unit": "category"}, rows)


def trials(data_dir: Path | str | None = None, *, simulated: bool = False) -> pd.DataFrame:
    """A row for each answer that stands: voided and undone trials are not among them."""

    def rows(record: Record) -> Iterable[tuple[Any, ...]]:
        for number, answer in enumerate(answers(record.events), 1):
            shown = answer.trial
            test = shown.serves.name(record.listing.lesion_side)
            level = None if shown.kind == "control" else shown.level
            yield (
                *(number, test, shown.task, shown.field, shown.kind, shown.correct_choice),
                *(answer.choice or None, level, answer.response_s),
                *(answer.correct, answer.saw_nothing),
            )

    return _frame(data_dir, simulated, _TRIAL, rows)


def _frame(
    data_dir: Path | str | None,
    simulated: bool,
    kinds: dict[str, str],
    rows: Callable[[Record], Iterable[tuple[Any, ...]]],
) -> pd.DataFrame:
    with Database(data_dir) as database:
        sessions = [s for s in reversed(list_sessions(database)) if simulated or not s.simulated]
        lines = [
            (listing.patient, listing.id, listing.group, listing.simulated, *row)
            for listing, record in zip(sessions, load_records(database, sessions), strict=True)
            for row in rows(record)
        ]
    return pd.DataFrame(lines, columns=[*_SESSION, *kinds]).astype(_SESSION | kinds)
