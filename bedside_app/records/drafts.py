"""Hidden folders in which a file, an export or a backup is built until it is whole.

One is removed when its job ends, fails or is sent a signal. After a hard kill the next job removes
it, if that job works in the same place or for the same data folder.
"""

import json
import os
import secrets
import signal
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bedside_app.domain.errors import BedsideError
from bedside_app.records.disk import (
    make_private_folder,
    move,
    publish,
    remove,
    require_closed,
    sync,
    write_private,
)
from bedside_app.records.folder import DRAFT_PATTERN, DataFolder
from bedside_app.records.locks import is_free
from bedside_app.records.small_files import read_small

_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")  # Ctrl-C raises an exception already


class Draft:
    """Fill `content`. Then rename it whole, or `spread` its files into the folder above."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.content, self.lock = path / "new", path / "lock"
        self._replaced, self._moves = path / "old", path / "moves.json"

    def spread(self, names: Sequence[str]) -> None:
        """Moves these files among any that exist. If it is cut short, `discard` undoes it."""
        place = self.path.parent
        require_closed(place / name for name in names)
        for name in names:
            sync(self.content / name)
        moves = {name: (self.content / name).stat().st_mtime_ns for name in names}
        write_private(unpublished := self._moves.with_suffix(".new"), json.dumps(moves))
        publish(unpublished, self._moves)
        for name in names:
            make_private_folder((place / name).parent)
            if (place / name).exists():
                make_private_folder((self._replaced / name).parent)
                move(place / name, self._replaced / name)
            move(self.content / name, place / name)
        for folder in {(place / name).parent for name in names}:
            sync(folder)
        remove(self._moves)

    def discard(self) -> None:
        """Removes the draft, after undoing a `spread` that did not finish."""
        if self._moves.exists():
            for name, modified_ns in json.loads(read_small(self._moves)).items():
                self._take_back(name, modified_ns)
            remove(self._moves)
        remove(self.path)

    def _take_back(self, name: str, modified_ns: int) -> None:
        place = self.path.parent
        path, replaced = place / name, self._replaced / name
        if not path.resolve().is_relative_to(place.resolve()):
            return
        moved = path.is_file() and not (self.content / name).exists()
        if moved and path.stat().st_mtime_ns == modified_ns:  # and nobody has edited it since
            remove(path)
        if replaced.exists() and not path.exists():
            move(replaced, path)
        for folder in Path(name).parents[:-1]:
            with suppress(OSError):
                (place / folder).rmdir()


@contextmanager
def draft_in(place: Path) -> Iterator[Draft]:
    """An empty draft inside `place`, which must exist."""
    _sweep_place(place)
    draft = Draft(place.absolute() / DRAFT_PATTERN.replace("*", secrets.token_hex(6)))
    with _signals_as_exits(), ExitStack() as afterwards:
        for _ in range(2):  # twice, since a signal can interrupt the first attempt
            afterwards.callback(_discard_if_possible, draft)
        make_private_folder(draft.path)
        with FileLock(draft.lock):
            make_private_folder(draft.content)
            yield draft


@contextmanager
def tracked_draft(folder: DataFolder, place: Path) -> Iterator[Draft]:
    """A draft for patients' data. The data folder keeps a pointer to it, for erasing to follow."""
    sweep(folder)
    try:
        with draft_in(place) as draft:
            with suppress(OSError):  # a data folder that is read-only can still be exported
                if not folder.is_backup:
                    make_private_folder(folder.unfinished)
                    pointer = folder.unfinished / draft.path.name
                    write_private(pointer, os.fsencode(place.absolute()))
                    sync(pointer)
            yield draft
    finally:
        sweep(folder)


def sweep(folder: DataFolder, *places: Path) -> None:
    """Removes what killed jobs left in these places, and wherever this data folder's jobs ran."""
    for pointer in folder.unfinished.glob(DRAFT_PATTERN):
        with suppress(OSError, BedsideError):  # as when its disk is unplugged: a later job tries
            place = Path(os.fsdecode(read_small(pointer)))
            if place.is_dir() and _discard_if_abandoned(Draft(place / pointer.name)):
                remove(pointer)
                folder.unfinished.rmdir()
    for place in places:
        _sweep_place(place)


def _sweep_place(place: Path) -> None:
    for path in place.glob(DRAFT_PATTERN):
        with suppress(OSError, BedsideError):
            _discard_if_abandoned(Draft(path))


def sweep_for_erasing(folder: DataFolder, names: Collection[str]) -> None:
    """Removes abandoned drafts, and any pointer to a draft whose path holds one of these names.

    Unlike `sweep`, it fails if a draft in the data folder cannot be removed.
    """
    sweep(folder)
    for path in folder.root.glob(DRAFT_PATTERN):
        _discard_if_abandoned(Draft(path))
    for pointer in folder.unfinished.glob("*"):
        if any(os.fsencode(name) in read_small(pointer) for name in names):
            remove(pointer)


def _discard_if_abandoned(draft: Draft) -> bool:
    if draft.lock.exists() and not is_free(draft.lock):
        return False
    draft.discard()
    return True


def _discard_if_possible(draft: Draft) -> None:
    with suppress(OSError):  # what cannot go now is swept later
        draft.discard()


@contextmanager
def _signals_as_exits() -> Iterator[None]:
    """A signal that would end the process at once lets it tidy up first."""

    def exit_now(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
                if signal.getsignal(number) == signal.SIG_DFL:
                    afterwards.callback(signal.signal, number, signal.signal(number, exit_now))
        yield
