"""The data folder: where each kind of file lives, and how it is written."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import platformdirs

from bedside_app.domain.errors import BedsideError, explain_failure
from bedside_app.records.disk import make_private_folder, publish, write_private

BACKUP_PREFIX = "bedside-backup-"
DRAFT_PATTERN = ".bedside-*.part"


def _entry(name: str) -> cached_property[Path]:
    """A property that gives the path of this file or folder in the data folder."""
    return cached_property(lambda folder: folder.root / name)


@dataclass(frozen=True)
class DataFolder:
    root: Path

    database = _entry("records.sqlite")
    all_reports = _entry("reports")
    calibrations = _entry("calibrations.json")
    default_model = _entry("model.json")
    former_models = _entry("former-models")
    default_norms = _entry("norms.json")
    former_norms = _entry("former-norms")
    own_config = _entry("config.yaml")
    languages = _entry("languages")
    simulations = _entry("simulations")
    clinic = _entry("clinic.json")
    blinding = _entry("blind.txt")
    last_backup = _entry("last-backup.json")
    # Who was erased. It is outside the database, so that it survives damage to that.
    tombstones = _entry("erased.json")
    # Present while the database's unused space may hold scraps of what was erased.
    uncompacted = _entry("erasing")
    # Holds a whole data folder for each restore, merge or upgrade that replaced records.
    replaced = _entry("replaced")
    # Holds a pointer to each draft with patients' data in it: see `records.drafts`.
    unfinished = _entry("unfinished")
    locks = _entry("locks")
    upkeep_lock = _entry("upkeep.lock")
    reports_lock = _entry("reports.lock")

    @classmethod
    def at(cls, data_dir: Path | str | None) -> DataFolder:
        """The folder given, or else the user's default one."""
        if data_dir is None:
            return cls(platformdirs.user_data_path("bedside", appauthor=False))
        return cls(Path(data_dir).expanduser())

    @property
    def has_records(self) -> bool:
        """Whether the database file exists and is not empty."""
        return self.database.exists() and self.database.stat().st_size > 0

    @property
    def is_blind(self) -> bool:
        """Whether a study hides the results from its examiner: see `records.blinding`."""
        return self.blinding.exists()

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
        renamed = self.last_backup.exists() and not self.reports_lock.exists()
        return (named or renamed) and not self.locks.exists()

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
    # Imported here because `drafts` imports this module, and filelock is slow to load.
    from bedside_app.records.drafts import draft_in

    if not overwrite:
        refuse_overwrite(path)
    with explain_failure(f"Cannot write {path}"):
        make_private_folder(path.parent)
        with draft_in(path.parent) as draft:
            file = draft.content / "file"
            write_private(file, content)
            publish(file, path)
