"""Finding the table in a CSV, TSV or xlsx file."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.table import Row, Table, is_missing, name_key, quoted
from bedside_app.research.tables.write import unguard_formula

MAX_BYTES = 25_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 500
_MAX_LINES = 2**20  # empty ones too: a spreadsheet may save every row that it has
_HEADER_WITHIN_ROWS, _HEADER_WITHIN_CHARACTERS = 50, 200_000
_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\x1a]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]+")
_UNIT = re.compile(r"[(\[]\D*[)\]]|%|°|deg(rees)?|ratio|percent|m?s", re.IGNORECASE)
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median|std\.? ?dev):?", re.IGNORECASE)

IsExpected = Callable[[str], bool]


def read_table(path: Path | str, is_expected: IsExpected) -> Table:
    """`is_expected` knows a name that the header should hold, which tells it from a title."""
    source = str(path)
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BedsideError(f"Cannot read {source}: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise BedsideError(f"{source} is over the limit of {MAX_BYTES // 10**6} MB.")
    if content.startswith(b"PK\x03\x04"):
        return _table(source, _workbook_rows(source, content, is_expected), is_expected)

    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    text = decoded if content and decoded else ""
    if "\0" in text:
        raise BedsideError(f"{source} is not a table that Bedside reads. Save it as CSV or xlsx.")
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise _too_many_rows(source)
    top = text[:_HEADER_WITHIN_CHARACTERS]
    delimiter = max(
        _DELIMITERS, key=lambda mark: _header(_text_rows(source, top, mark, False), is_expected)[0]
    )
    rows = _limited(source, _text_rows(source, text, delimiter, True))
    return _table(source, rows, is_expected, commas=delimiter == ",")


def _table(source: str, rows: list[Row], is_expected: IsExpected, *, commas: bool = True) -> Table:
    if not rows:
        raise BedsideError(f"{source} is empty: it has no rows.")
    at = _header(rows, is_expected)[1]
    header = [" ".join(name.split()) for name in rows[at].cells]
    keys = [name_key(name) for name in header]
    for column, key in enumerate(keys):
        if key and keys.index(key) < column:
            both = f"Columns {keys.index(key) + 1} and {column + 1} of {source}"
            raise BedsideError(f"{both} are both named {header[column]}. Rename or remove one.")
    body = []
    for number, cells in rows[at + 1 :]:
        if len(cells) > len(header):
            raise BedsideError(
                f"{source}, row {number}: {quoted(cells[-1])} is in column {len(cells)}, but the "
                f"header in row {rows[at].number} names only {len(header)}. Name the column, or "
                "look for a stray separator, such as a decimal comma."
            )
        # Tables pasted one under another repeat their header.
        if cells != rows[at].cells:
            body.append(Row(number, [*cells, *[""] * (len(header) - len(cells))]))
    notes = _drop_trimmings(source, body)
    if len(body) > MAX_ROWS:
        raise _too_many_rows(source)
    if not body:
        raise BedsideError(f"{source} has no rows under its header.")
    return Table(source=source, header=header, rows=body, notes=notes, commas_separate_cells=commas)


def _drop_trimmings(source: str, body: list[Row]) -> list[str]:
    """Takes out a row of units under the header and summary rows at the foot, and says so."""
    notes = []
    if body and all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in body[0].cells):
        notes.append(f"{source}, row {body.pop(0).number} is not read: it holds only units.")
    while body:
        column, word = next((at, cell) for at, cell in enumerate(body[-1].cells) if cell)
        # A word that other rows have too is a label, as in poor, average and good.
        same = [row for row in body if name_key(row.cells[column]) == name_key(word)]
        if not _SUMMARY.fullmatch(word) or len(same) > 1:
            break
        notes.append(f"{source}, row {body.pop().number} is not read: it is a summary ({word}).")
    return notes


def _header(rows: Iterable[Row], is_expected: IsExpected) -> tuple[tuple[bool, int], int]:
    """How much the likeliest header looks like one, and its position."""
    top = [row.cells for row in islice(rows, _HEADER_WITHIN_ROWS)]
    widths = [sum(map(bool, cells)) for cells in top]
    wide = [at for at, width in enumerate(widths) if 2 * width > max(widths)]
    if not wide:
        return (False, 0), 0
    named = [at for at in wide if any(map(is_expected, top[at][:MAX_COLUMNS]))]
    at = max(named, key=widths.__getitem__) if named else wide[0]
    return (bool(named), widths[at]), at


def _limited(source: str, rows: Iterable[Row]) -> list[Row]:
    kept = []
    for row in rows:
        if len(row.cells) > MAX_COLUMNS:
            raise BedsideError(f"{source} is over the limit of {MAX_COLUMNS} columns.")
        kept.append(row)
        if len(kept) > MAX_ROWS + _HEADER_WITHIN_ROWS:
            raise _too_many_rows(source)
    return kept


def _too_many_rows(source: str) -> BedsideError:
    return BedsideError(f"{source} is over the limit of {MAX_ROWS:,} rows.")


def _filled(lines: Iterable[Iterable[str]]) -> Iterator[Row]:
    """The rows that hold anything, without their empty cells at the end."""
    for number, line in enumerate(lines, 1):
        cells = [_clean(cell) if cell else "" for cell in line]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _clean(cell: str) -> str:
    cell = unguard_formula(cell.strip())
    if not (cell.isascii() and cell.isprintable()):
        cell = _CONTROLS.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", cell))).strip()
    return cell


def _text_rows(source: str, text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    last_good = 0
    try:
        for row in _filled(reader):
            last_good = row.number
            yield row
    except csv.Error as error:
        if strict:
            place = f"{source}, row {last_good + 1}"
            raise BedsideError(f"{place}: {error}. Look for a stray quotation mark.") from None


def _workbook_rows(source: str, content: bytes, is_expected: IsExpected) -> list[Row]:
    """The first visible sheet that has the expected header."""
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise BedsideError(f"{source} unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        # openpyxl warns of styles and extensions that it drops, none of which holds a value.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            best = max(sheets, key=lambda sheet: _sheet_merit(sheet, is_expected))
            return _limited(source, _sheet_rows(best))
    except BedsideError:
        raise
    except Exception:  # a damaged workbook fails in the zip, the XML or openpyxl, in many ways
        raise BedsideError(f"{source} is not a readable xlsx file. Save it again.") from None


def _sheet_merit(sheet: Any, is_expected: IsExpected) -> tuple[bool, bool]:
    (named, width), _ = _header(_sheet_rows(sheet), is_expected)
    return named, width > 1


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    return _filled(map(_as_shown, line) for line in sheet.iter_rows())


def _as_shown(cell: Any) -> str:
    """A spreadsheet stores 15% as 0.15, and may store the ID 007 as 7."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    shape = re.sub(r'"[^"]*"|\\.', "", cell.number_format)
    if "%" in shape:
        return f"{value * 100:.15g}%"
    if value % 1 == 0:
        return str(int(value)).zfill(len(shape) if set(shape) == {"0"} else 0)
    return str(value)
