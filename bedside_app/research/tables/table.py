"""A table of text cells that knows where each came from, and how it writes its numbers."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import (
    decimal_marks,
    first_few,
    is_missing,
    looks_numeric,
    name_key,
    parse_number,
    quoted,
)
from bedside_app.research.tables.questions import STOP_AT_FIRST, OpenQuestions


@dataclass(frozen=True, kw_only=True)
class TextTable:
    source: str
    header: Sequence[str]
    # Rows are numbered as a spreadsheet shows them, and columns by their place in `header`.
    cells: pd.DataFrame
    # Each step of reading appends what it made of the table, for the user to check.
    notes: list[str] = field(default_factory=list)
    commas_separate_cells: bool = True
    # SPSS and Stata show a value's label. By column, this gives each label's number.
    label_numbers: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    # By row and column, the row of the file that a cell was moved from.
    moved_from: Mapping[tuple[int, int], int] = field(default_factory=dict)
    columns_without_codes: Set[int | None] = frozenset()  # as `--missing COLUMN=none` says
    questions: OpenQuestions = STOP_AT_FIRST

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the table has."""
        keys = [name_key(name) for name in self.header]
        return next((keys.index(key) for key in map(name_key, names) if key and key in keys), None)

    def column(self, name: str) -> int:
        if (column := self.find(name)) is not None:
            return column
        raise BedsideError(self.why_not_found(name))

    def why_not_found(self, name: str) -> str:
        close = difflib.get_close_matches(name, self.header, n=1)
        known = first_few(filter(None, self.header), 30)
        hint = f"Did you mean {close[0]}?" if close else f"Its columns are {known}."
        return f"{self.source} has no column {name!r}. {hint}"

    def name(self, column: int) -> str:
        return self.header[column] or str(column + 1)

    def ask_about_cell(
        self, row: int, column: int, what: str, *, code_column: str | None = None
    ) -> None:
        """`what` continues a sentence that begins with the cell's text.

        Questions about one column that begin with the same words are put as one.
        """
        self.questions.add(
            self.about_cell(row, column, what),
            kind=(self.source, self.name(column), re.split(r"[.\d]", what)[0]),
            cell=f"{quoted(self.cells.at[row, column])} in row {self._row_in_file(row, column)}",
            code_column=code_column,
        )

    def ask_whether_code(self, row: int, column: int, what: str) -> None:
        """Asks whether a cell means "missing", unless `--missing COLUMN=none` has answered."""
        if column not in self.columns_without_codes:
            name = self.name(column)
            advice = f'If it is a true value, pass --missing "{name}=none"'
            self.ask_about_cell(row, column, f"{what}. {advice}", code_column=name)

    def ask_about_column(self, column: int, what: str) -> None:
        self.questions.add(f"{self.source}, column {self.name(column)}: {what}.")

    def about_cell(self, row: int, column: int, what: str) -> str:
        """A message that gives the cell's place and its text, followed by `what`."""
        place = f"{self.source}, row {self._row_in_file(row, column)}, column {self.name(column)}"
        return f"{place}: {quoted(self.cells.at[row, column])} {what}."

    def _row_in_file(self, row: int, column: int) -> int:
        return self.moved_from.get((row, column), row)

    def parsed(self, column: int | None, parse: Callable[[str], object]) -> pd.Series:
        """Each cell's value, and None where it is missing or there is no such column.

        `parse` raises a ValueError that continues a sentence about the cell.
        """
        if column is None:
            return pd.Series([None] * len(self.cells), self.cells.index, dtype=object)
        texts, values = self.cells[column], {}
        for row, text in texts.drop_duplicates().items():
            try:
                values[text] = None if is_missing(text) else parse(text)
            except ValueError as error:
                self.ask_about_cell(row, column, str(error))
                values[text] = None
        return pd.Series([values[text] for text in texts.tolist()], texts.index, dtype=object)

    def texts(self, column: int | None) -> pd.Series:
        """The column's text, with NaN where a cell is missing."""
        return self.parsed(column, lambda text: " ".join(text.split())).astype("str")

    def numbers(self, column: int) -> pd.Series:
        return self.parsed(column, lambda text: self.number(text, column)).astype(float)

    def number(self, text: str, column: int) -> float:
        if text in self.label_numbers.get(column, ()):
            return self.label_numbers[column][text]
        return parse_number(text, self._decimal_marks)

    def has_numbers(self, column: int) -> bool:
        distinct = self.cells[column].unique()
        return column in self.label_numbers or any(map(looks_numeric, distinct))

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Those in use. With none to go by, a comma is one only if it does not separate cells."""
        used = decimal_marks(pd.unique(self.cells.to_numpy().ravel()))
        return used or ({"."} if self.commas_separate_cells else {".", ","})
