"""Builds an export out of sight, and puts it in place only once it is whole."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import make_private_folder, refuse_overwrite


class Staging:
    def __init__(self, out: Path, drafts: Path, *, overwrite: bool) -> None:
        self.out = out
        self.names: list[str] = []
        self._drafts, self._overwrite = drafts, overwrite

    def open(self, name: str) -> TextIO:
        return self._claim(name).open("w", encoding="utf-8", newline="")

    def write(self, name: str, content: str | bytes) -> None:
        self._claim(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def _claim(self, name: str) -> Path:
        if (self.out / name).is_dir():
            raise BedsideError(f"{self.out / name} is a folder. Choose another --out.")
        if not self._overwrite:
            refuse_overwrite(self.out / name)
        draft = self._drafts / str(len(self.names))
        draft.touch(mode=0o600)
        self.names.append(name)
        return draft

    def publish(self, undo: ExitStack) -> None:
        for number, name in enumerate(self.names):
            draft, path = self._drafts / str(number), self.out / name
            _make_folder(path.parent, undo)
            if path.exists():
                undo.callback(path.replace(draft.with_suffix(".old")).replace, path)
            undo.callback(draft.replace(path).unlink)


@contextmanager
def staged(out: Path, *, overwrite: bool) -> Iterator[Staging]:
    """If anything fails or is refused, `out` is left as it was."""
    try:
        with ExitStack() as undo_folder:
            _make_folder(out, undo_folder)
            with tempfile.TemporaryDirectory(".part", ".", out) as drafts, ExitStack() as undo:
                staging = Staging(out, Path(drafts), overwrite=overwrite)
                yield staging
                staging.publish(undo)
                undo.pop_all()
            undo_folder.pop_all()
    except OSError as error:
        raise BedsideError(f"Cannot export to {out}: {error.strerror or error}.") from None


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            if each.exists():
                raise BedsideError(f"{each} is a file, where the export needs a folder.")
            make_private_folder(each)
            undo.callback(_remove_if_empty, each)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
