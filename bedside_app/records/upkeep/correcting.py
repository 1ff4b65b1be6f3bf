"""Corrects a session's patient ID, lesion side or date, and logs the change."""

import sqlite3
from collections.abc import Sequence
from datetime import date, datetime

from bedside_app.domain import names
from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import SideCorrected
from bedside_app.domain.result import Result
from bedside_app.records.catalogue import Listing, get_session, list_sessions
from bedside_app.records.clock import forget_date
from bedside_app.records.database import Database
from bedside_app.records.event_rows import insert_events
from bedside_app.records.locks import SessionLock, holding_reports
from bedside_app.records.outcomes import store_outcome
from bedside_app.records.people import key_for
from bedside_app.records.record import Correction, Record, load_record

CORRECTABLE = ("patient", "lesion_side", "started")


def correct_session(
    database: Database,
    session_id: str,
    *,
    patient: str | None = None,
    lesion_side: str | None = None,
    date: str | None = None,
) -> bool:
    """Logs the change and rescores. Trials keep the field that they were shown in.

    Giving a date that is in doubt again confirms it. Returns whether anything changed.
    """
    folder, session_id = database.folder, get_session(database, session_id).id
    with holding_reports(folder), SessionLock(folder, session_id):
        record = load_record(database, session_id)
        old = record.listing
        wanted = {
            "patient": old.patient if patient is None else names.clean_name(patient),
            "lesion_side": names.lesion_side(lesion_side or old.lesion_side),
            "started": old.started if date is None else _started_on(date, old.started),
        }
        confirmed = {"started"} if date is not None and old.date_in_doubt else set()
        corrections = [
            Correction(now(), what, getattr(old, what), new)
            for what, new in wanted.items()
            if new != getattr(old, what) or what in confirmed
        ]
        if wanted["patient"] != old.patient:
            _refuse_to_mislabel(database, old, wanted["patient"])
        # Scored first, since another patient's answer would wait for the transaction.
        result = rescored(record, wanted["lesion_side"])
        with database.transaction() as connection:
            apply_corrections(connection, record, corrections, result)
            if not list_sessions(database, patient=old.patient):
                # The old ID was a slip of the keyboard, so its label follows the session.
                moved = wanted["patient"], old.patient
                connection.execute(
                    "UPDATE OR IGNORE labels SET patient = ? WHERE patient = ?", moved
                )
                connection.execute("DELETE FROM labels WHERE patient = ?", (old.patient,))
    return bool(corrections)


def rescored(record: Record, lesion_side: str) -> Result | None:
    """The result to store under another side. An open session has none."""
    if lesion_side == record.listing.lesion_side or not record.listing.ending:
        return None
    return record.score(record.info.model_copy(update={"lesion_side": lesion_side}))


def apply_corrections(
    connection: sqlite3.Connection,
    record: Record,
    corrections: Sequence[Correction],
    result: Result | None,
) -> None:
    """`result` is `rescored` under the side that these corrections end on."""
    old = record.listing
    connection.executemany(
        "INSERT INTO corrections VALUES (?, ?, ?, ?, ?)", ((old.id, *each) for each in corrections)
    )
    last = {each.what: each for each in corrections}
    if "patient" in last:
        key = key_for(connection, last["patient"].new, simulated=old.simulated)
        connection.execute("UPDATE sessions SET person = ? WHERE id = ?", (key, old.id))
    for what in last.keys() & CORRECTABLE:
        connection.execute(f"UPDATE sessions SET {what} = ? WHERE id = ?", (last[what].new, old.id))
    if (side := last.get("lesion_side")) and side.new != old.lesion_side:
        corrected = SideCorrected(side.at, names.lesion_side(side.new))
        insert_events(connection, old.id, len(record.events), [corrected])
        store_outcome(connection, old.id, record.verdicts, result)
    if "started" in last:
        connection.execute("UPDATE sessions SET not_before = NULL WHERE id = ?", (old.id,))
        connection.execute(
            "UPDATE setups SET info = json_set(info, '$.clock_started', ?) WHERE session = ?",
            (record.info.clock_started or old.started, old.id),
        )
        forget_date(connection, old.started)


def _started_on(typed: str, started: str) -> str:
    """A date alone keeps the session's time of day."""
    text, old = typed.strip(), datetime.fromisoformat(started)
    try:
        if len(text) <= len("2026-03-31"):
            new = datetime.combine(date.fromisoformat(text), old.timetz())
        else:
            new = datetime.fromisoformat(text)
    except ValueError:
        raise BedsideError(
            f"Write the date with the year first, as in 2026-03-31 or 2026-03-31 14:30, "
            f"not {typed!r}."
        ) from None
    present = datetime.fromisoformat(now())
    new = new.replace(tzinfo=new.tzinfo or old.tzinfo)
    if new.date() > present.date():
        raise BedsideError(
            f"{new:%Y-%m-%d} is in the future: this computer's clock says {present:%Y-%m-%d}. "
            "Check the date, or set the clock first."
        )
    # Today at the old time of day may be yet to come, and would put the next session in doubt.
    return min(new, present).isoformat(timespec="seconds")


def _refuse_to_mislabel(database: Database, session: Listing, new_patient: str) -> None:
    """An ID's last session takes its label along, which must not fall on somebody else."""
    is_last = len(list_sessions(database, patient=session.patient)) == 1
    others = list_sessions(database, patient=new_patient)
    if session.group and is_last and others and others[0].group != session.group:
        raise BedsideError(
            f"{session.patient} is labelled {session.group}, and {new_patient} is not. "
            "First clear that label, or give it to both."
        )
