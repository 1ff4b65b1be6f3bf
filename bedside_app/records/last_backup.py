"""When the records were last backed up. Light to import, so that the desk can show it at once."""

import json
from datetime import datetime
from typing import NamedTuple

from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.records.small_files import read_small


class LastBackup(NamedTuple):
    at: str  # local time with its offset, ISO 8601
    place: str


def last_backup(folder: DataFolder) -> LastBackup | None:
    """None if there has been no backup, or if the note of it is damaged."""
    try:
        stored = json.loads(read_small(folder.last_backup))
        datetime.fromisoformat(stored["at"])  # raises unless it is a date
        return LastBackup(stored["at"], str(stored["place"]))
    except OSError, BedsideError, RecursionError, ValueError, LookupError, TypeError:
        return None


def note_backup(folder: DataFolder, backup: LastBackup) -> None:
    write_file(folder.last_backup, json.dumps({"version": 1, **backup._asdict()}), overwrite=True)
