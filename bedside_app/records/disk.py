"""Files and folders that behave alike on every system, and that outlast a power cut."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from bedside_app.domain.errors import BedsideError


def folder_mode() -> int:
    # On Windows, 0o700 would swap the permissions that a folder inherits for its owner's alone,
    # and shut colleagues out of an export on a shared drive. Temporary folders do the same.
    return 0o777 if sys.platform == "win32" else 0o700


def make_private_folder(path: Path) -> None:
    """For its owner alone, or on Windows for whoever may use the folder above it."""
    if not path.is_dir():
        make_private_folder(path.parent)
        path.mkdir(mode=folder_mode(), exist_ok=True)


def files_in(path: Path) -> list[Path]:
    """Every file below a folder, or the file itself."""
    return [each for each in (path, *path.rglob("*")) if each.is_file()]


def sync(path: Path) -> None:
    """Waits until a file's content, or a folder's list of names, is on the disk."""
    if not path.is_dir():
        _flush(path, os.O_RDWR)
        return
    with suppress(OSError):  # Windows and some shared drives cannot flush a folder
        _flush(path, os.O_RDONLY)


def _flush(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def publish(draft: Path, path: Path) -> None:
    """Renames a file or a folder, so that after a power cut `path` is whole or as it was."""
    for each in (*draft.rglob("*"), draft):
        sync(each)
    draft.replace(path)
    sync(path.parent)


def require_closed(paths: Iterable[Path]) -> None:
    """Windows cannot delete or replace an open file, so ask before the first one is touched."""
    for file in (file for path in paths for file in files_in(path)):
        try:
            file.replace(file)
        except PermissionError:
            raise BedsideError(
                f"{file} is open in another program, or is protected. Close it and try again."
            ) from None
