"""Files and folders that behave alike on every system, and that outlast a power cut."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from bedside_app.domain.errors import BedsideError

_HELD_AT_MOST_S, _RETRY_S = 2.0, 0.02


def retry_while_held[Value](action: Callable[[], Value]) -> Value:
    """Windows denies access to a file while a virus scanner or OneDrive briefly holds it."""
    deadline = time.monotonic() + _HELD_AT_MOST_S
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_S)


def move(source: Path, target: Path) -> None:
    retry_while_held(lambda: source.replace(target))


def remove(path: Path) -> None:
    """Deletes a file or a whole folder, if it exists."""
    if path.is_dir() and not path.is_symlink():
        retry_while_held(lambda: shutil.rmtree(path))
    else:
        retry_while_held(lambda: path.unlink(missing_ok=True))


def make_private_folder(path: Path) -> None:
    """Makes it and its missing parents, for their owner alone except on Windows."""
    # On Windows, 0o700 would drop the permissions that a folder inherits, and shut colleagues out
    # of an export on a shared drive. So would the `tempfile` module.
    mode = 0o777 if sys.platform == "win32" else 0o700
    missing = takewhile(lambda each: not each.is_dir(), (path, *path.parents))
    for each in reversed(list(missing)):
        if each == each.parent:
            raise FileNotFoundError(errno.ENOENT, "there is no such drive", str(each))
        each.mkdir(mode=mode, exist_ok=True)


def write_private(path: Path, content: str | bytes) -> None:
    encoded = content.encode() if isinstance(content, str) else content
    path.touch(mode=0o600)
    retry_while_held(lambda: path.write_bytes(encoded))


def files_in(path: Path) -> list[Path]:
    """Every file below a folder, or the file itself."""
    return [each for each in (path, *path.rglob("*")) if each.is_file()]


def sync(path: Path) -> None:
    """Waits until a file's content, or a folder's list of names, is on the disk."""
    if not path.is_dir():
        retry_while_held(lambda: _flush(path, os.O_RDWR))
        return
    with suppress(OSError):  # Windows and some shared drives cannot flush a folder
        _flush(path, os.O_RDONLY)


def _flush(path: Path, access: int) -> None:
    # Opened as text, Windows would cut a last byte of Ctrl-Z off the file.
    descriptor = os.open(path, access | getattr(os, "O_BINARY", 0))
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
    move(draft, path)
    sync(path.parent)


def require_closed(paths: Iterable[Path]) -> None:
    """Windows cannot delete or replace an open file, so check them all before changing any."""
    for file in (file for path in paths for file in files_in(path)):
        try:
            move(file, file)
        except PermissionError:
            raise BedsideError(
                f"{file} is open in another program, or is protected. Close it and try again."
            ) from None
