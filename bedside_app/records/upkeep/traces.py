"""Finds and removes what one data folder holds of some patients.

A report shows its own session, under the ID that it then had, and the earlier sessions that then
had the same ID. So a report can show a patient only if it was issued under an ID that one of their
sessions has had. Both the logged corrections and the reports' own stamps are searched for those,
and a report that the records cannot account for goes too.
"""

import json
from collections.abc import Collection, Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import visible
from bedside_app.records.clock import lift_doubts_from
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.disk import remove, sync
from bedside_app.records.people import delete_orphans
from bedside_app.records.small_files import read_small

ERASED = "(erased)"
_ID_CORRECTIONS = "SELECT session, old, new FROM corrections WHERE what = 'patient'"


@dataclass(frozen=True)
class Traces:
    """What one data folder holds of some sessions and patient IDs."""

    database: Database
    patients: frozenset[str]
    sessions: list[str]
    reports: list[Path]  # the folders that show them, or may
    strays: list[Path]  # among the reports, but of no session in the records
    named: bool  # whether a session, a correction or a stamp has one of the IDs

    @property
    def others_reports(self) -> list[Path]:
        return [path for path in self.reports if path.name not in self.sessions]

    def remove(self) -> None:
        """Files go first, so that after a failure the records still say whose they are."""
        database, folder = self.database, self.database.folder
        for path in (*self.reports, *self.strays):
            remove(path)
        if self.reports or self.strays:
            sync(folder.all_reports)
        if not (self.sessions or self.named):
            return
        folder.uncompacted.touch(mode=0o600)
        with database.transaction() as connection:
            for session in self.sessions:
                gone = "DELETE FROM sessions WHERE id = ? RETURNING started"
                for (started,) in connection.execute(gone, (session,)).fetchall():
                    if database.version > 1:
                        lift_doubts_from(connection, started)
            if database.has_keys:
                delete_orphans(connection)
            else:
                connection.execute(
                    "DELETE FROM labels WHERE patient NOT IN (SELECT patient FROM sessions)"
                )
            spellings = {name for _, *change in database.rows(_ID_CORRECTIONS) for name in change}
            for stored in (name for name in spellings if visible(name) in self.patients):
                for column in ("old", "new"):
                    connection.execute(
                        f"UPDATE corrections SET {column} = ?"
                        f" WHERE what = 'patient' AND {column} = ?",
                        (ERASED, stored),
                    )


def find_traces(
    database: Database, patients: Collection[str] = (), sessions: Collection[str] = ()
) -> Traces:
    """Finds these sessions, and these patient IDs in logged corrections and in reports."""
    patients, sessions = frozenset(patients), frozenset(sessions)
    ids = ids_by_session(database)
    own = [each for each in ids if each in sessions]
    spellings = {name for had in ids.values() for name in had if visible(name) in patients}
    aliases = spellings.union(patients, *(ids[session] for session in own))

    folders = sorted(database.folder.all_reports.glob("*"))
    stamped = {path.name: read_stamps(path) for path in folders}
    # A stamp that holds any of these digests of IDs, or any of these sessions, may show them.
    clues = {*map(digest, aliases), *sessions}
    clues.update(*(stamped[session][0] for session in own if session in stamped))
    reports = [
        path
        for path in folders
        if path.name in ids
        and (ids[path.name] & aliases or any(clues & found for found in stamped[path.name]))
    ]
    digests = set(map(digest, patients))
    named = bool(spellings) or any(digests & under for under, _ in stamped.values())
    strays = [path for path in folders if path.name not in ids]
    return Traces(database, patients, own, reports, strays, named)


def ids_by_session(database: Database) -> dict[str, set[str]]:
    """Every ID that each session has had."""
    ids = {each: {patient} for each, patient in database.rows("SELECT id, patient FROM sessions")}
    for session, *change in database.rows(_ID_CORRECTIONS):
        ids.get(session, set()).update(set(change) - {ERASED})
    return ids


def logged_ids(database: Database, sessions: Container[str] | None = None) -> set[str]:
    """Every ID that these sessions have had. None stands for all sessions."""
    return {
        visible(name)
        for session, had in ids_by_session(database).items()
        for name in had
        if sessions is None or session in sessions
    }


def read_stamps(reports: Path) -> tuple[set[str], set[str]]:
    """The digests of the IDs under which these reports were issued, and the sessions they show."""
    under, shown = set[str](), set[str]()
    for path in reports.glob("report-*.json"):
        with suppress(OSError, BedsideError, RecursionError, ValueError, LookupError, TypeError):
            stamp = json.loads(read_small(path))
            under.add(stamp["sources"]["patient"])
            shown.update(stamp.get("earlier_sessions", ()))
    return under, shown


def compact(database: Database) -> bool:
    """Rewrites the database, whose unused space can hold copies of rows that were deleted.

    Returns False if that must wait for room on the disk, or for another window.
    """
    if database.folder.uncompacted.exists():
        try:
            database.rows("VACUUM")
            [(busy, *_)] = database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        except BedsideError:
            return False
        if busy:
            return False
        remove(database.folder.uncompacted)
    return True
