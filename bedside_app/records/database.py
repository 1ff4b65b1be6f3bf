"""Opens the database, and turns SQLite's failures into messages."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from bedside_app.domain.errors import BedsideError
from bedside_app.records import checksums, schema
from bedside_app.records.disk import make_private_folder
from bedside_app.records.folder import DataFolder
from bedside_app.records.people import (
    FIRST_VERSION_WITH_KEYS,
    Person,
    people_before_keys,
    read_people,
)
from bedside_app.records.schema import APPLICATION_ID, SCHEMA_VERSION

_BUSY_WAIT_S = 30

RESTORE_ADVICE = "`bedside restore` brings back a backup, and keeps what it replaces"
_DAMAGED = f"is damaged or is not Bedside's. It was left as it is: {RESTORE_ADVICE}"
_READ_ONLY = (
    "cannot be written. Check that the folder is not read-only, nor a backup from an older "
    "Bedside. What was saved is kept"
)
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


class DamageError(BedsideError):
    """The records hold something that Bedside cannot have written."""


class Database:
    """A connection to the records. Reading a folder that has none creates nothing.

    Older records are upgraded unless `upgrade` is false. They can then only be verified, copied and
    erased from.
    """

    def __init__(
        self, data_dir: Path | str | None, *, create: bool = False, upgrade: bool = True
    ) -> None:
        self.folder = DataFolder.at(data_dir)
        path = self.folder.database
        self._checked = self._usable = self._keeps_checksums = False
        with self.explain_errors():
            if path.exists() and not path.stat().st_size and self._was_used():
                raise self._problem(_DAMAGED)
            if create and not path.exists():
                make_private_folder(path.parent)
                path.touch(mode=0o600)
            self.connection = _connect(path if create or self.folder.has_records else ":memory:")
        try:
            with self.explain_errors():
                self.stored_version = self._prepare()
                self.version = self.stored_version
                if upgrade and self.version < SCHEMA_VERSION:
                    self._upgrade(in_place=create or not self.folder.is_backup)
        except BaseException:
            self.close()
            raise
        self._usable = True

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.explain_errors():
            return self.connection.execute(query, values).fetchall()

    @property
    def has_keys(self) -> bool:
        """Whether these records have person keys and checksums."""
        return self.version >= FIRST_VERSION_WITH_KEYS

    def people(self) -> list[Person]:
        with self.explain_errors():
            return (read_people if self.has_keys else people_before_keys)(self.connection)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Commits all of the writes or none. A damaged file is refused before any of them."""
        self._check_once()
        with self.explain_errors(), self.connection:
            if self.has_keys and not self._keeps_checksums:
                checksums.create_triggers(self.connection)
                self._keeps_checksums = True
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    @contextmanager
    def explain_errors(self) -> Iterator[None]:
        """Turns a failure of SQLite or of the disk into a message for the user."""
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            # An error with no code is about stored bytes that are not text.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            unknown = f"cannot be used: {error}. If it is damaged, {RESTORE_ADVICE}"
            raise self._problem(_PROBLEMS.get(code, unknown)) from None
        except UnicodeDecodeError:
            raise self._problem(_DAMAGED) from None
        except OSError as error:
            raise self._problem(f"cannot be written: {error.strerror}") from None

    def use_write_ahead_log(self) -> None:
        """Turns write-ahead logging on, so that no reader can make a session's commit wait."""
        self._check_once()
        # It is tried repeatedly. SQLite's busy timeout does not apply to this change, and another
        # window that closes can reverse it until this connection has read something.
        deadline = time.monotonic() + _BUSY_WAIT_S
        with self.explain_errors():
            while True:
                try:
                    [(granted,)] = self.connection.execute("PRAGMA journal_mode = WAL")
                    self.connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
                    if self.connection.execute("PRAGMA journal_mode").fetchall() == [(granted,)]:
                        return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def verify(self, verified_copy: Database | None = None) -> set[str]:
        """Reads everything, and raises DamageError unless it is whole.

        It is faster with a `verified_copy` that shares most sessions and that nobody else can write
        to. Returns the sessions that are identical in both.
        """
        identical = set[str]()
        if self.rows("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self._problem(_DAMAGED)
        if self.has_keys:
            with self.explain_errors():
                if not schema.has_expected_tables(self.connection):
                    raise self._problem(_DAMAGED)
                if verified_copy:
                    with self.attached(verified_copy):
                        identical = checksums.identical_sessions(self.connection)
                for subject in checksums.damaged_subjects(self.connection, identical):
                    is_session = self.rows("SELECT 1 FROM sessions WHERE id = ?", subject)
                    raise self.damaged_session(subject) if is_session else self._problem(_DAMAGED)
        for (session,) in self.rows(schema.DAMAGED_SESSIONS):
            raise self.damaged_session(session)
        self._checked = True
        return identical

    def verify_session(self, session_id: str) -> None:
        with self.explain_errors():
            if not checksums.session_is_whole(self.connection, session_id):
                raise self.damaged_session(session_id)

    @contextmanager
    def attached(self, other: Database) -> Iterator[None]:
        """Meanwhile, queries can read its tables as `other.sessions` and so on."""
        self.rows("ATTACH ? AS other", str(other.folder.database))
        try:
            yield
        finally:
            self.rows("DETACH other")

    def damaged_session(self, session_id: str) -> DamageError:
        return DamageError(
            f"Session {session_id} in {self.folder.database} is damaged. It was left as it is: "
            f"{RESTORE_ADVICE}."
        )

    def close(self) -> None:
        if self._usable:
            # The last connection to close turns write-ahead logging off, so that the file can be
            # opened even on a full or read-only disk. For any other connection this fails at once.
            with suppress(sqlite3.DatabaseError):
                self.connection.executescript(
                    "PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;"
                )
        self._usable = False
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _was_used(self) -> bool:
        """Whether sessions were stored here, so that an empty database must have been damaged."""
        signs = self.folder.locks, self.folder.all_reports, self.folder.last_backup
        return any(sign.exists() for sign in signs)

    def _prepare(self) -> int:
        """Creates the tables if there are none, and returns the version of the records."""
        [(application, version, tables)] = self.rows(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if not tables and not version:
            self.connection.executescript(schema.SCHEMA)
        elif version > SCHEMA_VERSION and application == APPLICATION_ID:
            raise self._problem("comes from a newer Bedside. It was left as it is: update Bedside")
        elif application != APPLICATION_ID or version < 1:
            raise self._problem(_DAMAGED)
        # secure_delete overwrites what is erased or corrected, which SQLite would only unlink.
        # Without fullfsync, a power cut can lose a commit on macOS.
        self.connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            " PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
        )
        return int(version) or SCHEMA_VERSION

    def _upgrade(self, *, in_place: bool) -> None:
        # Imported here because the migrations import this module, and all of the statistics.
        from bedside_app.records.migrations import migrate

        self._check_once()
        folder = self.folder
        if in_place and all(os.access(path, os.W_OK) for path in (folder.root, folder.database)):
            migrate(self.connection, keep_in=None if folder.is_in_draft else folder)
        else:
            # A backup, or a read-only disk, is left as it is: a copy in memory is upgraded.
            stored, self.connection = self.connection, _connect(":memory:")
            with closing(stored):
                stored.backup(self.connection)
            migrate(self.connection, keep_in=None)
            self.connection.execute("PRAGMA query_only = ON")
        self.version = SCHEMA_VERSION

    def _check_once(self) -> None:
        if not self._checked and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise self._problem(_DAMAGED)
        self._checked = True

    def _problem(self, what: str) -> BedsideError:
        kind = DamageError if what == _DAMAGED else BedsideError
        return kind(f"The records file {self.folder.database} {what}.")


def open_if_whole(
    folder: DataFolder, *, upgrade: bool = True, verified_copy: Database | None = None
) -> Database | None:
    """The verified records, or None if they are absent, empty or damaged."""
    if folder.has_records:
        with suppress(DamageError), ExitStack() as unless_whole:
            database = unless_whole.enter_context(Database(folder.root, upgrade=upgrade))
            database.verify(verified_copy)
            unless_whole.pop_all()
            return database
    return None


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_BUSY_WAIT_S, check_same_thread=False)
    checksums.register_function(connection)
    return connection
