"""Builds an export out of sight, and puts it in place only once it is whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from bedside_app.domain.errors import BedsideError, explain_failure
from bedside_app.records.disk import make_private_folder, publish
from bedside_app.records.drafts import sweep, tracked_draft
from bedside_app.records.folder import DataFolder, refuse_overwrite


class Staging:
    """Takes an export's files, under the names that they will have in `out`."""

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
        draft = self._drafts / name
        make_private_folder(draft.parent)
        draft.touch(mode=0o600)
        self.names.append(name)
        return draft


@contextmanager
def staged(folder: DataFolder, out: Path, *, overwrite: bool) -> Iterator[Staging]:
    """If anything fails or is refused, `out` is left as it was. A new `out` appears in one step."""
    with explain_failure(f"Cannot export to {out}"):
        target = out.resolve()
        sweep(folder, target, target.parent)  # first, since it may take back half an export
        place = next((each for each in (target, *target.parents) if each.exists()), None)
        if place is None:
            raise BedsideError(f"Cannot export to {out}: there is no such drive.")
        if not place.is_dir():
            raise BedsideError(f"{place} is a file, where the export needs a folder.")
        missing = target.relative_to(place)
        with tracked_draft(folder, place) as draft:
            staging = Staging(out, draft.content / missing, overwrite=overwrite)
            yield staging
            if not missing.parts or (place / missing.parts[0]).exists():
                draft.spread([(missing / name).as_posix() for name in staging.names])
            else:
                publish(draft.content / missing.parts[0], place / missing.parts[0])
