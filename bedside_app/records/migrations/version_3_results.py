"""Stored setups and results, rewritten for version 3.

Version 2 had no findings for single tasks, and could call the fields alike after one task. Each
result is read again from its answers. It keeps its thresholds, and says so if its findings change.
"""

import json
import sqlite3
from itertools import groupby
from typing import Any

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.result import Result
from bedside_app.records.earlier import visits_before
from bedside_app.records.event_rows import COLUMNS, from_row
from bedside_app.records.history import history_from
from bedside_app.records.outcomes import read_verdicts, store_outcome
from bedside_app.scoring.change import Baseline
from bedside_app.scoring.scores import score_session

_LISTED = ("id", "patient", "started", "lesion_side", "protocol", "simulated")
_SESSIONS = f"""
    SELECT person, ending, {", ".join(_LISTED)} FROM sessions
    ORDER BY person, julianday(coalesce(not_before, started)), rowid
"""


def upgrade_results(connection: sqlite3.Connection) -> None:
    """Runs after version 3's changes to the tables, and before the checksums are computed."""
    for person, sessions in groupby(connection.execute(_SESSIONS).fetchall(), lambda row: row[0]):
        done: dict[str, Baseline] = {}
        for _, ending, *values in sessions:
            listed = dict(zip(_LISTED, values, strict=True))
            try:
                done[listed["id"]] = _upgrade(connection, person, listed, ending, done)
            except ValueError, LookupError, TypeError:
                continue  # it was damaged before, and says so when it is opened


def _upgrade(
    connection: sqlite3.Connection,
    person: str,
    listed: dict[str, Any],
    ending: Any,
    earlier: dict[str, Baseline],
) -> Baseline:
    def rows(query: str, key: str) -> list[Any]:
        return connection.execute(query, (key,)).fetchall()

    def load(session: str) -> Baseline:
        if session not in earlier:
            raise BedsideError(f"Session {session} is damaged.")
        return earlier[session]

    session = listed["id"]
    [(setup, stored_verdicts, stored)] = rows(
        "SELECT info, verdicts, result FROM setups JOIN outcomes USING (session) WHERE session = ?",
        session,
    )
    info = SessionInfo.model_validate(json.loads(setup) | listed)
    query = f"SELECT {COLUMNS} FROM events WHERE session = ? ORDER BY position"
    events, verdicts = list(map(from_row, rows(query, session))), read_verdicts(stored_verdicts)
    if stored:
        history = history_from(visits_before(rows, person, session), info.settings, load)
        new = score_session(info, events, verdicts, ending, history)
        store_outcome(
            connection, session, verdicts, _revised(Result.model_validate_json(stored), new)
        )
    connection.execute(
        "UPDATE setups SET info = json_set(info, '$.assumptions', json(?)) WHERE session = ?",
        (info.assumptions.model_dump_json(), session),
    )
    return Baseline(info, events, verdicts)


def _revised(old: Result, new: Result) -> Result:
    reasons = []
    newly_flagged = any(each.flagged for each in new.omissions.values())
    if new.conclusion.code != old.conclusion.code or newly_flagged:
        reasons.append(
            "This result was revised in Bedside 0.3.0, which judges each task separately and "
            f"allows for missed trials. It used to say: “{old.conclusion.headline}”"
        )
    else:
        headline = old.conclusion.headline
        conclusion = new.conclusion.model_copy(update={"headline": headline})
        summary = [headline, *new.summary[1:]]
        new = new.model_copy(update={"conclusion": conclusion, "summary": summary})
    withdrawn = None if new.prediction else old.prediction or old.withdrawn_prediction
    if withdrawn:
        reasons.append(
            f"The lesion group that an earlier release gave is withdrawn. {new.no_prediction}"
        )
    kept = new.model_copy(update={"tests": old.tests, "withdrawn_prediction": withdrawn})
    return kept.revised(" ".join(reasons)) if reasons else kept
