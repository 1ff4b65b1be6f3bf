"""The data folder: where each kind of file lives, and how it is written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from bedside_app.domain.errors import BedsideError


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @classmethod
    def at(cls, data_dir: Path | str | None) -> "DataFolder":
        """The folder given, or else the user's own."""
        if data_dir is None:
            return cls(platformdirs.user_data_path("bedside", appauthor=False))
        return cls(Path(data_dir).expanduser())

    @property
    def database(self) -> Path:
        return self.root / "records.sqlite"

    @property
    def calibrations(self) -> Path:
        return self.root / "calibrations.json"

    @property
    def default_model(self) -> Path:
        return self.root / "model.json"

    @property
    def former_models(self) -> Path:
        return self.root / "former-models"

    @property
    def default_norms(self) -> Path:
        return self.root / "norms.json"

    @property
    def former_norms(self) -> Path:
        return self.root / "former-norms"

    @property
    def languages(self) -> Path:
        return self.root / "languages"

    @property
    def simulations(self) -> Path:
        return self.root / "simulations"

    def reports(self, session_id: str) -> Path:
        """Named by session, never by patient: `erase` removes it whole, and no ID steers it."""
        return self.root / "reports" / session_id

    def lock(self, session_id: str) -> Path:
        return self.root / "locks" / f"{session_id}.lock"

    def config(self, chosen: Path | None = None) -> Path | None:
        """The config file to use: the one chosen, or else the clinic's own if it has one."""
        return chosen or _if_present(self.root / "config.yaml")

    def model(self, chosen: Path | None = None) -> Path | None:
        """The model to use: the one chosen, or else the clinic's default. None is the reference."""
        return chosen or _if_present(self.default_model)

    def norms(self, chosen: Path | None = None) -> Path | None:
        """The norms to use: those chosen, or else the clinic's own if it has any."""
        return chosen or _if_present(self.default_norms)


def _if_present(path: Path) -> Path | None:
    return path if path.exists() else None


def make_private_folder(path: Path) -> None:
    if not path.is_dir():
        make_private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def refuse_overwrite(path: Path) -> None:
    if path.exists():
        raise BedsideError(f"{path} exists already. Choose another name, or pass --overwrite.")


@contextmanager
def drafted(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Gives a file to fill, which becomes `path` only once whole. Its owner alone can read it."""
    if not overwrite:
        refuse_overwrite(path)
    try:
        make_private_folder(path.parent)
        descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".part")
        os.close(descriptor)
        draft = Path(name)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BedsideError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_file(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    with drafted(path, overwrite=overwrite) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
