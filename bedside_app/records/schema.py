"""The tables of the records, and the checks that SQLite cannot make by itself."""

import sqlite3
from contextlib import closing

SCHEMA_VERSION = 3
APPLICATION_ID = 0x42454453  # "BEDS"

# `sessions` holds only what lists show, so that a list of thousands reads few pages.
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, patient TEXT NOT NULL, started TEXT NOT NULL, lesion_side TEXT NOT NULL,
    protocol TEXT NOT NULL, simulated INTEGER NOT NULL, ending TEXT, tests_scored INTEGER NOT NULL,
    tests_left INTEGER NOT NULL DEFAULT 0, conclusion TEXT, headline TEXT, reliability TEXT,
    not_before TEXT, person TEXT NOT NULL DEFAULT '', moves TEXT NOT NULL DEFAULT ''
);
CREATE INDEX IF NOT EXISTS sessions_by_person ON sessions (person);
CREATE INDEX IF NOT EXISTS sessions_by_patient ON sessions (patient);
CREATE TABLE IF NOT EXISTS setups (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, info TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS outcomes (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    verdicts TEXT NOT NULL, result TEXT
);
CREATE TABLE IF NOT EXISTS events (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, position INTEGER NOT NULL,
    type TEXT NOT NULL, at TEXT NOT NULL, data TEXT, task TEXT, field TEXT, kind TEXT, level REAL,
    part TEXT, seed INTEGER, served_task TEXT, served_field TEXT, correct_choice TEXT,
    choice TEXT, response_s REAL, mode TEXT,
    PRIMARY KEY (session, position)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS corrections (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at TEXT NOT NULL, what TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS facts (
    person TEXT NOT NULL, what TEXT NOT NULL, value TEXT NOT NULL, edits TEXT NOT NULL,
    PRIMARY KEY (person, what)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS checksums (
    subject TEXT PRIMARY KEY, total INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS observations (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (session, at, text)
);
CREATE TABLE IF NOT EXISTS declined (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    digest TEXT NOT NULL, UNIQUE (session, digest)
);
CREATE INDEX IF NOT EXISTS corrections_by_session ON corrections (session);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""

# Finds a zeroed sector in records that had no checksums when it happened.
DAMAGED_SESSIONS = """
    SELECT id FROM sessions
    LEFT JOIN setups ON setups.session = id LEFT JOIN outcomes ON outcomes.session = id
    WHERE info IS NULL OR verdicts IS NULL OR julianday(started) IS NULL
        OR NOT (json_valid(info) AND json_valid(verdicts) AND json_valid(coalesce(result, '0')))
        OR instr(CAST(info || verdicts || coalesce(result, '') AS BLOB), x'00')
        OR (SELECT count(*) - 1 != max(position) FROM events WHERE session = id)
    LIMIT 1
"""


def has_expected_tables(connection: sqlite3.Connection) -> bool:
    """A changed letter in a table's definition is valid SQL, and no checksum covers it."""
    query = """
        SELECT m.name, c.*, k.* FROM sqlite_master AS m, pragma_table_info(m.name) AS c
        LEFT JOIN pragma_foreign_key_list(m.name) AS k
        WHERE m.type = 'table' AND m.name NOT LIKE 'sqlite%'
    """
    with closing(sqlite3.connect(":memory:")) as new:
        new.executescript(SCHEMA)
        return set(connection.execute(query)) == set(new.execute(query))
