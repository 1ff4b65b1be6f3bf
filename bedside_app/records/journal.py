"""Writes one running session, with each event committed before the next trial."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Slot, Verdict
from bedside_app.domain.result import Result
from bedside_app.records.catalogue import get_session
from bedside_app.records.database import Database
from bedside_app.records.event_rows import insert_events
from bedside_app.records.folder import make_private_folder
from bedside_app.records.outcomes import store_outcome
from bedside_app.records.record import LISTED_FIELDS, Record, load_record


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


class Journal:
    def __init__(self, database: Database, session_id: str) -> None:
        self._database, self._id = database, session_id
        self._lock = SessionLock(database, session_id)

    @classmethod
    def begin(
        cls,
        data_dir: Path | str,
        info: SessionInfo,
        events: Sequence[Event],
        verdicts: Mapping[Slot, Verdict],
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
                    "INSERT INTO sessions (id, patient, started, lesion_side, protocol, simulated,"
                    " tests_scored) VALUES (?, ?, ?, ?, ?, ?, 0)",
                    listed,
                )
                setup = info.model_dump_json(exclude=LISTED_FIELDS)
                connection.execute("INSERT INTO setups VALUES (?, ?)", (info.id, setup))
                insert_events(connection, info.id, 0, events)
                store_outcome(connection, info.id, verdicts, None)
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

    def record(self) -> Record:
        return load_record(self._database, self._id)

    def append(
        self,
        position: int,
        events: Sequence[Event],
        verdicts: Mapping[Slot, Verdict],
        final: Result | None,
    ) -> None:
        """All together or not at all. `final` is the result, if the session has then ended."""
        self._lock.acquire()
        with self._database.transaction() as connection:
            insert_events(connection, self._id, position, events)
            store_outcome(connection, self._id, verdicts, final)
        if final:
            self.release()

    def release(self) -> None:
        self._lock.release()

    def close(self) -> None:
        self.release()
        self._database.close()
