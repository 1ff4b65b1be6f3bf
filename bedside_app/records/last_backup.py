"""When the records were last backed up. Light to import, so that the desk can show it at once."""

import json
from typing import NamedTuple

from bedside_app.records.folder import DataFolder, write_file


class LastBackup(NamedTuple):
    at: str  # local time with its offset, ISO 8601
    place: str


def last_backup(folder: DataFolder) -> LastBackup | None:
    """None if there has been none, or none that can be vouched for."""
    try:
        stored = json.loads(folder.last_backup.read_bytes())
        return LastBackup(stored["at"], stored["place"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def note_backup(folder: DataFolder, backup: LastBackup) -> None:
    write_file(folder.last_backup, json.dumps({"version": 1, **backup._asdict()}), overwrite=True)
