"""A table of text cells that knows where each came from, and how it writes its numbers."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables import cells as cell
from bedside_app.research.tables.cells import is_missing, listed, name_key, quoted
from bedside_app.research.tables.doubts import STOP_AT_FIRST, Doubts


@dataclass(frozen=True, kw_only=True)
class TextTable:
    source: str
    header: Sequence[str]
    # Rows are numbered as a spreadsheet shows them, and columns by their place in `header`.
    cells: pd.DataFrame
    notes: Sequence[str] = ()  # tell the user what was not read
    commas_separate_cells: bool = True
    # SPSS and Stata show a value's label. By column, this gives each label's number.
    label_numbers: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    # By row and column, the row of the file that a cell was moved from.
    moved_from: Mapping[tuple[int, int], int] = field(default_factory=dict)
    columns_without_codes: Set[int | None] = frozenset()  # as `--missing COLUMN=none` says
    doubts: Doubts = STOP_AT_FIRST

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
        known = listed(filter(None, self.header), 30)
        hint = f"Did you mean {close[0]}?" if close else f"Its columns are {known}."
        return f"{self.source} has no column {name!r}. {hint}"

    def name(self, column: int) -> str:
        return self.header[column] or str(column + 1)

    def problem(self, row: int, column: int, what: str) -> BedsideError:
        """An error about one cell. `what` continues a sentence that begins with its text."""
        shown = self.moved_from.get((row, column), row)
        place = f"{self.source}, row {shown}, column {self.name(column)}"
        return BedsideError(f"{place}: {quoted(self.cells.at[row, column])} {what}.")

    def doubt(self, row: int, column: int, what: str, *, code_column: str | None = None) -> None:
        """Records a `problem`. Those in one column that begin with the same words are joined."""
        shown = self.moved_from.get((row, column), row)
        self.doubts.add(
            str(self.problem(row, column, what)),
            kind=(self.source, self.name(column), re.split(r"[.\d]", what)[0]),
            cell=f"{quoted(self.cells.at[row, column])} in row {shown}",
            code_column=code_column,
        )

    def doubt_code(self, row: int, column: int, what: str) -> None:
        """A `doubt` that `--missing COLUMN=none` settles."""
        if column not in self.columns_without_codes:
            name = self.name(column)
            advice = f'If it is a true value, pass --missing "{name}=none"'
            self.doubt(row, column, f"{what}. {advice}", code_column=name)

    def doubt_column(self, column: int, what: str) -> None:
        self.doubts.add(f"{self.source}, column {self.name(column)}: {what}.")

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
                self.doubt(row, column, str(error))
                values[text] = None
        return pd.Series([values[text] for text in texts.tolist()], texts.index, dtype=object)

    def texts(self, column: int | None) -> pd.Series:
        """The column's text, with NaN where a cell is missing."""
        return self.parsed(column, lambda text: " ".join(text.split())).astype("str")

    def numbers(self, column: int | None) -> pd.Series:
        return self.parsed(column, lambda text: self.number(text, column)).astype(float)

    def number(self, text: str, column: int | None) -> float:
        if column is not None and text in self.label_numbers.get(column, ()):
            return self.label_numbers[column][text]
        return cell.parse_number(text, self._decimal_marks)

    def has_numbers(self, column: int) -> bool:
        distinct = self.cells[column].unique()
        return column in self.label_numbers or any(map(cell.looks_numeric, distinct))

    @cached_property
    def _decimal_marks(self) -> set[str]:
        used = cell.decimal_marks(pd.unique(self.cells.to_numpy().ravel()))
        return used or ({"."} if self.commas_separate_cells else {".", ","})
