"""Adds another laptop's records to these. The other folder is only read."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bedside_app.domain.errors import explain_failure
from bedside_app.records.clinic import adopt_clinic_settings
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.disk import (
    make_private_folder,
    publish,
    remove,
    require_closed,
)
from bedside_app.records.folder import DataFolder
from bedside_app.records.locks import exclusive_use, holding_reports
from bedside_app.records.people import store_people
from bedside_app.records.record import load_record
from bedside_app.records.small_files import read_small
from bedside_app.records.upkeep.correcting import apply_corrections, rescored
from bedside_app.records.upkeep.erasing import Erasure, set_aside_copies
from bedside_app.records.upkeep.questions import Answers, Interview, Plan
from bedside_app.records.upkeep.reconciling import Changes, reconcile
from bedside_app.records.upkeep.tombstones import add_tombstones
from bedside_app.records.upkeep.traces import compact, find_traces, ids_by_session, read_stamps
from bedside_app.records.upkeep.verified_copies import set_aside, working_copy

_LOG_TABLES = ("setups", "outcomes", "events")
_IDENTITY_COLUMNS = ("id", "patient", "person", "moves")


def plan_merge(folder: DataFolder, other: Path, answers: Answers | None = None) -> Plan:
    """What `merge` would do and ask, given these answers. It changes nothing."""
    ask = Interview(answers)
    with holding_reports(folder), _open_both(folder, other, create=False) as (database, incoming):
        changes = reconcile(database, incoming, ask)
    found, notes = changes.summary(), changes.notes()
    if found:
        return Plan([f"To merge: {found}.", *notes], ask.questions)
    nothing = "Nothing else is new." if notes or ask.questions else f"{other} holds nothing new."
    return Plan([*notes, nothing], ask.questions)


def merge(folder: DataFolder, other: Path, answers: Answers | None = None) -> list[str]:
    """Returns sentences that say what was done. Merging again changes nothing."""
    ask = Interview(answers)
    with (
        exclusive_use(folder, "merge"),
        _open_both(folder, other, create=True) as (database, incoming),
    ):
        changes = reconcile(database, incoming, ask)
        ask.require_answers()
        notes, erased_ids = changes.notes(), set[str]()
        if changes.overruled:
            outdated = find_traces(database, (), changes.overruled).reports
            require_closed(outdated)
            kept = set_aside(folder, database, incoming)
            notes.append(f"The records as they were are kept in {kept}.")
            for path in outdated:
                remove(path)
        if changes.erased:
            people = [each.person for each in changes.erased if each.finding != "misfiled"]
            with set_aside_copies(folder) as copies:
                erasure = Erasure(database, copies, people, changes.people)
                notes += erasure.carry_out()
            erased_ids = erasure.ids
        add_tombstones(folder, changes.tombstones)
        _write(database, incoming, changes)
        if erased_ids:  # a session that was misfiled under one has only now left it
            find_traces(database, erased_ids).remove()
            compact(database)
        make_private_folder(folder.locks)  # the sign of a folder in use, as opposed to a backup
        _take_reports(database, incoming.folder)
        adopt_clinic_settings(folder, incoming.folder)
    nothing = "No session was added or changed." if notes else "Nothing new was merged."
    summary = changes.summary()
    return [f"Merged {summary}." if summary else nothing, *ask.decisions(), *notes]


@contextmanager
def _open_both(
    folder: DataFolder, other: Path, *, create: bool
) -> Iterator[tuple[Database, Database]]:
    with (
        explain_failure(f"Cannot merge {other}"),
        working_copy(folder, other) as incoming,
        Database(folder.root, create=create) as database,
    ):
        yield database, incoming


def _write(database: Database, incoming: Database, changes: Changes) -> None:
    """Writes the changes in one transaction, so that a kill leaves the records as they were."""
    with database.attached(incoming), database.transaction() as connection:
        for session in changes.new:
            _copy_rows(connection, "sessions", "id", session)
            for table in (*_LOG_TABLES, "corrections"):
                _copy_rows(connection, table, "session", session)
        for session in (*changes.continued, *changes.overruled):
            _take_log(connection, session)
        for session, (values, logged) in changes.corrected.items():
            record = load_record(database, session)
            result = rescored(record, values["lesion_side"])
            apply_corrections(connection, record, values, logged, result)
        connection.executemany("INSERT INTO observations VALUES (?, ?, ?)", changes.observations)
        connection.executemany("INSERT OR IGNORE INTO declined VALUES (?, ?)", changes.declined)
        store_people(connection, changes.people)


def _copy_rows(connection: sqlite3.Connection, table: str, column: str, session: str) -> None:
    query = f"INSERT INTO main.{table} SELECT * FROM other.{table} WHERE {column} = ?"
    connection.execute(query, (session,))


def _take_log(connection: sqlite3.Connection, session: str) -> None:
    """Replaces a session's log with the other's. Its patient, corrections and observations stay."""
    names = connection.execute("SELECT name FROM pragma_table_info('sessions')")
    columns = ", ".join(name for (name,) in names if name not in _IDENTITY_COLUMNS)
    connection.execute(
        f"UPDATE main.sessions SET ({columns}) ="
        f" (SELECT {columns} FROM other.sessions WHERE id = :id) WHERE id = :id",
        {"id": session},
    )
    for table in _LOG_TABLES:
        connection.execute(f"DELETE FROM main.{table} WHERE session = ?", (session,))
        _copy_rows(connection, table, "session", session)


def _take_reports(database: Database, incoming: DataFolder) -> None:
    """Takes a session's reports if there are none here, or if the other laptop's continue these.

    Where both laptops issued reports of their own, those here stay, and the next one says why.
    """
    ids = ids_by_session(database)
    for theirs in incoming.all_reports.glob("*"):
        ours = database.folder.reports(theirs.name)
        issued_under, shown = read_stamps(theirs)
        known = set(map(digest, ids.get(theirs.name, ())))
        if not known or issued_under - known or shown - ids.keys():
            continue  # it shows an ID or a session that no erasing here would look for
        if not ours.exists():
            make_private_folder(ours.parent)
            publish(theirs, ours)
        elif _stamps(ours).items() < _stamps(theirs).items():
            # A report counts once it has its stamp, so the stamps go last.
            for file in sorted(theirs.glob("report-*"), key=lambda path: path.suffix == ".json"):
                if not (ours / file.name).exists():
                    publish(file, ours / file.name)


def _stamps(reports: Path) -> dict[str, bytes]:
    return {path.name: read_small(path) for path in reports.glob("report-*.json")}
