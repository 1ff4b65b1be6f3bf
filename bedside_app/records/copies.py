"""Copies of a data folder's files, and the folders in `replaced/` that keep them."""

import itertools
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from bedside_app.domain.clock import file_stamp
from bedside_app.records.disk import (
    files_in,
    make_private_folder,
    publish,
    remove,
    retry_while_held,
)
from bedside_app.records.drafts import tracked_draft
from bedside_app.records.folder import DataFolder

UPGRADE_PREFIX = "before-upgrade-"


def restorable(folder: DataFolder) -> list[Path]:
    """The files that a restore replaces along with the database."""
    return [
        folder.all_reports,
        folder.default_model,
        folder.former_models,
        folder.default_norms,
        folder.former_norms,
        folder.own_config,
        folder.languages,
        folder.simulations,
    ]


def files_to_keep(folder: DataFolder) -> list[Path]:
    """The files that a whole copy of a data folder needs, besides the database."""
    return [
        *restorable(folder),
        folder.calibrations,
        folder.tombstones,
        folder.clinic,
        folder.blinding,
    ]


def copy_files(paths: Iterable[Path], source: DataFolder, target: DataFolder) -> None:
    """The copies are private and can be written, whatever the originals are."""
    for file in (file for path in paths for file in files_in(path)):
        name = file.relative_to(source.root)
        if not any(part.endswith((".lock", ".part")) for part in name.parts):
            copy = target.root / name
            make_private_folder(copy.parent)
            copy.touch(mode=0o600)
            retry_while_held(partial(shutil.copyfile, file, copy))


def unused_name(place: Path, prefix: str = "") -> Path:
    """A path in `place` that is named after the present time, and does not exist yet."""
    stem = prefix + file_stamp()
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(place / name for name in names if not (place / name).exists())


def keep_copy(
    folder: DataFolder, copy_database: Callable[[DataFolder], object], prefix: str = ""
) -> Path:
    """Makes a whole data folder in `replaced/`, and returns it."""
    with tracked_draft(folder, folder.root) as draft:
        copy = DataFolder(draft.content)
        copy_database(copy)
        copy_files(files_to_keep(folder), folder, copy)
        make_private_folder(folder.replaced)
        publish(draft.content, kept := unused_name(folder.replaced, prefix))
    return kept


@contextmanager
def keep_before_upgrade(folder: DataFolder) -> Iterator[None]:
    """Keeps the records in their old version, unless the upgrade fails and leaves them so."""

    def copy_database(copy: DataFolder) -> None:
        copy.database.touch(mode=0o600)
        with closing(sqlite3.connect(folder.database)) as source:
            source.execute("VACUUM INTO ?", (str(copy.database),))

    kept = keep_copy(folder, copy_database, UPGRADE_PREFIX)
    try:
        yield
    except BaseException:
        with suppress(OSError):
            remove(kept)
        raise
