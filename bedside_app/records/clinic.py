"""What tells this clinic's patient IDs from every other clinic's."""

import uuid
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bedside_app.domain.errors import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.small_files import read_json


class _File(BaseModel):
    version: Literal[1] = 1
    patient_id_system: Annotated[str, Field(pattern=r"^[a-z][a-z0-9+.-]*:\S+$")]


def stored_id_system(folder: DataFolder) -> str | None:
    remedy = "Its patient_id_system must be a URI. Mend it, or take the file from a backup."
    stored = read_json(folder.clinic, _File, remedy)
    return stored.patient_id_system if stored else None


def patient_id_system(database: Database) -> str:
    """A URI, made when it is first needed and then kept. A clinic may put its own in the file."""
    if stored := stored_id_system(database.folder):
        return stored
    # From a session's random ID, so that a copy of these records arrives at the same one.
    [(first,)] = database.rows("SELECT id FROM sessions ORDER BY rowid LIMIT 1")
    made = _File(patient_id_system=uuid.uuid5(uuid.NAMESPACE_OID, first).urn)
    if not database.folder.is_backup:
        with suppress(BedsideError):  # a folder that is read-only cannot change either
            write_file(database.folder.clinic, made.model_dump_json(indent=2))
    return made.patient_id_system
