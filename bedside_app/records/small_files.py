"""The small JSON files that the data folder keeps about itself."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from bedside_app.domain.errors import BedsideError

Content = TypeVar("Content", bound=BaseModel)


def read_json(path: Path, shape: type[Content], remedy: str) -> Content | None:
    """None if there is no such file."""
    try:
        return shape.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BedsideError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError:
        raise BedsideError(f"{path} is damaged, or comes from a newer Bedside. {remedy}") from None
