"""Adds another laptop's records to these. The other folder is only read."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bedside_app.records.database import Database
from bedside_app.records.disk import make_private_folder, publish, remove, require_closed
from bedside_app.records.folder import DataFolder
from bedside_app.records.locks import alone_in, holding_reports
from bedside_app.records.record import load_record
from bedside_app.records.upkeep.copying import explaining, set_aside, working_copy
from bedside_app.records.upkeep.correcting import apply_corrections, rescored
from bedside_app.records.upkeep.erasing import erasure
from bedside_app.records.upkeep.questions import Answers, Interview, Plan, sessions_phrase
from bedside_app.records.upkeep.reconciling import Changes, Reconciler
from bedside_app.records.upkeep.tombstones import add_tombstones
from bedside_app.records.upkeep.traces import find_traces

_SESSION_TABLES = ("setups", "outcomes", "events", "corrections")


def plan_merge(folder: DataFolder, other: Path, answers: Answers | None = None) -> Plan:
    """Changes nothing."""
    ask = Interview(answers)
    with holding_reports(folder), _both(folder, other, create=False) as (database, incoming):
        found = _summary(Reconciler(database, incoming, ask).changes())
    nothing = "Nothing else is new." if ask.questions else f"{other} holds nothing new."
    return Plan([f"To merge: {found}." if found else nothing], ask.questions)


def merge(folder: DataFolder, other: Path, answers: Answers | None = None) -> list[str]:
    """Returns sentences that say what was done. Merging again changes nothing."""
    ask, notes = Interview(answers), []
    with alone_in(folder, "merge"), _both(folder, other, create=True) as (database, incoming):
        changes = Reconciler(database, incoming, ask).changes()
        ask.require_answers()
        # These reports rest on copies that are about to go, with the IDs that those have had.
        outdated = find_traces(database, (), changes.overruled).reports if changes.overruled else []
        require_closed(outdated)
        if changes.erased_sessions:
            with erasure(database, changes.erased_patients, changes.erased_sessions) as found:
                found.require_closed()
                notes += found.carry_out()
        add_tombstones(folder, changes.tombstones)
        if changes.overruled:
            notes.append(f"The records as they were are kept in {set_aside(folder, database)}.")
            for path in outdated:
                remove(path)
        _write(database, incoming, changes)
        make_private_folder(folder.locks)
        _take_reports(folder, incoming, changes)
        if incoming.folder.clinic.exists() and not folder.clinic.exists():
            publish(incoming.folder.clinic, folder.clinic)
    summary = _summary(changes)
    return [
        f"Merged {summary}." if summary else "Nothing new was merged.",
        *ask.decisions(),
        *notes,
    ]


@contextmanager
def _both(folder: DataFolder, other: Path, *, create: bool) -> Iterator[tuple[Database, Database]]:
    with (
        explaining(f"Cannot merge {other}"),
        working_copy(folder, other) as incoming,
        Database(folder.root, create=create) as database,
    ):
        database.verify()
        yield database, incoming


def _summary(changes: Changes) -> str:
    corrected = changes.corrections.keys() - {*changes.new}
    parts = {
        "{} that the records lacked": len(changes.new),
        "{} that went further": len(changes.continued),
        "{} in place of the one here": len(changes.overruled),
        "corrections to {}": sum(bool(changes.corrections[session]) for session in corrected),
        "observations on {}": len({session for session, *_ in changes.observations}),
    }
    found = [words.format(sessions_phrase(number)) for words, number in parts.items() if number]
    if number := len(changes.labels):
        found.append(f"{number:,} label{'s' * (number != 1)}")
    return ", ".join(found)


def _write(database: Database, incoming: Database, changes: Changes) -> None:
    """In one transaction, so that a kill leaves the records as they were."""
    with ExitStack() as stack:
        database.rows("ATTACH ? AS other", str(incoming.folder.database))
        stack.callback(database.rows, "DETACH other")
        connection = stack.enter_context(database.transaction())
        for session in changes.new:
            connection.execute(
                "INSERT INTO sessions SELECT * FROM other.sessions WHERE id = ?", (session,)
            )
        for session in (*changes.new, *changes.continued, *changes.overruled):
            _take_session(connection, session)
        for session, corrections in changes.corrections.items():
            record = load_record(database, session)
            sides = [each.new for each in corrections if each.what == "lesion_side"]
            result = rescored(record, sides[-1]) if sides else None
            apply_corrections(connection, record, corrections, result)
        connection.executemany("INSERT INTO observations VALUES (?, ?, ?)", changes.observations)
        connection.executemany("INSERT OR IGNORE INTO declined VALUES (?, ?)", changes.declined)
        connection.executemany("REPLACE INTO labels VALUES (?, ?, '')", changes.labels.items())
        connection.execute("DELETE FROM labels WHERE patient NOT IN (SELECT patient FROM sessions)")


def _take_session(connection: sqlite3.Connection, session: str) -> None:
    """The session keeps its place in the records, and its observations."""
    listed = connection.execute("SELECT * FROM other.sessions WHERE id = ?", (session,))
    columns = ", ".join(f"{name} = ?" for name, *_ in listed.description[1:])
    [(_, *values)] = listed.fetchall()
    connection.execute(f"UPDATE main.sessions SET {columns} WHERE id = ?", (*values, session))
    for table in _SESSION_TABLES:
        connection.execute(f"DELETE FROM main.{table} WHERE session = ?", (session,))
        connection.execute(
            f"INSERT INTO main.{table} SELECT * FROM other.{table} WHERE session = ?", (session,)
        )


def _take_reports(folder: DataFolder, incoming: Database, changes: Changes) -> None:
    """A session's reports come along unless those here are not their beginning.

    Where both laptops issued reports of their own, those here stay, and the next one says why.
    """
    traces = find_traces(incoming, (), changes.unlogged_there)
    unaccounted = {*traces.reports, *traces.strays}
    for theirs in incoming.folder.all_reports.glob("*"):
        ours = folder.reports(theirs.name)
        if theirs in unaccounted:
            continue
        if not ours.exists():
            make_private_folder(ours.parent)
            publish(theirs, ours)
        elif _stamps(ours).items() < _stamps(theirs).items():
            # A report counts once it has its stamp, so the stamps go last.
            for file in sorted(theirs.glob("report-*"), key=lambda path: path.suffix == ".json"):
                if not (ours / file.name).exists():
                    publish(file, ours / file.name)


def _stamps(reports: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in reports.glob("report-*.json")}
