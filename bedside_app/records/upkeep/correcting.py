"""Corrects a session's patient ID, lesion side or date, and logs the change."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import date, datetime

from bedside_app.domain import names
from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import SideCorrected
from bedside_app.domain.result import Result
from bedside_app.records.catalogue import Listing, get_session, list_sessions
from bedside_app.records.clock import lift_doubts_from
from bedside_app.records.database import Database
from bedside_app.records.event_rows import insert_events
from bedside_app.records.locks import SessionLock, holding_reports
from bedside_app.records.outcomes import store_outcome
from bedside_app.records.people import LABELS, Fact, Person, new_key, new_mark, store_people
from bedside_app.records.record import Correction, Record, load_record

SESSION_FACTS = {"lesion_side": "lesion side", "started": "date"}


def correct_session(
    database: Database,
    session_id: str,
    *,
    patient: str | None = None,
    same_person: bool | None = None,
    lesion_side: str | None = None,
    date: str | None = None,
) -> bool:
    """Logs the change and rescores. Trials keep the field that they were shown in.

    With `same_person`, the ID was mistyped, and changes for all of that person's sessions. Without,
    this session alone moves to somebody else. If it is None, only a person's sole session is taken
    to be mistyped. Giving a date that is in doubt again confirms it. Returns whether anything
    changed.
    """
    folder, listing = database.folder, get_session(database, session_id)
    with holding_reports(folder), ExitStack() as locks:
        for each in list_sessions(database, person=listing.person) if same_person else [listing]:
            locks.enter_context(SessionLock(folder, each.id))
        record = load_record(database, listing.id)
        old = record.listing
        patient = old.patient if patient is None else names.clean_name(patient)
        values = {
            "lesion_side": names.lesion_side(lesion_side or old.lesion_side),
            "started": old.started if date is None else _started_on(date, old.started),
        }
        confirmed = {"started"} if date is not None and old.date_in_doubt else set()
        logged = [
            Correction(now(), what, getattr(old, what), new)
            for what, new in values.items()
            if new != getattr(old, what) or what in confirmed
        ]
        # Scored first, since another patient's answer would wait for the transaction.
        result = rescored(record, values["lesion_side"])
        with database.transaction() as connection:
            apply_corrections(connection, record, values, logged, result)
            if patient != old.patient:
                store_people(connection, [_new_owner(database.people(), old, patient, same_person)])
    return bool(logged) or patient != old.patient


def _new_owner(
    people: Sequence[Person], session: Listing, patient: str, same_person: bool | None
) -> Person:
    """The person who has the session once it is filed under this ID."""
    [owner] = [each for each in people if each.key == session.person]
    by_id = {each.patient: each for each in people if each.simulated == owner.simulated}
    holder = by_id.get(patient)  # whoever has the new ID already
    is_sole = len(owner.sessions) == 1
    if is_sole and not same_person and (holder or same_person is False):
        _refuse_to_lose_labels(owner, holder)
    if same_person or (same_person is None and is_sole):
        person = _joined(holder, owner) if holder else owner
        person.change("patient", patient)
        return person
    person = holder or Person(new_key(), owner.simulated)
    person.facts["patient"] = person.facts["patient"]._replace(value=patient)
    person.sessions[session.id] = owner.sessions[session.id] | new_mark()
    return person


def _joined(person: Person, other: Person) -> Person:
    """Gives `person` the sessions and labels of `other`, and returns them."""
    person.sessions |= other.sessions
    for what, fact in other.facts.items():
        own = person.facts[what]
        if what in LABELS and own.value and fact.value and own.value != fact.value:
            raise BedsideError(
                f"The {LABELS[what]} of {other.patient} is {fact.value}, but that of "
                f"{person.patient} is {own.value}. If they are one person, clear one label first."
            )
        person.facts[what] = Fact(own.value or fact.value, own.edits | fact.edits)
    return person


def _refuse_to_lose_labels(owner: Person, holder: Person | None) -> None:
    """Moving a person's last session would delete their labels, or pass them to somebody else."""
    for what, words in LABELS.items():
        value = owner.facts[what].value
        if value and not (holder and holder.facts[what].value == value):
            raise BedsideError(
                f"This is the only session of {owner.patient}, whose {words} is {value}. First "
                "clear that label, or say that it is the same person."
            )


def rescored(record: Record, lesion_side: str) -> Result | None:
    """The result under a corrected side. None if the side is the same or the session is open."""
    if lesion_side == record.listing.lesion_side or not record.listing.ending:
        return None
    return record.score(record.info.model_copy(update={"lesion_side": lesion_side}))


def apply_corrections(
    connection: sqlite3.Connection,
    record: Record,
    values: Mapping[str, str],
    logged: Sequence[Correction],
    result: Result | None,
) -> None:
    """`values` holds the new value of each of SESSION_FACTS. `result` comes from `rescored`."""
    old, side = record.listing, names.lesion_side(values["lesion_side"])
    connection.executemany(
        "INSERT INTO corrections VALUES (?, ?, ?, ?, ?)", ((old.id, *each) for each in logged)
    )
    if side != old.lesion_side:
        connection.execute("UPDATE sessions SET lesion_side = ? WHERE id = ?", (side, old.id))
        insert_events(connection, old.id, len(record.events), [SideCorrected(now(), side)])
        store_outcome(connection, old.id, record.verdicts, result)
    if values["started"] != old.started or any(each.what == "started" for each in logged):
        connection.execute(
            "UPDATE setups SET info = json_set(info, '$.clock_started', ?) WHERE session = ?",
            (record.info.clock_started or old.started, old.id),
        )
        connection.execute(
            "UPDATE sessions SET started = ?, not_before = NULL WHERE id = ?",
            (values["started"], old.id),
        )
        lift_doubts_from(connection, old.started)


def _started_on(typed: str, started: str) -> str:
    """The start that was typed, in ISO 8601. A date alone keeps the old time of day."""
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
