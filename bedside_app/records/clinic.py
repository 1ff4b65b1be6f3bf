"""The clinic's own settings: the URI of its patient IDs, and how a family can reach it."""

import uuid
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import visible
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.small_files import read_json

MAX_CONTACT_CHARACTERS = 120


class _File(BaseModel):
    version: Literal[1] = 1
    patient_id_system: Annotated[str, Field(pattern=r"^[a-z][a-z0-9+.-]*:\S+$")] | None = None
    contact: Annotated[str, Field(max_length=MAX_CONTACT_CHARACTERS)] | None = None


def clinic_contact(folder: DataFolder) -> str:
    """The line that the family's page gives, such as a ward's name and telephone, or empty."""
    return _read(folder).contact or ""


def set_clinic_contact(folder: DataFolder, contact: str) -> None:
    """An empty `contact` removes the line."""
    line = " ".join(visible(contact).split())
    if len(line) > MAX_CONTACT_CHARACTERS:
        raise BedsideError(
            f"The contact line can have {MAX_CONTACT_CHARACTERS} characters at most."
        )
    _store(folder, contact=line)


def stored_id_system(folder: DataFolder) -> str | None:
    return _read(folder).patient_id_system


def patient_id_system(database: Database) -> str:
    """A URI, made when it is first needed and then kept. A clinic may put its own in the file."""
    if stored := stored_id_system(database.folder):
        return stored
    # Derived from a session's random ID, so that a copy of these records derives the same URI.
    [(first,)] = database.rows("SELECT id FROM sessions ORDER BY rowid LIMIT 1")
    made = uuid.uuid5(uuid.NAMESPACE_OID, first).urn
    if not database.folder.is_backup:
        with suppress(BedsideError):  # a read-only folder will derive the same URI next time
            _store(database.folder, patient_id_system=made)
    return made


def adopt_clinic_settings(folder: DataFolder, other: DataFolder) -> None:
    """Takes from a backup, or from another laptop, each setting that this folder lacks."""
    with suppress(BedsideError):  # a damaged file says so when it is next used
        own, offered = (_read(each).model_dump(exclude_none=True) for each in (folder, other))
        if offered.keys() - own.keys():
            _store(folder, **(offered | own))


def _read(folder: DataFolder) -> _File:
    remedy = (
        f"Its patient_id_system must be a URI, and its contact {MAX_CONTACT_CHARACTERS} characters "
        "at most. Mend it, or take the file from a backup."
    )
    return read_json(folder.clinic, _File, remedy) or _File()


def _store(folder: DataFolder, **settings: str) -> None:
    content = _read(folder).model_copy(update=settings).model_dump_json(indent=2, exclude_none=True)
    write_file(folder.clinic, content, overwrite=True)
