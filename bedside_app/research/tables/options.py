"""What a user can say about a table, to settle what the table itself leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass

# As the value of `id`, `missing` or `controls`: the table has no such thing, however it looks.
NONE = "none"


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


def says_none(*values: str | None) -> bool:
    return any(value is not None and value.casefold() == NONE for value in values)
