"""The data folder: where each kind of file lives, and how it is written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from bedside_app.domain.errors import BedsideError
from bedside_app.records.disk import make_private_folder, publish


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

    @property
    def clinic(self) -> Path:
        return self.root / "clinic.json"

    @property
    def tombstones(self) -> Path:
        """Beside the database and not in it, so that they outlast its damage."""
        return self.root / "erased.json"

    @property
    def uncompacted(self) -> Path:
        """Present while the database's unused space may hold scraps of what was erased."""
        return self.root / "erasing"

    @property
    def last_backup(self) -> Path:
        return self.root / "last-backup.json"

    @property
    def replaced(self) -> Path:
        """Holds a whole data folder for each time that a restore or a merge replaced records."""
        return self.root / "replaced"

    @property
    def unfinished(self) -> Path:
        return self.root / "unfinished"

    @property
    def all_reports(self) -> Path:
        return self.root / "reports"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    @property
    def upkeep_lock(self) -> Path:
        return self.root / "upkeep.lock"

    @property
    def reports_lock(self) -> Path:
        return self.root / "reports.lock"

    @property
    def own_config(self) -> Path:
        return self.root / "config.yaml"

    @property
    def database_files(self) -> list[Path]:
        """The database first, and then what SQLite may have left beside it."""
        name = self.database.name
        return [self.root / f"{name}{suffix}" for suffix in ("", "-journal", "-wal", "-shm")]

    def reports(self, session_id: str) -> Path:
        """Named by session, never by patient: `erase` removes it whole, and no ID steers it."""
        return self.all_reports / session_id

    def lock(self, session_id: str) -> Path:
        return self.locks / f"{session_id}.lock"

    def config(self, chosen: Path | None = None) -> Path | None:
        """The config file to use: the one chosen, or else the clinic's own if it has one."""
        return chosen or _if_present(self.own_config)

    def model(self, chosen: Path | None = None) -> Path | None:
        """The model to use: the one chosen, or else the clinic's default. None is the reference."""
        return chosen or _if_present(self.default_model)

    def norms(self, chosen: Path | None = None) -> Path | None:
        """The norms to use: those chosen, or else the clinic's own if it has any."""
        return chosen or _if_present(self.default_norms)


def _if_present(path: Path) -> Path | None:
    return path if path.exists() else None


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
            publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BedsideError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_file(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    with drafted(path, overwrite=overwrite) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
