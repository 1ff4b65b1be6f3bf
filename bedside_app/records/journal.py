"""Writes one running session, with each event committed before the next trial."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import SCORED, Slot, Verdict
from bedside_app.domain.result import Result
from bedside_app.records.catalogue import get_session
from bedside_app.records.database import Database
from bedside_app.records.folder import make_private_folder
from bedside_app.records.record import LISTED_FIELDS, load_record, verdicts_json


class SessionLock:
    """Keeps two windows from driving one session. The system lets go of it after a kill."""

    def __init__(self, database: Database, session_id: str) -> None:
        self._database, self._id = database, session_id
        self._path = database.folder.lock(session_id)
        self._lock = FileLock(self._path, blocking=False, thread_local=False)

    def acquire(self) -> Self:
        if not self._lock.is_locked:
            with self._database.explained():
                make_private_folder(self._path.parent)
                try:
                    self._lock.acquire()
                except Timeout:
                    raise BedsideError(f"Session {self._id} is open in another window.") from None
        return self

    def release(self, *_: object) -> None:
        self._lock.release(force=True)

    __enter__, __exit__ = acquire, release


def insert_event(connection: sqlite3.Connection, session: str, position: int, event: Event) -> None:
    marks = ", ".join("?" * (len(event) + 2))
    connection.execute(f"INSERT INTO events VALUES ({marks})", (session, position, *event))


class Journal:
    def __init__(self, database: Database, session_id: str) -> None:
        self._database, self._id = database, session_id
        self._lock = SessionLock(database, session_id)

    @classmethod
    def begin(
        cls, data_dir: Path | str, info: SessionInfo, verdicts: Mapping[Slot, Verdict]
    ) -> Self:
        journal = cls(Database(data_dir, create=True), info.id)
        listed = (
            info.id,
            info.patient,
            info.started,
            info.lesion_side,
            info.protocol,
            info.simulated,
        )
        try:
            with journal._database.transaction() as connection:
                journal._lock.acquire()
                connection.execute(
                    "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, NULL, 0)", listed
                )
                setup = info.model_dump_json(exclude=LISTED_FIELDS)
                connection.execute("INSERT INTO setups VALUES (?, ?)", (info.id, setup))
                outcome = info.id, verdicts_json(verdicts)
                connection.execute("INSERT INTO outcomes VALUES (?, ?, NULL)", outcome)
        except BaseException:
            journal.close()
            raise
        return journal

    @classmethod
    def reopen(cls, data_dir: Path | str, session_id: str) -> Self:
        database = Database(data_dir)
        try:
            journal = cls(database, get_session(database, session_id).id)
            journal._lock.acquire()
        except BaseException:
            database.close()
            raise
        return journal

    def info(self) -> SessionInfo:
        return load_record(self._database, self._id).info

    def events(self) -> list[Event]:
        return load_record(self._database, self._id).events

    def append(
        self, position: int, event: Event, verdicts: Mapping[Slot, Verdict], final: Result | None
    ) -> None:
        """`final` is the result, if this event ends the session."""
        self._lock.acquire()
        scored = sum(verdict.status in SCORED for verdict in verdicts.values())
        with self._database.transaction() as connection:
            insert_event(connection, self._id, position, event)
            connection.execute(
                "UPDATE sessions SET ending = ?, tests_scored = ? WHERE id = ?",
                (final and final.ending, scored, self._id),
            )
            connection.execute(
                "UPDATE outcomes SET verdicts = ?, result = ? WHERE session = ?",
                (verdicts_json(verdicts), final and final.model_dump_json(), self._id),
            )
        if final:
            self.release()

    def release(self) -> None:
        self._lock.release()

    def close(self) -> None:
        self.release()
        self._database.close()
