"""Writes one running session, with each event committed before the next trial."""

import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Slot, Verdict
from bedside_app.domain.result import Result
from bedside_app.records.catalogue import get_session
from bedside_app.records.clock import clock_warning, mark_dates_in_doubt
from bedside_app.records.database import Database
from bedside_app.records.event_rows import insert_events
from bedside_app.records.locks import SessionLock
from bedside_app.records.outcomes import store_outcome
from bedside_app.records.people import key_for
from bedside_app.records.record import LISTED_FIELDS, Record, load_record


class Journal:
    def __init__(self, database: Database, session_id: str) -> None:
        self._database, self._id = database, session_id
        self._lock = SessionLock(database.folder, session_id)
        self._file = self._stat()
        self.notices: list[str] = []

    @classmethod
    def begin(
        cls,
        data_dir: Path | str,
        info: SessionInfo,
        events: Sequence[Event],
        verdicts: Mapping[Slot, Verdict],
    ) -> Self:
        """Stores a new session, with the events and verdicts that it has so far."""
        with ExitStack() as on_failure:
            database = on_failure.enter_context(Database(data_dir, create=True))
            journal = cls(database, info.id)
            on_failure.callback(journal.release)
            journal._take_over()
            if warning := clock_warning(database, info.started):
                journal.notices.append(warning)
            with database.transaction() as connection:
                _insert_session(connection, info)
                insert_events(connection, info.id, 0, events)
                store_outcome(connection, info.id, verdicts, None)
            on_failure.pop_all()
        return journal

    @classmethod
    def reopen(cls, data_dir: Path | str, session_id: str) -> Self:
        with ExitStack() as on_failure:
            database = on_failure.enter_context(Database(data_dir))
            journal = cls(database, get_session(database, session_id).id)
            on_failure.callback(journal.release)
            journal._take_over()
            on_failure.pop_all()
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
        """Commits all the events or none. `final` is the result, if they end the session."""
        if not self._lock.held:
            self._take_over()
            self._require_unchanged(position)
        with self._database.transaction() as connection:
            insert_events(connection, self._id, position, events)
            store_outcome(connection, self._id, verdicts, final)
        if final:
            self.release()

    def append_after_ending(self, position: int, event: Event) -> None:
        """Commits an event that leaves the session ended, and its outcome as it was."""
        with self._database.transaction() as connection:
            insert_events(connection, self._id, position, [event])

    def release(self) -> None:
        self._lock.release()

    def close(self) -> None:
        self.release()
        self._database.close()

    def _take_over(self) -> None:
        self._lock.acquire()
        self._database.use_write_ahead_log()

    def _stat(self) -> os.stat_result:
        with self._database.explain_errors():
            return self._database.folder.database.stat()

    def _require_unchanged(self, logged: int) -> None:
        """A correction, a merge or a restore may have run while the session's lock was released."""
        stored = self._database.rows("SELECT count(*) FROM events WHERE session = ?", self._id)
        if stored != [(logged,)] or not os.path.samestat(self._file, self._stat()):
            self.release()
            raise BedsideError(
                f"Session {self._id} was changed from another window. Open the session again."
            )


def _insert_session(connection: sqlite3.Connection, info: SessionInfo) -> None:
    person = key_for(connection, info.patient, simulated=info.simulated)
    connection.execute(
        "INSERT INTO sessions (id, patient, started, lesion_side, protocol, simulated, person,"
        " tests_scored) VALUES (:id, :patient, :started, :lesion_side, :protocol, :simulated,"
        " :person, 0)",
        dict(info) | {"person": person},
    )
    mark_dates_in_doubt(connection, [info.id])
    setup = info.model_dump_json(exclude=set(LISTED_FIELDS))
    connection.execute("INSERT INTO setups VALUES (?, ?)", (info.id, setup))
