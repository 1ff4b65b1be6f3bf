"""xlsx workbooks, read as they are shown.

pandas reads values alone. Here a cell's format, and which cells are hidden or merged, matter too.
"""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Self
from xml.parsers import expat

import openpyxl
import pandas as pd
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import clean, first_few, looks_numeric, name_key
from bedside_app.research.tables.grid import HEADER_WITHIN_ROWS, MAX_COLUMNS, grid_from_rows
from bedside_app.research.tables.layout import IsExpected, find_header, table_from_grid
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.questions import OpenQuestions
from bedside_app.research.tables.table import TextTable

MAX_UNPACKED_BYTES = 100_000_000


def read_workbook(
    source: str,
    content: bytes,
    options: TableOptions,
    is_expected: IsExpected,
    questions: OpenQuestions,
) -> list[TextTable]:
    """A table for each sheet that the options name, or for the only sheet that can be meant."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise BedsideError(f"{source} unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        # openpyxl warns of styles and extensions that it drops, none of which holds a value.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            if options.sheets:
                sheets = _named_sheets(source, book, options)
            else:
                sheets = _data_sheets(source, book, is_expected, questions)
            contents = []
            for sheet in sheets:
                place = f"{source}, sheet {sheet.title}" if len(book.worksheets) > 1 else source
                grid = grid_from_rows(place, _rows(sheet))
                contents.append((place, grid, _Structure.from_sheet(sheet)))
    except BedsideError:
        raise
    except Exception:  # a damaged workbook fails in the zip, the XML or openpyxl, in many ways
        raise BedsideError(f"{source} is not a readable xlsx file. Save it again.") from None
    tables = []
    for place, grid, structure in contents:
        table = table_from_grid(place, structure.unmerged(grid), is_expected, questions)
        _check_formulas(table, structure)
        tables.append(_without_hidden(table, structure, options))
    return tables


def _named_sheets(source: str, book: Any, options: TableOptions) -> list[Any]:
    sheets = {name_key(sheet.title): sheet for sheet in book.worksheets}
    for name in options.sheets:
        if name_key(name) not in sheets:
            known = first_few(book.sheetnames, 30)
            raise BedsideError(f"{source} has no sheet {name!r}. Its sheets are {known}.")
    return [sheets[key] for key in dict.fromkeys(map(name_key, options.sheets))]


def _data_sheets(
    source: str, book: Any, is_expected: IsExpected, questions: OpenQuestions
) -> list[Any]:
    """The sheet with the data. If several have data, even hidden ones, the user is asked."""
    names, ranks = {}, {}
    for sheet in book.worksheets:
        rows = ([clean(cell) for cell in row[:MAX_COLUMNS]] for row in _rows(sheet))
        top = list(islice(filter(any, rows), HEADER_WITHIN_ROWS)) or [[]]
        header = find_header(top, is_expected)
        has_data = any(looks_numeric(cell) for row in top[header.row + 1 :] for cell in row)
        names[sheet.title] = {name_key(name) for name in top[header.row] if name}
        ranks[sheet.title] = has_data, header.has_expected_name, header.width > 1
    best = max(ranks, key=ranks.__getitem__)
    candidates = {
        title: has_expected_name
        for title, (has_data, has_expected_name, _) in ranks.items()
        if has_data and (has_expected_name or len(names[title] & names[best]) > 1)
    }
    if len(candidates) > 1:
        every = " ".join(f'--sheet "{title}"' for title in list(candidates)[:6])
        questions.add(
            f"{source} has a table on several sheets: {first_few(candidates)}. "
            f"Name each one to read, as in {every}."
        )
    # All the likely sheets are read, so that their questions are listed in the same run.
    return [book[title] for title, likely in candidates.items() if likely] or [book[best]]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    return ([_as_shown(cell) for cell in row] for row in sheet.iter_rows())


def _as_shown(cell: Any) -> str:
    """A spreadsheet stores 15% as 0.15, and may store the ID 007 as 7."""
    value = cell.value
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    # Quoted and escaped text, padding (_% or *%) and bracketed colours are no part of the number.
    number_format = re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", cell.number_format).split(";")[0]
    if "%" in number_format:
        return f"{value * 100:.15g}%"
    if value % 1 == 0:
        return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    return str(value)


@dataclass
class _Structure:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[str] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)  # cells with a formula for a number

    @classmethod
    def from_sheet(cls, sheet: Any) -> Self:
        """Parses the sheet's XML, since openpyxl's fast read-only mode drops these details."""
        found, row, cell = cls(), 0, ""

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, cell
            tag, hidden = tag.rpartition(":")[2], attributes.get("hidden") in ("1", "true")
            if tag == "row":
                row = int(attributes.get("r", row + 1))
                if hidden:
                    found.hidden_rows.add(row)
            elif tag == "col" and hidden:
                last = min(int(attributes["max"]), MAX_COLUMNS)
                found.hidden_columns.update(range(int(attributes["min"]) - 1, last))
            elif tag == "c":
                cell = attributes.get("r", "") if attributes.get("t", "n") == "n" else ""
            elif tag == "f" and cell:
                found.formulas.append(cell)
            elif tag == "mergeCell":
                found.merged.append(attributes["ref"])

        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        with sheet._get_source() as xml:
            parser.ParseFile(xml)
        return found

    def unmerged(self, grid: pd.DataFrame) -> pd.DataFrame:
        """A cell that spans several rows holds for each of them."""
        cells = grid.to_numpy(copy=True)
        for left, top, _, bottom in map(range_boundaries, self.merged):
            if left and top in grid.index and left <= grid.shape[1]:
                rows = grid.index.slice_indexer(top, bottom)
                cells[rows, left - 1] = cells[rows.start, left - 1]
        return pd.DataFrame(cells, grid.index, dtype=object)


def _check_formulas(table: TextTable, structure: _Structure) -> None:
    """A program may write a formula without its value, which would look like an empty cell."""
    for cell in structure.formulas:
        row, column = coordinate_to_tuple(cell)
        inside = row in table.cells.index and column <= len(table.header)
        if inside and not table.cells.at[row, column - 1]:
            table.questions.add(
                f"{table.source}: cell {cell} holds a formula without its value. Open the file in "
                "a spreadsheet, and save it again.",
                kind=(table.source, "formula"),
                cell=cell,
            )


def _without_hidden(table: TextTable, structure: _Structure, options: TableOptions) -> TextTable:
    rows = [row for row in table.cells.index if row in structure.hidden_rows]
    columns = [c for c in table.cells if c in structure.hidden_columns and table.has_numbers(c)]
    places = {"rows": rows, "columns": [get_column_letter(column + 1) for column in columns]}
    parts = [f"{kind} {first_few(hidden)}" for kind, hidden in places.items() if hidden]
    if not parts or options.hidden == "use":
        return table
    if options.hidden != "skip":
        table.questions.add(
            f"{table.source} has data in hidden or filtered {' and '.join(parts)}. Pass "
            "--hidden skip to leave them out, or --hidden use to read them."
        )
    if len(rows) == len(table.cells):
        raise BedsideError(f"{table.source} has no row that is not hidden.")
    cells = table.cells.drop(index=rows)
    cells[columns] = ""
    table.notes.append(f"{table.source}: hidden {' and '.join(parts)} are not read.")
    header = ["" if at in columns else name for at, name in enumerate(table.header)]
    return replace(table, header=header, cells=cells)
