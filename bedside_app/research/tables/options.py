"""What a user can say about a table, to settle what the table itself leaves open."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """Each field is the command-line option of that name in `docs/tables.md`."""

    label: str | None = None  # None is the column `group`
    id: str | None = None
    sheets: Sequence[str] = ()
    hidden: str | None = None  # "use" or "skip"
    long: Sequence[str] = ()  # the columns that name the test, then the one with its score
    missing: Sequence[str] = ()  # "999" for every column; "naming=99" or "naming=none" for one
    controls: Sequence[str] = ()
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    as_given: bool = False  # no column is taken for one of the motion battery's
    current_settings_only: bool = False

    def for_header(self, header: Sequence[str]) -> Self:
        """These options, with each name of the header that holds a comma put together again."""
        lists = "long", "missing", "include", "exclude"
        whole: dict[str, Any] = {name: rejoined(getattr(self, name), header) for name in lists}
        return replace(self, **whole)


def rejoined(items: Sequence[str], names: Iterable[str]) -> list[str]:
    """Undoes the splitting of an option at commas, for any of `names` such as "Trails, s"."""
    text = "\0".join(items)
    for name in sorted((name for name in names if "," in name), key=len, reverse=True):
        text = text.replace(re.sub(r"\s*,\s*", "\0", name), name)
    return text.split("\0") if items else []


def says_none(*values: str | None) -> bool:
    """Whether an option such as `--id none` says that the table has no such thing."""
    return any(value is not None and value.casefold() == "none" for value in values)
