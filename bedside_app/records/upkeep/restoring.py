"""Puts a backup in place of the records, and keeps what it replaces."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from bedside_app.domain.errors import explain_failure
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.clinic import adopt_clinic_settings
from bedside_app.records.copies import restorable
from bedside_app.records.database import Database, open_if_whole
from bedside_app.records.disk import (
    make_private_folder,
    publish,
    remove,
    require_closed,
)
from bedside_app.records.folder import DataFolder
from bedside_app.records.locks import exclusive_use, holding_reports
from bedside_app.records.people import LABELS
from bedside_app.records.upkeep.correcting import SESSION_FACTS
from bedside_app.records.upkeep.erased_patients import leave_out_erased
from bedside_app.records.upkeep.questions import Answers, Interview, Plan, short_list
from bedside_app.records.upkeep.tombstones import add_tombstones, read_tombstones
from bedside_app.records.upkeep.traces import compact
from bedside_app.records.upkeep.verified_copies import set_aside, working_copy

_LISTED_FACTS = {"patient": "patient ID"} | SESSION_FACTS | LABELS


def plan_restore(folder: DataFolder, backup: Path, answers: Answers | None = None) -> Plan:
    """What `restore` would do and ask, given these answers. It changes nothing."""
    ask = Interview(answers)
    with holding_reports(folder), _open_both(folder, backup, ask) as (current, incoming, warnings):
        sessions = list_sessions(incoming)
        latest = f", the latest of {sessions[0].started[:10]}" if sessions else ""
        sentences = [f"The backup holds {count(len(sessions), 'session')}{latest}."]
        if folder.database.exists():
            state = "" if current else ", which are damaged"
            sentences.append(
                f"It replaces the records here{state}. They are kept in {folder.replaced}."
            )
        return Plan(sentences + warnings, ask.questions)


def restore(folder: DataFolder, backup: Path, answers: Answers | None = None) -> list[str]:
    """Returns sentences that say what was done. If it is cut short, run it again."""
    ask = Interview(answers)
    if folder.is_backup:  # it is about to be written to, and so stops being one
        make_private_folder(folder.locks)
    with (
        exclusive_use(folder, "restore"),
        _open_both(folder, backup, ask) as (current, incoming, warnings),
    ):
        ask.require_answers()
        require_closed([*restorable(folder), *([] if current else folder.database_files)])
        if not compact(incoming):
            raise OSError("the disk is too full")
        sentences = [f"Restored {count(len(list_sessions(incoming)), 'session')} from {backup}."]
        if any(path.exists() for path in (*folder.database_files, *restorable(folder))):
            sentences.append(f"What it replaced is kept in {set_aside(folder, current, incoming)}.")
        add_tombstones(folder, read_tombstones(incoming.folder))
        _put_in_place(folder, current, incoming)
    return sentences + warnings + ask.decisions()


@contextmanager
def _open_both(
    folder: DataFolder, backup: Path, ask: Interview
) -> Iterator[tuple[Database | None, Database, list[str]]]:
    """The records here, or None if they are damaged or absent, the backup's, and warnings."""
    with (
        explain_failure(f"Cannot restore {backup}"),
        working_copy(folder, backup) as incoming,
        open_if_whole(folder, verified_copy=incoming) or nullcontext() as current,
    ):
        # A backup that was made after an erasing holds that patient only if they were brought back.
        earlier = set(read_tombstones(incoming.folder))
        erased_since = [each for each in read_tombstones(folder) if each not in earlier]
        here = current.people() if current else []
        warnings = leave_out_erased(incoming, erased_since, here, ask, replacing=True)
        yield current, incoming, (_what_is_lost(current, incoming) if current else []) + warnings


def _what_is_lost(current: Database, incoming: Database) -> list[str]:
    """In sentences, all that the records here have and the backup lacks."""
    ours, theirs = list_sessions(current), {each.id: each for each in list_sessions(incoming)}
    our_answers, their_answers = _answer_counts(current), _answer_counts(incoming)
    found = []
    if newer := [each for each in ours if our_answers[each.id] > their_answers.get(each.id, -1)]:
        found.append(
            f"The backup lacks all or part of {count(len(newer), 'session')}, of "
            f"{short_list(each.patient for each in newer)}."
        )
    shared = [each for each in ours if each.id in theirs]
    if changed := [
        f"the {words} of {each.patient} from {new or 'blank'} to {old or 'blank'}"
        for each in shared
        for what, words in _LISTED_FACTS.items()
        if (new := getattr(each, what)) != (old := getattr(theirs[each.id], what))
    ]:
        found.append(f"Corrections and labels are undone, which changes {short_list(changed)}.")
    query = "SELECT session, at, text FROM observations"
    observed = {session for session, *_ in set(current.rows(query)) - set(incoming.rows(query))}
    if patients := [each.patient for each in shared if each.id in observed]:
        found.append(f"The backup lacks observations on {short_list(patients)}.")
    return [*found, "Merging the kept folder brings all of this back."] if found else []


def _answer_counts(database: Database) -> dict[str, int]:
    query = """
        SELECT id, (SELECT count(*) FROM events WHERE session = id AND type = 'answer')
        FROM sessions
    """
    return dict(database.rows(query))


def _put_in_place(folder: DataFolder, current: Database | None, incoming: Database) -> None:
    """The database changes in one step, and never beside a journal that is not its own."""
    copy = incoming.folder
    if current:
        # Through SQLite, so that another window that has the records open sees the change.
        folder.uncompacted.touch(mode=0o600)
        with current.explain_errors():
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
    for new, old in (copy.calibrations, folder.calibrations), (copy.blinding, folder.blinding):
        if new.exists() and not old.exists():
            publish(new, old)
    adopt_clinic_settings(folder, copy)
