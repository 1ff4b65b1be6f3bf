"""Collects the questions that a table raises, so that one run can put them all to the user."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Self

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import first_few

_MOST_LISTED = 100


@dataclass
class _Question:
    message: str
    code_column: str | None
    other_cells: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        more = f" The same goes for {first_few(self.other_cells, 12)}." if self.other_cells else ""
        return self.message + more


class OpenQuestions:
    """Reading goes on past each question. Leaving a `with` block raises them all as one error."""

    def __init__(self, *, stop_at_first: bool = False) -> None:
        self._stop_at_first = stop_at_first
        self._questions: dict[Hashable, _Question] = {}

    def add(
        self, message: str, *, kind: Hashable = None, cell: str = "", code_column: str | None = None
    ) -> None:
        """Questions of one `kind` share the first one's message, which then names each `cell`.

        `code_column` names the column, if the question is whether a value in it means "missing".
        """
        if self._stop_at_first:
            raise BedsideError(message)
        first = self._questions.setdefault(kind or message, _Question(message, code_column))
        if cell and first.message != message and cell not in first.other_cells[:12]:
            first.other_cells.append(cell)

    def apply_bare_missing_none(self) -> list[str]:
        """`--missing none` names no column, so it can answer for only one. Returns notes."""
        columns = {question.code_column for question in self._questions.values()} - {None}
        if len(columns) > 1:
            self.add("--missing none does not say which of these columns it means. Name each one.")
            return []
        self._questions = {kind: q for kind, q in self._questions.items() if q.code_column is None}
        return [f"Column {name} is read as it stands, as --missing none says." for name in columns]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not self._questions or (error and not isinstance(error, BedsideError)):
            return
        lines = [str(each) for each in (*self._questions.values(), error) if each]
        if len(lines) > 1:
            shown = [f"{number}. {line}" for number, line in enumerate(lines[:_MOST_LISTED], 1)]
            lines = [f"{len(lines)} things need an answer before the table can be used.", *shown]
        raise BedsideError("\n".join(lines)) from None


# For a caller with no `with` block. It keeps nothing, so it can be shared.
STOP_AT_FIRST = OpenQuestions(stop_at_first=True)
