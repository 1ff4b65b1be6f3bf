"""xlsx workbooks, read as they are shown.

pandas reads values alone. Here a cell's format, and which cells are hidden or merged, matter too.
"""

import datetime
import io
import re
import warnings
import zipfile
from dataclasses import dataclass, field, replace
from typing import Any, Self
from xml.parsers import expat

import openpyxl
import pandas as pd
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import listed, looks_numeric, name_key
from bedside_app.research.tables.doubts import Doubts
from bedside_app.research.tables.grid import HEADER_WITHIN_ROWS, MAX_COLUMNS, check_size, tidy
from bedside_app.research.tables.layout import IsExpected, find_header, table_in
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.table import TextTable

MAX_UNPACKED_BYTES = 100_000_000


def read_workbook(
    source: str, content: bytes, options: TableOptions, is_expected: IsExpected, doubts: Doubts
) -> list[TextTable]:
    """A table for each sheet that the options name, or for the only sheet that can be meant."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise BedsideError(f"{source} unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        # openpyxl warns of styles and extensions that it drops, none of which holds a value.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = _named(source, book, options) or _data_sheets(
                source, book, is_expected, doubts
            )
            several = len(book.worksheets) > 1
            places = [f"{source}, sheet {sheet.title}" if several else source for sheet in sheets]
            grids = [(_grid(p, s), _Structure.of(s)) for p, s in zip(places, sheets, strict=True)]
    except BedsideError:
        raise
    except Exception:  # a damaged workbook fails in the zip, the XML or openpyxl, in many ways
        raise BedsideError(f"{source} is not a readable xlsx file. Save it again.") from None
    tables = []
    for place, (grid, structure) in zip(places, grids, strict=True):
        table = table_in(place, structure.unmerged(grid), is_expected, doubts)
        _check_formulas(table, structure)
        tables.append(_without_hidden(table, structure, options))
    return tables


def _named(source: str, book: Any, options: TableOptions) -> list[Any]:
    sheets = {name_key(sheet.title): sheet for sheet in book.worksheets}
    for name in options.sheets:
        if name_key(name) not in sheets:
            known = listed(book.sheetnames, 30)
            raise BedsideError(f"{source} has no sheet {name!r}. Its sheets are {known}.")
    return [sheets[key] for key in dict.fromkeys(map(name_key, options.sheets))]


def _data_sheets(source: str, book: Any, is_expected: IsExpected, doubts: Doubts) -> list[Any]:
    """The sheet with the data. If several have data, even hidden ones, the user is asked."""
    headers, merits = {}, {}
    for sheet in book.worksheets:
        top = _grid(source, sheet, HEADER_WITHIN_ROWS).to_numpy().tolist()
        (named, width), at = find_header(top, is_expected)
        has_data = any(looks_numeric(cell) for row in top[at + 1 :] for cell in row)
        headers[sheet.title] = {name_key(name) for name in top[at] if name} if top else set()
        merits[sheet.title] = has_data, named, width > 1
    best = max(merits, key=merits.__getitem__)
    alike = [
        title
        for title, (has_data, named, _) in merits.items()
        if has_data and (named or len(headers[title] & headers[best]) > 1)
    ]
    if len(alike) > 1:
        every = " ".join(f'--sheet "{title}"' for title in alike[:6])
        doubts.add(
            f"{source} has a table on several sheets: {listed(alike)}. Name each one to read, as "
            f"in {every}."
        )
        return [book[title] for title in alike if merits[title][1]] or [book[best]]
    return [book[best]]


def _grid(source: str, sheet: Any, most_rows: int | None = None) -> pd.DataFrame:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(sheet.iter_rows(), 1):
        cells = [_as_shown(cell) for cell in line]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows[number] = cells[:MAX_COLUMNS] if most_rows else cells
            check_size(source, len(rows) - HEADER_WITHIN_ROWS, len(rows[number]))
        if len(rows) == most_rows:
            break
    by_column = [dict(enumerate(cells)) for cells in rows.values()]
    return tidy(pd.DataFrame(by_column, index=list(rows), dtype=object))


def _as_shown(cell: Any) -> str:
    """A spreadsheet stores 15% as 0.15, and may store the ID 007 as 7."""
    value = cell.value
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    # Quoted and escaped text, padding (_% or *%) and bracketed colours are no part of the number.
    shape = re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", cell.number_format).split(";")[0]
    if "%" in shape:
        return f"{value * 100:.15g}%"
    if value % 1 == 0:
        return str(int(value)).zfill(len(shape) if set(shape) == {"0"} else 0)
    return str(value)


@dataclass
class _Structure:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[str] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)  # cells that should show a number

    @classmethod
    def of(cls, sheet: Any) -> Self:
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
    """A program that writes formulas may not work them out, and they would pass for gaps."""
    for cell in structure.formulas:
        row, column = coordinate_to_tuple(cell)
        inside = row in table.cells.index and column <= len(table.header)
        if inside and not table.cells.at[row, column - 1]:
            table.doubts.add(
                f"{table.source}: cell {cell} holds a formula without its value. Open the file in "
                "a spreadsheet, and save it again.",
                kind=(table.source, "formula"),
                cell=cell,
            )


def _without_hidden(table: TextTable, structure: _Structure, options: TableOptions) -> TextTable:
    rows = [row for row in table.cells.index if row in structure.hidden_rows]
    columns = [c for c in table.cells if c in structure.hidden_columns and table.has_numbers(c)]
    places = {"rows": rows, "columns": [get_column_letter(column + 1) for column in columns]}
    parts = [f"{kind} {listed(hidden)}" for kind, hidden in places.items() if hidden]
    if not parts or options.hidden == "use":
        return table
    if options.hidden != "skip":
        table.doubts.add(
            f"{table.source} has data in hidden or filtered {' and '.join(parts)}. Pass "
            "--hidden skip to leave them out, or --hidden use to read them."
        )
    if len(rows) == len(table.cells):
        raise BedsideError(f"{table.source} has no row that is not hidden.")
    cells = table.cells.drop(index=rows)
    cells[columns] = ""
    note = f"{table.source}: hidden {' and '.join(parts)} are not read."
    header = ["" if at in columns else name for at, name in enumerate(table.header)]
    return replace(table, header=header, cells=cells, notes=[*table.notes, note])
