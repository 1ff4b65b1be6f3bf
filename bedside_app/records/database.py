"""Opens the database, and turns SQLite's failures into messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder, make_private_folder
from bedside_app.records.migrations import migrate

SCHEMA_VERSION = 2
_APPLICATION_ID = 0x42454453  # "BEDS"
_BUSY_WAIT_S = 30

# `sessions` holds only what lists show, so that a list of thousands reads few pages.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, patient TEXT NOT NULL, started TEXT NOT NULL, lesion_side TEXT NOT NULL,
    protocol TEXT NOT NULL, simulated INTEGER NOT NULL, ending TEXT, tests_scored INTEGER NOT NULL,
    tests_left INTEGER NOT NULL DEFAULT 0, conclusion TEXT, headline TEXT, reliability TEXT,
    not_before TEXT
);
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
CREATE TABLE IF NOT EXISTS labels (patient TEXT PRIMARY KEY, confirmed_group TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS observations (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (session, at, text)
);
CREATE TABLE IF NOT EXISTS declined (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    digest TEXT NOT NULL, UNIQUE (session, digest)
);
CREATE INDEX IF NOT EXISTS corrections_by_session ON corrections (session);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""

_DAMAGED = "is damaged or is not Bedside's. It was left as it is: move it aside or restore a backup"
_READ_ONLY = "cannot be written. Check that the folder is not read-only. What was saved is kept"
_FULL = "cannot be written: the disk is full or failing. Free some space. What was saved is kept"
_PROBLEMS = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_BUSY: "is held by another program. Close it and try again",
    sqlite3.SQLITE_CONSTRAINT: "was changed from another window. Open the session again",
}


class Database:
    """A connection to the records. Reading a folder that has none creates nothing."""

    def __init__(self, data_dir: Path | str | None, *, create: bool = False) -> None:
        self.folder = DataFolder.at(data_dir)
        path = self.folder.database
        self._checked = False
        with self.explained():
            if create and not path.exists():
                make_private_folder(path.parent)
                path.touch(mode=0o600)
            empty = not create and not (path.exists() and path.stat().st_size)
            self.connection = sqlite3.connect(
                ":memory:" if empty else path, timeout=_BUSY_WAIT_S, check_same_thread=False
            )
        try:
            with self.explained():
                self._prepare()
        except BedsideError:
            self.close()
            raise

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.explained():
            return self.connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and never on a damaged file."""
        self._check_once()
        with self.explained(), self.connection:
            yield self.connection

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise self._problem(_PROBLEMS.get(code, f"cannot be used: {error}")) from None
        except OSError as error:
            raise self._problem(f"cannot be written: {error.strerror}") from None

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self) -> None:
        [(application, version, tables)] = self.rows(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if not tables and not version:
            self.connection.executescript(_SCHEMA)
        elif version > SCHEMA_VERSION and application == _APPLICATION_ID:
            raise self._problem("comes from a newer Bedside. It was left as it is: update Bedside")
        elif application != _APPLICATION_ID or version < 1:
            raise self._problem(_DAMAGED)
        # secure_delete overwrites what is erased or corrected, which SQLite would only unlink.
        self.connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
        if 0 < version < SCHEMA_VERSION:
            self._check_once()
            migrate(self.connection, SCHEMA_VERSION)

    def _check_once(self) -> None:
        if not self._checked and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise self._problem(_DAMAGED)
        self._checked = True

    def _problem(self, what: str) -> BedsideError:
        return BedsideError(f"The records file {self.folder.database} {what}.")
