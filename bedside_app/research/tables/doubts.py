"""Collects what is in doubt about a table, so that one run can list all of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Self

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import listed

_MOST_LISTED = 100


@dataclass
class _Doubt:
    message: str
    code_column: str | None
    likewise: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        more = f" The same goes for {listed(self.likewise, 12)}." if self.likewise else ""
        return self.message + more


class Doubts:
    """Reading goes on past each doubt. Leaving a `with` block raises them all as one error."""

    def __init__(self, *, stop_at_first: bool = False) -> None:
        self._stop_at_first = stop_at_first
        self._found: dict[Hashable, _Doubt] = {}

    def add(
        self, message: str, *, kind: Hashable = None, cell: str = "", code_column: str | None = None
    ) -> None:
        """Doubts of one `kind` share the first one's message, which then names each `cell`.

        `code_column` names the column, if the doubt is whether a value in it means "missing".
        """
        if self._stop_at_first:
            raise BedsideError(message)
        doubt = self._found.setdefault(kind or message, _Doubt(message, code_column))
        if cell and doubt.message != message and cell not in doubt.likewise[:12]:
            doubt.likewise.append(cell)

    def settle_only_code_column(self) -> list[str]:
        """Applies a bare `--missing none`, which can answer for one column alone. Gives a note."""
        columns = {doubt.code_column for doubt in self._found.values()} - {None}
        if len(columns) > 1:
            self.add("--missing none does not say which of these columns it means. Name each one.")
            return []
        self._found = {key: own for key, own in self._found.items() if own.code_column is None}
        return [f"Column {name} is read as it stands, as --missing none says." for name in columns]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not self._found or (error and not isinstance(error, BedsideError)):
            return
        lines = [str(each) for each in (*self._found.values(), error) if each]
        if len(lines) > 1:
            shown = [f"{number}. {line}" for number, line in enumerate(lines[:_MOST_LISTED], 1)]
            lines = [f"{len(lines)} things need an answer before the table can be used.", *shown]
        raise BedsideError("\n".join(lines)) from None


STOP_AT_FIRST = Doubts(stop_at_first=True)
