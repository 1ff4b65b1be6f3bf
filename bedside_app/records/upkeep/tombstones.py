"""What is kept of an erased patient, and how it recognises them in another copy of the records."""

import secrets
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from bedside_app.domain.clock import now
from bedside_app.records.digests import digest
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.people import Marks, Person
from bedside_app.records.small_files import read_json


class Tombstone(BaseModel):
    """It holds only digests, so it can confirm an ID that is offered, but reveals none."""

    model_config = ConfigDict(frozen=True)

    erased_on: str
    salt: str
    patient: str
    sessions: tuple[str, ...]
    # Version 1 had neither of these. A filing is a session together with its moves.
    key: str | None = None
    filings: tuple[str, ...] | None = None

    @classmethod
    def for_person(cls, person: Person, spared: Container[str] = ()) -> Self:
        """`spared` holds sessions that stay in the records, which it must not cover."""
        salt = secrets.token_hex(16)
        sessions = {s: moves for s, moves in person.sessions.items() if s not in spared}
        return cls(
            erased_on=now()[:10],
            salt=salt,
            patient=digest(salt + person.patient),
            sessions=tuple(map(digest, sessions)),
            key=digest(person.key),
            filings=tuple(_filing(*each) for each in sessions.items()),
        )

    def has_id(self, patient: str) -> bool:
        return digest(self.salt + patient) == self.patient


@dataclass(frozen=True)
class TombstoneMatch:
    """A person in some copy of the records, with the sessions that a tombstone may cover."""

    tombstone: Tombstone
    person: Person
    sessions: list[str]
    # "same": this is the erased person. "perhaps": they may be. "misfiled": they are not, but these
    # sessions of theirs were erased while filed under that person.
    finding: Literal["same", "perhaps", "misfiled"]


def match_tombstones(
    people: Iterable[Person], tombstones: Sequence[Tombstone], surviving: Mapping[str, Marks]
) -> Iterator[TombstoneMatch]:
    """`surviving` holds the sessions, with their moves, that the erasing copy still has."""
    by_session = {session: each for each in tombstones for session in each.sessions}
    by_filing = {filing: each for each in tombstones for filing in each.filings or ()}
    by_key = {each.key: each for each in tombstones}
    for person in people:
        gone = [session for session in person.sessions if session not in surviving]
        erased = [session for session in gone if digest(session) in by_session]
        filings = (_filing(session, person.sessions[session]) for session in erased)
        same_filing = next((by_filing[filing] for filing in filings if filing in by_filing), None)
        same_session = by_session[digest(erased[0])] if erased else None
        same_key = by_key.get(digest(person.key))
        may_be_erased = not shares_session(person, surviving)
        if may_be_erased and same_filing:
            yield TombstoneMatch(same_filing, person, gone, "same")
        elif may_be_erased and same_session and same_session.filings is None:
            # A version 1 tombstone cannot tell whether the session was moved, so the ID decides.
            same_id = same_session.has_id(person.patient)
            yield TombstoneMatch(same_session, person, gone, "same" if same_id else "perhaps")
        elif may_be_erased and same_key:
            yield TombstoneMatch(same_key, person, gone, "perhaps")
        elif same_session:
            yield TombstoneMatch(same_session, person, erased, "misfiled")


def shares_session(person: Person, sessions: Mapping[str, Marks]) -> bool:
    """Whether one of their sessions is among these, and has not moved to somebody else."""
    return any(sessions.get(session) == moves for session, moves in person.sessions.items())


def _filing(session: str, moves: Marks) -> str:
    return digest((session, sorted(moves)))


class _File(BaseModel):
    version: Literal[1, 2] = 2
    tombstones: list[Tombstone]
    checksum: str | None = None  # version 1 had none

    @model_validator(mode="after")
    def _require_unchanged(self) -> Self:
        if self.checksum != (_checksum(self.tombstones) if self.version > 1 else None):
            raise ValueError("the checksum differs")
        return self


def _checksum(tombstones: Sequence[Tombstone]) -> str:
    return digest([each.model_dump() for each in tombstones])


def read_tombstones(folder: DataFolder) -> list[Tombstone]:
    remedy = "It says who was erased. Put the copy from your latest backup in its place."
    stored = read_json(folder.tombstones, _File, remedy)
    return stored.tombstones if stored else []


def add_tombstones(folder: DataFolder, tombstones: Iterable[Tombstone]) -> None:
    known = read_tombstones(folder)
    if (every := list(dict.fromkeys([*known, *tombstones]))) != known:
        content = _File(tombstones=every, checksum=_checksum(every)).model_dump_json()
        write_file(folder.tombstones, content, overwrite=True)
