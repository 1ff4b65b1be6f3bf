"""Version 3 gives each person a permanent key."""

import sqlite3

from bedside_app.records.digests import digest
from bedside_app.records.migrations.version_3_results import upgrade_results

_SCHEMA = (
    "ALTER TABLE sessions ADD COLUMN person TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX sessions_by_person ON sessions (person)",
    "ALTER TABLE labels ADD COLUMN affected_field TEXT NOT NULL DEFAULT ''",
)


def upgrade(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        connection.execute(statement)
    keys: dict[tuple[str, int], str] = {}
    query = "SELECT id, patient, simulated FROM sessions ORDER BY julianday(started), id"
    for session, patient, simulated in connection.execute(query).fetchall():
        key = keys.setdefault((patient, simulated), f"p{digest(session)[:16]}")
        connection.execute("UPDATE sessions SET person = ? WHERE id = ?", (key, session))
    upgrade_results(connection)
