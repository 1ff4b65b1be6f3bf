"""Corrects, erases and backs up records."""

import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from bedside_app.domain import names
from bedside_app.domain.clock import file_stamp, now
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import SideCorrected
from bedside_app.records.catalogue import Listing, get_session, list_sessions, patient_sessions
from bedside_app.records.database import Database
from bedside_app.records.event_rows import insert_events
from bedside_app.records.folder import drafted
from bedside_app.records.journal import SessionLock
from bedside_app.records.outcomes import store_outcome
from bedside_app.records.record import load_record

ERASED = "(erased)"


def correct_session(
    database: Database,
    session_id: str,
    *,
    patient: str | None = None,
    lesion_side: str | None = None,
) -> bool:
    """Logs the change and rescores. Trials keep the field that they were shown in.

    Returns whether anything changed.
    """
    with SessionLock(database, get_session(database, session_id).id):
        record = load_record(database, session_id)
        old = record.info
        wanted = {
            "patient": old.patient if patient is None else names.clean_name(patient),
            "lesion_side": names.lesion_side(lesion_side or old.lesion_side),
        }
        changes = {what: new for what, new in wanted.items() if new != getattr(old, what)}
        if "patient" in changes:
            _refuse_to_mislabel(database, record.listing, wanted["patient"])
        with database.transaction() as connection:
            for what, new in changes.items():
                connection.execute(f"UPDATE sessions SET {what} = ? WHERE id = ?", (new, old.id))
                correction = old.id, now(), what, getattr(old, what), new
                connection.execute("INSERT INTO corrections VALUES (?, ?, ?, ?, ?)", correction)
            if "lesion_side" in changes:
                info = old.model_copy(update=changes)
                corrected = SideCorrected(now(), info.lesion_side)
                insert_events(connection, old.id, len(record.events), [corrected])
                result = record.score(info) if record.listing.ending else None
                store_outcome(connection, old.id, record.verdicts, result)
            if not list_sessions(database, patient=old.patient):
                # The old ID was a slip of the keyboard, so its label follows the session.
                moved = wanted["patient"], old.patient
                connection.execute(
                    "UPDATE OR IGNORE labels SET patient = ? WHERE patient = ?", moved
                )
                connection.execute("DELETE FROM labels WHERE patient = ?", (old.patient,))
    return bool(changes)


def _refuse_to_mislabel(database: Database, session: Listing, new_patient: str) -> None:
    """An ID's last session takes its label along, which must not fall on somebody else."""
    is_last = len(list_sessions(database, patient=session.patient)) == 1
    others = list_sessions(database, patient=new_patient)
    if session.group and is_last and others and others[0].group != session.group:
        raise BedsideError(
            f"{session.patient} is labelled {session.group}, and {new_patient} is not. "
            "First clear that label, or give it to both."
        )


def _sessions_showing(database: Database, patient: str) -> tuple[list[str], list[str]]:
    """The patient's own sessions, and others' whose reports may show them after a corrected ID.

    One filed under this ID by mistake names it, and one of theirs filed under another's was plotted
    in that patient's reports.
    """
    query = """
        SELECT id FROM sessions WHERE patient != ? AND (
            id IN (SELECT session FROM corrections WHERE what = 'patient' AND ? IN (old, new))
            OR patient IN (
                SELECT old FROM corrections JOIN sessions AS own ON own.id = session
                WHERE what = 'patient' AND own.patient = ?
            )
        )
    """
    others = [session for (session,) in database.rows(query, *[names.clean_name(patient)] * 3)]
    # An ID that only ever was a slip has no sessions of its own, and can still be erased.
    own = (
        list_sessions(database, patient=patient) if others else patient_sessions(database, patient)
    )
    return [session.id for session in own], others


def erase_question(database: Database, patient: str) -> str:
    own, others = _sessions_showing(database, patient)
    question = (
        f"Erase patient {patient} for good, with all their sessions ({len(own)}) and reports?"
    )
    if others:
        question += (
            " An ID was corrected to or from theirs, so other patients' reports may show them "
            f"({len(others)}). Those go too, and are issued afresh when next opened."
        )
    return question


def erase_patient(database: Database, patient: str) -> int:
    """Removes every trace of a patient from the data folder. Returns the number of sessions."""
    patient, folder = names.clean_name(patient), database.folder
    own, misfiled = _sessions_showing(database, patient)
    with ExitStack() as locks:
        for session in own:
            locks.enter_context(SessionLock(database, session))
        with database.transaction() as connection:
            # Files first: if they cannot go, the records still say whose they are.
            for reports in map(folder.reports, own + misfiled):
                if reports.exists():
                    shutil.rmtree(reports)
            connection.execute("DELETE FROM sessions WHERE patient = ?", (patient,))
            connection.execute("DELETE FROM labels WHERE patient = ?", (patient,))
            for column in ("old", "new"):
                connection.execute(
                    f"UPDATE corrections SET {column} = ? WHERE what = 'patient' AND {column} = ?",
                    (ERASED, patient),
                )
    for session in own:
        folder.lock(session).unlink(missing_ok=True)
    # Pages that were split or moved earlier can still hold copies of the deleted rows.
    database.rows("VACUUM")
    return len(own)


def back_up(database: Database, destination: Path) -> Path:
    """Makes a new data folder inside `destination`, safe to take while a session runs."""
    folder = database.folder
    if not folder.database.exists():
        raise BedsideError(f"There are no records in {folder.root} to back up.")
    if destination.resolve().is_relative_to(folder.root.resolve()):
        raise BedsideError("Back up to a place outside the data folder, such as another disk.")
    target = destination / f"bedside-backup-{file_stamp()}"
    with (
        drafted(target / folder.database.name) as draft,
        closing(sqlite3.connect(draft)) as copy,
    ):
        try:
            database.connection.backup(copy)
        except sqlite3.DatabaseError as error:
            raise BedsideError(f"Cannot back up to {target}: {error}.") from None
        ignore = shutil.ignore_patterns(f"{folder.database.name}*", "locks")
        shutil.copytree(folder.root, target, ignore=ignore, dirs_exist_ok=True)
        target.chmod(0o700)
    return target
