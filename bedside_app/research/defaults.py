"""Changes the clinic's default model or norms. The former file may be unique, so it is kept."""

import hashlib
from pathlib import Path

from bedside_app.domain.errors import explain_failure
from bedside_app.records.disk import remove
from bedside_app.records.folder import write_file
from bedside_app.records.small_files import read_small


def replace_default(default: Path, archive: Path, content: str) -> Path | None:
    """Returns where the former default is kept, if there was one."""
    kept = _keep_former(default, archive)
    write_file(default, content, overwrite=True)
    return kept


def remove_default(default: Path, archive: Path) -> Path | None:
    """Returns where the former default is kept, if there was one."""
    if kept := _keep_former(default, archive):
        remove(default)
    return kept


def _keep_former(default: Path, archive: Path) -> Path | None:
    """Copies the file, if there is one, into the folder `archive`. Returns the copy."""
    if not default.exists():
        return None
    with explain_failure(f"Cannot read {default}"):
        content = read_small(default)
    kept = archive / f"{hashlib.sha256(content).hexdigest()[:12]}.json"
    write_file(kept, content, overwrite=True)
    return kept
