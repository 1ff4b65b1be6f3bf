"""Puts a backup in place of the records, and keeps what it replaces."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database, open_if_whole
from bedside_app.records.disk import make_private_folder, publish, remove, require_closed
from bedside_app.records.folder import DataFolder
from bedside_app.records.locks import alone_in, holding_reports
from bedside_app.records.upkeep.comparing import answer_counts
from bedside_app.records.upkeep.copying import explaining, restorable, set_aside, working_copy
from bedside_app.records.upkeep.questions import Answers, Interview, Plan, listed, sessions_phrase
from bedside_app.records.upkeep.returning import leave_out_erased
from bedside_app.records.upkeep.tombstones import add_tombstones, read_tombstones
from bedside_app.records.upkeep.traces import compact


def plan_restore(folder: DataFolder, backup: Path, answers: Answers | None = None) -> Plan:
    """Changes nothing."""
    ask = Interview(answers)
    with holding_reports(folder), _prepared(folder, backup, ask) as (current, incoming):
        return Plan(_summary(folder, current, incoming), ask.questions)


def restore(folder: DataFolder, backup: Path, answers: Answers | None = None) -> list[str]:
    """Returns sentences that say what was done. If it is cut short, run it again."""
    ask = Interview(answers)
    with alone_in(folder, "restore"), _prepared(folder, backup, ask) as (current, incoming):
        ask.require_answers()
        require_closed([*restorable(folder), *([] if current else folder.database_files)])
        if not compact(incoming):
            raise OSError("the disk is too full")
        said = [f"Restored {sessions_phrase(len(list_sessions(incoming)))} from {backup}."]
        if any(path.exists() for path in (*folder.database_files, *restorable(folder))):
            said += _newer_here(current, incoming)
            said.append(f"What it replaced is kept in {set_aside(folder, current)}.")
        add_tombstones(folder, read_tombstones(incoming.folder))
        _swap(folder, current, incoming)
    return said + ask.decisions()


@contextmanager
def _prepared(
    folder: DataFolder, backup: Path, ask: Interview
) -> Iterator[tuple[Database | None, Database]]:
    """The records as they are, or None if they are damaged or absent, and the backup's."""
    with (
        explaining(f"Cannot restore {backup}"),
        working_copy(folder, backup) as incoming,
        open_if_whole(folder) or nullcontext() as current,
    ):
        # A backup that was taken after an erasing holds that ID only if it was given out again.
        earlier = set(read_tombstones(incoming.folder))
        since = [each for each in read_tombstones(folder) if each not in earlier]
        leave_out_erased(incoming, since, list_sessions(current) if current else (), ask)
        yield current, incoming


def _summary(folder: DataFolder, current: Database | None, incoming: Database) -> list[str]:
    sessions = list_sessions(incoming)
    latest = f", the latest of {sessions[0].started[:10]}" if sessions else ""
    found = [f"The backup holds {sessions_phrase(len(sessions))}{latest}."]
    if folder.database.exists():
        state = "" if current else ", which are damaged"
        found.append(f"It replaces the records here{state}. They are kept in {folder.replaced}.")
    return found + _newer_here(current, incoming)


def _newer_here(current: Database | None, incoming: Database) -> list[str]:
    if current is None:
        return []
    ours, theirs = answer_counts(current), answer_counts(incoming)
    newer = [each for each in list_sessions(current) if ours[each.id] > theirs.get(each.id, -1)]
    return [
        f"The backup lacks all or part of {sessions_phrase(len(newer))}, of "
        f"{listed(each.patient for each in newer)}. Merging the kept folder brings them back."
    ] * bool(newer)


def _swap(folder: DataFolder, current: Database | None, incoming: Database) -> None:
    """The database changes in one step, and never beside a journal that is not its own."""
    copy = incoming.folder
    if current:
        # Through SQLite, so that another window that has the records open sees the change.
        folder.uncompacted.touch(mode=0o600)
        with current.explained():
            incoming.connection.backup(current.connection)
        compact(current)
    else:
        incoming.close()
        for journal in folder.database_files[1:]:
            remove(journal)
        publish(copy.database, folder.database)
    make_private_folder(folder.locks)
    for old, new in zip(restorable(folder), restorable(copy), strict=True):
        remove(old)
        if new.exists():
            publish(new, old)
    # These describe the laptop and the clinic as they are now, so the backup only fills a gap.
    for old, new in ((folder.calibrations, copy.calibrations), (folder.clinic, copy.clinic)):
        if new.exists() and not old.exists():
            publish(new, old)
