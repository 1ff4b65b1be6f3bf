"""What the lesion model's file and the norms' file share: strict, versioned JSON."""

import json
from typing import Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class StoredFile(Stored):
    """A subclass gives `format` its name, and `version` the newest version, as defaults."""

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Raises ValueError with the cause in words."""
        name = cls.model_fields["format"].default
        newest = max(get_args(cls.model_fields["version"].annotation))
        try:
            stored = json.loads(text)
        except ValueError, RecursionError:
            raise ValueError("it is not JSON") from None
        if not isinstance(stored, dict) or stored.get("format") != name:
            raise ValueError(f"it is not a Bedside {name.removeprefix('bedside-')} file")
        if isinstance(version := stored.get("version"), int) and version > newest:
            raise ValueError(f"it has format {version}, from a newer Bedside. Update Bedside")
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"]))
            cause = f"{place} {problem['msg'].removeprefix('Value error, ')}".strip()
            raise ValueError(f"it is damaged: {cause}") from None
