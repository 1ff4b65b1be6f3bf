"""Makes a backup, which is whole or absent."""

import filecmp
import os
from contextlib import nullcontext, suppress
from pathlib import Path

from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError, explain_failure
from bedside_app.records.copies import copy_files, unused_name
from bedside_app.records.database import Database
from bedside_app.records.disk import files_in, make_private_folder, publish
from bedside_app.records.drafts import tracked_draft
from bedside_app.records.folder import BACKUP_PREFIX, DRAFT_PATTERN, DataFolder
from bedside_app.records.last_backup import LastBackup, note_backup
from bedside_app.records.locks import holding_reports
from bedside_app.records.upkeep.verified_copies import copy_database, verify_small_files


def back_up(database: Database, destination: Path) -> Path:
    """Makes a new data folder inside `destination`. A running session never waits for it."""
    folder, destination = database.folder, destination.expanduser()
    if not folder.has_records:
        raise BedsideError(f"There are no records in {folder.root} to back up.")
    if destination.resolve().is_relative_to(folder.root.resolve()):
        raise BedsideError("Back up to a place outside the data folder, such as another disk.")
    # Nothing is written to a backup or a read-only folder, not even a lock.
    writable = os.access(folder.root, os.W_OK) and not folder.is_backup
    lock = holding_reports(folder) if writable else nullcontext()
    with explain_failure(f"Cannot back up to {destination}"), lock:
        verify_small_files(folder)
        make_private_folder(destination)
        with tracked_draft(folder, destination) as draft:
            copy, target = DataFolder(draft.content), unused_name(destination, BACKUP_PREFIX)
            backup = LastBackup(now(), str(target.absolute()))
            copy_database(database, copy)
            _copy_the_rest(folder, copy)
            note_backup(copy, backup)
            publish(draft.content, target)
    with suppress(BedsideError):  # the backup is whole, even if the data folder's disk is full
        if writable:
            note_backup(folder, backup)
    return target


def _copy_the_rest(folder: DataFolder, copy: DataFolder) -> None:
    """Copies what lies beside the database, and reads it back."""
    left_out = {folder.locks, folder.replaced, folder.unfinished, folder.uncompacted}
    left_out.update(folder.database_files, folder.root.glob(DRAFT_PATTERN))
    rest = [path for path in folder.root.iterdir() if path not in left_out]
    copy_files(rest, folder, copy)
    for file in (file for path in rest for file in files_in(copy.root / path.name)):
        if not filecmp.cmp(file, folder.root / file.relative_to(copy.root), shallow=False):
            raise OSError(f"the copy of {file.name} did not read back as it was written")
