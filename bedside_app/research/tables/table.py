"""A table of text cells that knows where each came from, and how it writes its numbers."""

import difflib
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from bedside_app.domain.errors import BedsideError

# Headers that name the patient, the likeliest first.
ID_KEYS = (
    *(f"{who}{suffix}" for who in ("patient", "participant", "subject") for suffix in ("", "id")),
    *("id", "recordid", "studyid", "caseid", "patientno", "patientnumber", "subj", "pid", "mrn"),
)
_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "-", "--", "–", "—", ".", "?"}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ,.'’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_DECIMAL_OR_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_JOINS = re.compile(r"(?<=[^\W_])[\s_\u2010-\u2014-]+(?=[^\W_])|[\s_]+")
_LARGEST = 1e100


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What is left of a header or label without its letter case, spaces and joining marks."""
    words = _JOINS.split(unicodedata.normalize("NFKC", name).casefold().strip())
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))  # item_1_1 is not item_11


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Table:
    source: str
    header: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()  # on rows that were not read
    commas_separate_cells: bool = True

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the table has."""
        keys = [name_key(name) for name in self.header]
        return next((keys.index(key) for key in map(name_key, names) if key in keys), None)

    def column(self, name: str) -> int:
        if (column := self.find(name)) is not None:
            return column
        close = difflib.get_close_matches(name, self.header, n=1)
        known = ", ".join(filter(None, self.header[:30])) + ", …" * (len(self.header) > 30)
        hint = f"Did you mean {close[0]}?" if close else f"Its columns are {known}."
        raise BedsideError(f"{self.source} has no column {name!r}. {hint}")

    def problem(self, row: Row, column: int, what: str) -> BedsideError:
        """`what` continues a sentence that begins with the cell's text."""
        place = f"{self.source}, row {row.number}, column {self.header[column]}"
        return BedsideError(f"{place}: {quoted(row.cells[column])} {what}.")

    def number(self, row: Row, column: int, text: str | None = None) -> float | None:
        """The cell, or the part of it in `text`, as a number. None if the cell is empty."""
        if is_missing(row.cells[column]):
            return None
        text = _bare(row.cells[column] if text is None else text)
        if _DECIMAL_OR_GROUPED.fullmatch(text):
            if text[-4] not in self._decimal_marks:
                readings = f"{text.replace(',', '.')} or {text[:-4]}{text[-3:]}"
                advice = "Use one decimal mark throughout, and no thousands separator"
                raise self.problem(row, column, f"could mean {readings}. {advice}")
        elif grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        if not _NUMBER.fullmatch(text):
            advice = "Correct it, or empty the cell if the test was not done"
            raise self.problem(row, column, f"is not a number. {advice}")
        value = float(text.replace(",", "."))
        if not math.fabs(value) < _LARGEST:
            raise self.problem(row, column, "is too large to be a measurement")
        return value

    def has_numbers(self, column: int) -> bool:
        cells = (_bare(row.cells[column]).lstrip("<>") for row in self.rows)
        return any(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell) for cell in cells)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the table uses where they can be nothing but a decimal point."""
        cells = {_bare(cell) for row in self.rows for cell in row.cells}
        plain = "".join(
            cell for cell in cells if _NUMBER.fullmatch(cell) and not _GROUPED.fullmatch(cell)
        )
        used = {mark for mark in ".," if mark in plain}
        return used or ({"."} if self.commas_separate_cells else {".", ","})


def _bare(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return text.removesuffix("%").strip()
