"""Who is who. Each person has a permanent key, of which the patient ID is the present name.

Every deliberate change leaves a random mark, and marks are never removed. Of two copies, the one
that holds all of the other's marks is therefore the later, whatever the laptops' clocks say.
"""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bedside_app.domain.clock import now
from bedside_app.domain.names import visible
from bedside_app.records.digests import digest

Marks = frozenset[str]

LABELS = {"group": "confirmed group", "affected_field": "affected field"}
FIRST_VERSION_WITH_KEYS = 3


class Fact(NamedTuple):
    """A person's ID or label, with a mark for each time that it was edited."""

    value: str = ""
    edits: Marks = frozenset()

    def changed_to(self, value: str) -> Fact:
        return Fact(value, self.edits | new_mark())


@dataclass(eq=False)
class Person:
    key: str
    simulated: bool
    # Each session, with a mark for each time that it was moved from one person to another.
    sessions: dict[str, Marks] = field(default_factory=dict)
    # "patient" (the ID), each of LABELS, and "apart", which is marked whenever a merge is told that
    # this person is not another.
    facts: defaultdict[str, Fact] = field(default_factory=lambda: defaultdict(Fact))

    @property
    def patient(self) -> str:
        return self.facts["patient"].value

    def change(self, what: str, value: str = "") -> None:
        self.facts[what] = self.facts[what].changed_to(value)


def new_key() -> str:
    return f"p{secrets.token_hex(8)}"


def new_mark() -> Marks:
    return frozenset([secrets.token_hex(6)])


def key_for(connection: sqlite3.Connection, patient: str, *, simulated: bool) -> str:
    """The key of whoever has this ID now, or a new one. A simulated person is never a real one."""
    query = "SELECT person FROM sessions WHERE patient = ? AND simulated = ? LIMIT 1"
    found = connection.execute(query, (patient, simulated)).fetchone()
    return str(found[0]) if found else new_key()


def moves_by_session(people: Iterable[Person]) -> dict[str, Marks]:
    return {session: moves for person in people for session, moves in person.sessions.items()}


def read_people(connection: sqlite3.Connection) -> list[Person]:
    people: dict[str, Person] = {}
    query = "SELECT id, person, patient, simulated, moves FROM sessions ORDER BY rowid"
    for session, key, patient, simulated, moves in connection.execute(query):
        person = people.setdefault(key, Person(key, bool(simulated)))
        person.sessions[session] = frozenset(moves.split())
        person.facts["patient"] = Fact(patient)
    for key, what, value, edits in connection.execute("SELECT * FROM facts"):
        if key in people:
            stored = people[key].patient if what == "patient" else value
            people[key].facts[what] = Fact(stored, frozenset(edits.split()))
    return list(people.values())


def people_before_keys(connection: sqlite3.Connection) -> list[Person]:
    """The people of version 1 or 2 records, without labels.

    Nothing here is random, so that two laptops give the same keys and marks to what they share.
    """
    moves: dict[str, Marks] = defaultdict(frozenset)
    query = "SELECT session, at, old, new FROM corrections WHERE what = 'patient' ORDER BY rowid"
    for session, at, old, new in connection.execute(query):
        # These versions did not ask if the ID was mistyped, so only the session is known to move.
        if stored_id(old) != stored_id(new):
            moves[session] |= {digest((session, at, len(moves[session])))[:12]}
    people: dict[tuple[str, int], Person] = {}
    query = "SELECT id, patient, simulated FROM sessions ORDER BY julianday(started), id"
    for session, patient, simulated in connection.execute(query):
        first = Person(f"p{digest(session)[:16]}", bool(simulated))
        person = people.setdefault((stored_id(patient), simulated), first)
        person.sessions[session] = moves[session]
        person.facts["patient"] = Fact(stored_id(patient))
    return list(people.values())


def stored_id(text: str) -> str:
    """A stored ID without the invisible characters that version 1 allowed in it."""
    return visible(text) or "(no ID)"


def store_people(connection: sqlite3.Connection, people: Iterable[Person]) -> None:
    """Files each person's sessions under their key and ID, and logs every ID that changes."""
    for person in people:
        for session, moves in person.sessions.items():
            filing = now(), person.patient, person.key, _joined(moves), session
            connection.execute(
                "INSERT INTO corrections SELECT id, ?1, 'patient', patient, ?2 FROM sessions"
                " WHERE id = ?5 AND patient != ?2",
                filing,
            )
            connection.execute(
                "UPDATE sessions SET (patient, person, moves) = (?2, ?3, ?4)"
                " WHERE id = ?5 AND (patient, person, moves) != (?2, ?3, ?4)",
                filing,
            )
        # The ID is stored in `sessions` alone.
        rows = {
            (person.key, what, "" if what == "patient" else fact.value, _joined(fact.edits))
            for what, fact in person.facts.items()
            if fact.edits
        }
        if rows != set(connection.execute("SELECT * FROM facts WHERE person = ?", (person.key,))):
            connection.execute("DELETE FROM facts WHERE person = ?", (person.key,))
            connection.executemany("INSERT INTO facts VALUES (?, ?, ?, ?)", rows)
    delete_orphans(connection)


def delete_orphans(connection: sqlite3.Connection) -> None:
    """Deletes what is kept about people and sessions that are no longer in the records."""
    connection.execute("DELETE FROM facts WHERE person NOT IN (SELECT person FROM sessions)")
    connection.execute(
        "DELETE FROM checksums"
        " WHERE subject NOT IN (SELECT id FROM sessions UNION SELECT person FROM facts)"
    )


def _joined(marks: Marks) -> str:
    return " ".join(sorted(marks))
