"""What is kept of an erased patient, so that a merge or a restore can tell that they were."""

import secrets
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from bedside_app.domain.clock import now
from bedside_app.records.digests import digest
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.small_files import read_json


class Tombstone(BaseModel):
    """Digests only. It can confirm an ID that somebody already has, and gives none away."""

    model_config = ConfigDict(frozen=True)

    erased_on: str
    salt: str
    patient: str
    sessions: frozenset[str]

    @classmethod
    def of(cls, patient: str, sessions: Iterable[str]) -> "Tombstone":
        salt = secrets.token_hex(16)
        return cls(
            erased_on=now()[:10],
            salt=salt,
            patient=digest(salt + patient),
            sessions=frozenset(map(digest, sessions)),
        )

    def names(self, patient: str) -> bool:
        return digest(self.salt + patient) == self.patient


class _File(BaseModel):
    version: Literal[1] = 1
    tombstones: list[Tombstone]


def read_tombstones(folder: DataFolder) -> list[Tombstone]:
    remedy = "It says who was erased. Put the copy from your latest backup in its place."
    stored = read_json(folder.tombstones, _File, remedy)
    return stored.tombstones if stored else []


def add_tombstones(folder: DataFolder, tombstones: Iterable[Tombstone]) -> None:
    known = read_tombstones(folder)
    if (every := list(dict.fromkeys([*known, *tombstones]))) != known:
        write_file(folder.tombstones, _File(tombstones=every).model_dump_json(), overwrite=True)
