"""Verified copies of records: for a backup, for `replaced/`, and to read another folder's."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.records.clinic import stored_id_system
from bedside_app.records.copies import copy_files, files_to_keep, keep_copy
from bedside_app.records.database import DamageError, Database
from bedside_app.records.disk import sync
from bedside_app.records.drafts import tracked_draft
from bedside_app.records.folder import DataFolder
from bedside_app.records.upkeep.tombstones import read_tombstones
from bedside_app.records.upkeep.traces import compact

# An answer's commit queues behind whatever else is being flushed to the same disk.
_PAGES_PER_FLUSH = 1024


def verify_small_files(folder: DataFolder) -> None:
    """Raises an error if a file that a restore must read is damaged."""
    read_tombstones(folder)
    stored_id_system(folder)


def copy_database(
    database: Database, target: DataFolder, verified_copy: Database | None = None
) -> None:
    """Copies it as it is at one moment, even while a session runs, and verifies the copy."""
    target.database.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(target.database)) as copy, database.connection as source:
            # Without one read transaction around it, each answer would restart the copying.
            source.execute("BEGIN").execute("SELECT count(*) FROM sessions").fetchall()
            source.backup(copy, pages=_PAGES_PER_FLUSH, progress=lambda *_: sync(target.database))
        copy_files([database.folder.uncompacted], database.folder, target)
        with Database(target.root, upgrade=False) as copied:
            copied.verify(verified_copy)
            compact(copied)
    except (BedsideError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
        database.verify()  # only now, to tell a damaged original from a failed copy
        unread = "the copy did not read back as it was written"
        raise OSError(unread if isinstance(error, DamageError) else str(error)) from None


def set_aside(folder: DataFolder, database: Database | None, incoming: Database) -> Path:
    """Copies the records into `replaced/`, before the working copy `incoming` replaces any.

    With no `database` they are damaged, and are copied as bytes.
    """
    if database:
        return keep_copy(folder, partial(copy_database, database, verified_copy=incoming))
    return keep_copy(folder, partial(copy_files, folder.database_files, folder))


@contextmanager
def working_copy(folder: DataFolder, source: Path) -> Iterator[Database]:
    """Another data folder, copied into this one, brought up to date and verified.

    The original is only ever read as bytes: SQLite would recover its journal, and Bedside would
    migrate it. Hold the reports' lock, so that nobody is erased while the copy exists.
    """
    other = _data_folder_at(source, folder)
    with tracked_draft(folder, folder.root) as draft:
        copy = DataFolder(draft.content)
        files = [path for path in other.database_files if not path.name.endswith("-shm")]
        before = _sizes_and_times(files)
        copy_files(files, other, copy)
        if _sizes_and_times(files) != before:
            raise BedsideError(f"{other.root} is in use. Try again once its session has ended.")
        copy_files([*files_to_keep(other), other.uncompacted], other, copy)
        try:
            with Database(copy.root) as database:
                database.verify()
                verify_small_files(copy)
                yield database
        except BedsideError as error:
            # A message about the temporary copy must name the original instead.
            if str(copy.root) not in str(error):
                raise
            if isinstance(error, DamageError):
                raise BedsideError(
                    f"The records in {other.root} are damaged, so nothing was changed. Choose "
                    "another copy, or mend that folder with `bedside restore`."
                ) from None
            raise BedsideError(str(error).replace(str(copy.root), str(other.root))) from None


def _data_folder_at(source: Path, own: DataFolder) -> DataFolder:
    other = DataFolder.at(source.parent if source.name == own.database.name else source)
    if other.root.resolve() == own.root.resolve():
        raise BedsideError(f"{source} is the data folder itself. Choose another.")
    if other.is_in_draft:
        raise BedsideError(f"{source} is a copy that was never finished. Choose another.")
    if not other.database.is_file():
        inside = sorted(other.root.glob(f"*/{own.database.name}"))
        hint = f" Did you mean {inside[-1].parent}?" if inside else ""
        raise BedsideError(f"{source} holds no {own.database.name}, so it is no data folder.{hint}")
    if not other.database.stat().st_size:
        raise BedsideError(f"The records in {other.root} are damaged: the file is empty.")
    return other


def _sizes_and_times(files: list[Path]) -> list[tuple[int, int]]:
    stats = (path.stat() for path in files if path.exists())
    return [(stat.st_size, stat.st_mtime_ns) for stat in stats]
