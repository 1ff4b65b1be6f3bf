"""The data folder: where each kind of file lives, and how it is written."""

from dataclasses import dataclass
from pathlib import Path

import platformdirs

from bedside_app.domain.errors import BedsideError
from bedside_app.records.disk import make_private_folder, publish, write_private

BACKUP_PREFIX = "bedside-backup-"
DRAFT_PATTERN = ".bedside-*.part"


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @classmethod
    def at(cls, data_dir: Path | str | None) -> DataFolder:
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
    def blinding(self) -> Path:
        return self.root / "blind.txt"

    @property
    def is_blind(self) -> bool:
        """Whether a study keeps its examiner from the results: see `records.blinding`."""
        return self.blinding.exists()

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
        """Holds a whole data folder for each restore, merge or upgrade that replaced records."""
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

    @property
    def is_backup(self) -> bool:
        """Whether this is a backup or a folder in `replaced/`, in which no session has run."""
        root = self.root.resolve()
        named = root.name.startswith(BACKUP_PREFIX) or root.parent.name == self.replaced.name
        # A renamed backup is recognised by its `last_backup` file. The folder that was backed up
        # has that file too, but unlike the backup it also has a lock file.
        noted = self.last_backup.exists() and not self.reports_lock.exists()
        return (named or noted) and not self.locks.exists()

    @property
    def is_in_draft(self) -> bool:
        """Whether this is a job's temporary copy of some records."""
        return self.root.parent.match(DRAFT_PATTERN)

    def reports(self, session_id: str) -> Path:
        """Named by session, so that `erase` can remove it whole and no typed ID enters a path."""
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


def write_file(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    """The file appears only once it is whole. Its owner alone can read it."""
    # Imported here because filelock is slow to load, and most commands only read.
    from bedside_app.records.drafts import draft_in

    if not overwrite:
        refuse_overwrite(path)
    try:
        make_private_folder(path.parent)
        with draft_in(path.parent) as draft:
            file = draft.content / "file"
            write_private(file, content.encode() if isinstance(content, str) else content)
            publish(file, path)
    except OSError as error:
        raise BedsideError(f"Cannot write {path}: {error.strerror or error}.") from None
