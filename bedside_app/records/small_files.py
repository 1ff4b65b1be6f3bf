"""Reads the small files of the data folder, and refuses one that is not small."""

from pathlib import Path
from typing import TYPE_CHECKING

from bedside_app.domain.errors import BedsideError, explain_failure
from bedside_app.records.disk import retry_while_held

if TYPE_CHECKING:
    from pydantic import BaseModel

MAX_SMALL_FILE_BYTES = 20_000_000  # room for about 25,000 erased patients


def read_small(path: Path, remedy: str = "Move it away.") -> bytes:
    """Raises OSError if it cannot be read, and BedsideError if it is over the limit."""
    with retry_while_held(lambda: path.open("rb")) as file:
        content = file.read(MAX_SMALL_FILE_BYTES + 1)
    if len(content) > MAX_SMALL_FILE_BYTES:
        raise BedsideError(f"{path} is over the limit of {MAX_SMALL_FILE_BYTES:,} bytes. {remedy}")
    return content


def read_json[Content: BaseModel](path: Path, shape: type[Content], remedy: str) -> Content | None:
    """The file's validated content, or None if there is no such file."""
    with explain_failure(f"Cannot read {path}"):
        try:
            content = read_small(path, remedy)
        except FileNotFoundError:
            return None
    try:
        return shape.model_validate_json(content)
    except ValueError:
        raise BedsideError(f"{path} is damaged, or comes from a newer Bedside. {remedy}") from None
