"""Version 2 logs the policy's decisions, and gives every result a conclusion."""

import json
import sqlite3
from typing import Any

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Slot, Verdict
from bedside_app.domain.result import Prediction, Result
from bedside_app.records.clock import mark_dates_in_doubt
from bedside_app.records.event_rows import COLUMNS, insert_events
from bedside_app.records.migrations.version_1_log import typed_event, with_decisions
from bedside_app.records.outcomes import store_outcome
from bedside_app.records.people import stored_id
from bedside_app.records.record import LISTED_FIELDS
from bedside_app.scoring.scores import score_session

_SCHEMA = (
    "ALTER TABLE events RENAME COLUMN text TO data",
    "ALTER TABLE sessions ADD COLUMN tests_left INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE sessions ADD COLUMN conclusion TEXT",
    "ALTER TABLE sessions ADD COLUMN headline TEXT",
    "ALTER TABLE sessions ADD COLUMN reliability TEXT",
    "ALTER TABLE sessions ADD COLUMN not_before TEXT",
    """CREATE TABLE observations (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        at TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (session, at, text)
    )""",
    """CREATE TABLE declined (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        digest TEXT NOT NULL, UNIQUE (session, digest)
    )""",
    "CREATE INDEX corrections_by_session ON corrections (session)",
)
# The values under which version 1 ran, of the settings that it did not have. It had no screen, and
# its window paused at every change of test.
_NEW_SETTINGS: dict[str, dict[str, Any]] = {
    "staircase": {"min_complete_trials": 1},
    "checks": {"side_practice_trials": 0},
    "minutes": {"partner_trials": 0, "practice_trials": 5, "rest_every_min": 0},
    "screen": {"tasks": [], "block_trials": 38, "typical_min": 5, "longest_min": 12},
}
_NEW_LEVERS = {"fields": "blocked", "field_checks": "first"}


def upgrade(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        connection.execute(statement)
    _clean_ids(connection)
    mark_dates_in_doubt(
        connection, [each for (each,) in connection.execute("SELECT id FROM sessions")]
    )
    query = f"SELECT ending, {', '.join(LISTED_FIELDS)} FROM sessions"
    for ending, *listed in connection.execute(query).fetchall():
        connection.execute("SAVEPOINT session")
        try:
            _upgrade_session(connection, dict(zip(LISTED_FIELDS, listed, strict=True)), ending)
        except ValueError, LookupError, TypeError:
            # It was damaged before, and says so when it is opened. It must not hold up the rest.
            connection.execute("ROLLBACK TO session")
        connection.execute("RELEASE session")


def _clean_ids(connection: sqlite3.Connection) -> None:
    """Version 1 kept invisible characters, so that one patient could have two IDs.

    The change is logged at the session's start, so that each laptop logs the same one.
    """
    for (stored,) in connection.execute("SELECT DISTINCT patient FROM sessions").fetchall():
        if (clean := stored_id(stored)) == stored:
            continue
        ids = {"old": stored, "new": clean}
        for statement in (
            "INSERT INTO corrections SELECT id, started, 'patient', :old, :new FROM sessions"
            " WHERE patient = :old",
            "UPDATE sessions SET patient = :new WHERE patient = :old",
            "UPDATE OR IGNORE labels SET patient = :new WHERE patient = :old",
            # Of two labels that differ, neither is confirmed. The examiner is left a note of both.
            "INSERT OR IGNORE INTO observations SELECT id, started, 'This ID was stored twice, with"
            " the labels ' || one.confirmed_group || ' and ' || other.confirmed_group || '. Label"
            " it again.' FROM sessions, labels AS one, labels AS other WHERE sessions.patient ="
            " :new AND one.patient = :new AND other.patient = :old"
            " AND one.confirmed_group != other.confirmed_group",
            "UPDATE labels SET confirmed_group = '' WHERE patient = :new AND confirmed_group !="
            " (SELECT confirmed_group FROM labels WHERE patient = :old)",
            "DELETE FROM labels WHERE patient = :old",
        ):
            connection.execute(statement, ids)


def _upgrade_session(connection: sqlite3.Connection, listed: dict[str, Any], ending: Any) -> None:
    session = (listed["id"],)
    [(setup, stored_verdicts, stored_result)] = connection.execute(
        "SELECT info, verdicts, result FROM setups JOIN outcomes USING (session) WHERE session = ?",
        session,
    )
    setup = _with_new_settings(json.loads(setup))
    info = SessionInfo.model_validate(setup | listed)
    rows = connection.execute(
        f"SELECT {COLUMNS} FROM events WHERE session = ? ORDER BY position", session
    ).fetchall()
    verdicts = {Slot(*row[:2]): Verdict(*row[2:]) for row in json.loads(stored_verdicts)}
    events, verdicts = with_decisions(info, list(map(typed_event, rows)), verdicts, ending)
    result = score_session(info, events, verdicts, ending)
    if stored_result:
        result = _keeping_prediction(result, json.loads(stored_result)["prediction"])

    connection.execute(
        "UPDATE setups SET info = ? WHERE session = ?", (json.dumps(setup), *session)
    )
    connection.execute("DELETE FROM events WHERE session = ?", session)
    insert_events(connection, info.id, 0, events)
    store_outcome(connection, info.id, verdicts, result if ending else None)


def _with_new_settings(setup: dict[str, Any]) -> dict[str, Any]:
    settings = setup["settings"]
    for section, values in _NEW_SETTINGS.items():
        settings[section] = values | settings.get(section, {})
    for protocol in settings["protocols"].values():
        protocol |= _NEW_LEVERS
    return setup


def _keeping_prediction(result: Result, stored: dict[str, Any] | None) -> Result:
    """A prediction that was given, but would not be now, is kept as `withdrawn_prediction`."""
    if stored is None or result.prediction:
        return result
    return result.model_copy(update={"withdrawn_prediction": Prediction.model_validate(stored)})
