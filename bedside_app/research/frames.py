"""The records as pandas DataFrames, for analysis in Python. They hold no typed notes."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from bedside_app.domain.events import answers
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record, load_records

_SESSION_COLUMNS = {"patient": "str", "session": "str", "group": "str", "simulated": "bool"}
_THRESHOLD_COLUMNS = {
    "started": "str",
    "lesion_side": "category",
    "age": "float64",
    **dict.fromkeys(("test", "task", "field", "status"), "category"),
    **dict.fromkeys(("threshold", "low", "high"), "float64"),
    "trials": "int64",
    "unit": "category",
}
_TRIAL_COLUMNS = {
    "trial": "int64",
    **dict.fromkeys(("test", "task", "field", "kind", "correct_choice", "choice"), "category"),
    **dict.fromkeys(("level", "response_s"), "float64"),
    **dict.fromkeys(("correct", "saw_nothing"), "bool"),
}


def thresholds(data_dir: Path | str | None = None, *, simulated: bool = False) -> pd.DataFrame:
    """A row for each session and test. Simulated sessions are left out unless asked for."""
    return _frame(data_dir, simulated, _THRESHOLD_COLUMNS, _threshold_rows)


def trials(data_dir: Path | str | None = None, *, simulated: bool = False) -> pd.DataFrame:
    """A row for each answer, without those that were voided or undone."""
    return _frame(data_dir, simulated, _TRIAL_COLUMNS, _trial_rows)


def _threshold_rows(record: Record) -> Iterator[dict[str, Any]]:
    for score in record.result.tests:
        yield dict(score) | {
            "started": record.listing.started,
            "lesion_side": record.listing.lesion_side,
            "age": record.info.details.age,
            "unit": record.info.settings.tasks[score.task].unit,
        }


def _trial_rows(record: Record) -> Iterator[dict[str, Any]]:
    for number, answer in enumerate(answers(record.events), 1):
        trial = answer.trial
        yield {
            "trial": number,
            "test": trial.serves.name(record.listing.lesion_side),
            "task": trial.task,
            "field": trial.field,
            "kind": trial.kind,
            "correct_choice": trial.correct_choice,
            "choice": answer.choice or None,
            "level": None if trial.kind == "control" else trial.level,
            "response_s": answer.response_s,
            "correct": answer.correct,
            "saw_nothing": answer.saw_nothing,
        }


def _frame(
    data_dir: Path | str | None,
    simulated: bool,
    columns: dict[str, str],
    rows_of: Callable[[Record], Iterator[dict[str, Any]]],
) -> pd.DataFrame:
    rows = []
    with Database(data_dir) as database:
        sessions = [s for s in reversed(list_sessions(database)) if simulated or not s.simulated]
        for record in load_records(database, sessions):
            listing = record.listing
            session = listing.patient, listing.id, listing.group, listing.simulated
            rows += [(*session, *(row[name] for name in columns)) for row in rows_of(record)]
    dtypes = _SESSION_COLUMNS | columns
    return pd.DataFrame(rows, columns=list(dtypes)).astype(dtypes)
