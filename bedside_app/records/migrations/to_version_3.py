"""Version 3 gives each person a permanent key, stores checksums, and judges each task separately.

Version 2 had no findings for single tasks, and could call the fields alike after one task. Each
result is therefore scored again. It keeps its thresholds, and says so if its findings change.
"""

import json
import sqlite3
from itertools import groupby
from typing import Any

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.result import Result
from bedside_app.records.checksums import store_checksums
from bedside_app.records.digests import digest
from bedside_app.records.earlier import visits_before
from bedside_app.records.event_rows import COLUMNS, from_row
from bedside_app.records.outcomes import read_verdicts, store_outcome
from bedside_app.records.people import Fact, people_before_keys, store_people
from bedside_app.records.record import LISTED_FIELDS, history_from
from bedside_app.scoring.change import Baseline
from bedside_app.scoring.scores import score_session

_SCHEMA = (
    "ALTER TABLE sessions ADD COLUMN person TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE sessions ADD COLUMN moves TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX sessions_by_person ON sessions (person)",
    """CREATE TABLE facts (
        person TEXT NOT NULL, what TEXT NOT NULL, value TEXT NOT NULL, edits TEXT NOT NULL,
        PRIMARY KEY (person, what)
    ) WITHOUT ROWID""",
    "CREATE TABLE checksums (subject TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID",
    "DROP TABLE labels",
)
_SESSIONS = f"""
    SELECT person, ending, {", ".join(LISTED_FIELDS)} FROM sessions
    ORDER BY person, julianday(coalesce(not_before, started)), rowid
"""


def upgrade(connection: sqlite3.Connection) -> None:
    people = people_before_keys(connection)
    groups = dict(connection.execute("SELECT patient, confirmed_group FROM labels").fetchall())
    for person in people:
        if not person.simulated and (group := groups.get(person.patient)) is not None:
            # Two laptops' marks agree if their labels do. Otherwise a merge asks which is right.
            person.facts["group"] = Fact(group, frozenset([digest(group)[:12]]))
    for statement in _SCHEMA:
        connection.execute(statement)
    store_people(connection, people)
    _upgrade_results(connection)
    store_checksums(connection)


def _upgrade_results(connection: sqlite3.Connection) -> None:
    """Oldest visit first, since each result is compared with those before it."""
    for person, sessions in groupby(connection.execute(_SESSIONS).fetchall(), lambda row: row[0]):
        done: dict[str, Baseline] = {}
        for _, ending, *values in sessions:
            listed = dict(zip(LISTED_FIELDS, values, strict=True))
            try:
                done[listed["id"]] = _upgrade_session(connection, person, listed, ending, done)
            except ValueError, LookupError, TypeError:
                continue  # it was damaged before, and says so when it is opened


def _upgrade_session(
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
    """The new result with the old thresholds, and a note of anything that it no longer says."""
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
