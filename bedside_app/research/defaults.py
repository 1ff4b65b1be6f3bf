"""The clinic's default model and norms may be the only copies, so they are never just replaced."""

import hashlib
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.records.disk import remove
from bedside_app.records.folder import write_file
from bedside_app.records.small_files import read_small


def replace_default(default: Path, former: Path, content: str) -> Path | None:
    """Returns where the former default is kept, if there was one."""
    kept = _keep_former(default, former)
    write_file(default, content, overwrite=True)
    return kept


def remove_default(default: Path, former: Path) -> Path | None:
    """Returns where it is kept, if there was one."""
    if kept := _keep_former(default, former):
        remove(default)
    return kept


def _keep_former(default: Path, formers: Path) -> Path | None:
    """Copies the file, if there is one, into the folder `formers`. Returns the copy."""
    if not default.exists():
        return None
    try:
        content = read_small(default)
    except OSError as error:
        raise BedsideError(f"Cannot read {default}: {error.strerror}.") from None
    kept = formers / f"{hashlib.sha256(content).hexdigest()[:12]}.json"
    write_file(kept, content, overwrite=True)
    return kept
