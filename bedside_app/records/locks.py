"""Who may work on a data folder at once. The system lets go of every lock after a kill.

A running session holds its own lock. Erasing, merging and restoring would make its answers wait, so
they refuse to begin beside one, and a session that begins waits for them. Whatever writes or copies
reports takes turns, so that no report appears behind an erasing.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from bedside_app.domain.errors import BedsideError
from bedside_app.records.disk import make_private_folder, remove, retry_while_held
from bedside_app.records.folder import DataFolder

_WAIT_S = 120


class SessionLock:
    """Keeps two windows from driving one session."""

    def __init__(self, folder: DataFolder, session_id: str) -> None:
        self._folder, self._id = folder, session_id
        self._lock = FileLock(folder.lock(session_id), blocking=False, thread_local=False)

    @property
    def held(self) -> bool:
        return self._lock.is_locked

    def acquire(self) -> Self:
        if not self.held:
            with _holding(self._folder.upkeep_lock):
                try:
                    make_private_folder(self._folder.locks)
                    self._lock.acquire()
                except Timeout:
                    raise BedsideError(f"Session {self._id} is open in another window.") from None
                except OSError as error:
                    raise _unwritable(self._folder.root, error) from None
        return self

    def release(self, *_: object) -> None:
        self._lock.release(force=True)

    __enter__, __exit__ = acquire, release


def holding_reports(folder: DataFolder) -> AbstractContextManager[None]:
    """No other window writes, copies or deletes reports meanwhile. Sessions go on."""
    return _holding(folder.reports_lock)


@contextmanager
def exclusive_use(folder: DataFolder, job: str) -> Iterator[None]:
    """No session runs meanwhile, and no report is issued. `job` is a verb, such as "erase"."""
    with holding_reports(folder), _holding(folder.upkeep_lock):
        for path in folder.locks.glob("*.lock"):
            if not is_free(path):
                raise BedsideError(
                    f"Session {path.stem} is open in another window, and its patient would be kept "
                    f"waiting. Nothing was changed: {job} once it has ended."
                )
            remove(path)
        yield


def is_free(lock: Path) -> bool:
    try:
        with FileLock(lock, blocking=False):
            return True
    except Timeout:
        return False


@contextmanager
def _holding(path: Path) -> Iterator[None]:
    # One object for each path, so that a thread that holds the lock can take it again.
    lock = FileLock(path.absolute(), timeout=_WAIT_S, is_singleton=True)
    try:
        make_private_folder(path.parent)
        # On Windows, filelock takes a forbidden folder for a held lock, and would wait for it.
        retry_while_held(lambda: path.touch(mode=0o600))
        lock.acquire()
    except Timeout:
        raise BedsideError(
            f"Another window is still backing up, erasing, merging or restoring {path.parent}. "
            "Try again when it has finished."
        ) from None
    except OSError as error:
        raise _unwritable(path.parent, error) from None
    try:
        yield
    finally:
        lock.release()


def _unwritable(root: Path, error: OSError) -> BedsideError:
    return BedsideError(f"The data folder {root} cannot be written: {error.strerror}.")
