"""Text files whose cells are separated by commas, semicolons, tabs or bars."""

import csv
from collections.abc import Iterator

from bs4.dammit import UnicodeDammit

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.grid import HEADER_WITHIN_ROWS, grid_from_rows
from bedside_app.research.tables.layout import IsExpected, find_header, table_from_grid
from bedside_app.research.tables.questions import OpenQuestions
from bedside_app.research.tables.table import TextTable

_DELIMITERS = ",;\t|"
_TOP_CHARACTERS = 100_000  # less than the csv module's limit on one cell


def read_delimited(
    source: str, content: bytes, is_expected: IsExpected, questions: OpenQuestions
) -> TextTable:
    # An empty file is passed as one empty line, because the library would log a warning.
    decoded = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise BedsideError(f"{source} is not a table that Bedside reads. Save it as CSV or xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    top = text.lstrip()[:_TOP_CHARACTERS].split("\n")[: 4 * HEADER_WITHIN_ROWS]

    def header_quality(delimiter: str) -> tuple[bool, int]:
        rows = csv.reader(top, delimiter=delimiter, skipinitialspace=True)
        header = find_header([[cell.strip() for cell in row] for row in rows], is_expected)
        return header.has_expected_name, header.width

    delimiter = max(_DELIMITERS, key=header_quality)
    grid = grid_from_rows(source, _rows(source, text.rstrip().split("\n"), delimiter))
    commas = delimiter == ","
    return table_from_grid(source, grid, is_expected, questions, commas_separate_cells=commas)


def _rows(source: str, lines: list[str], delimiter: str) -> Iterator[list[str]]:
    # A spreadsheet may save every column that it has, however many are empty.
    trimmed = (line.rstrip(f"{delimiter} ") + "\n" for line in lines)
    try:
        # Unless it is strict, the reader lets two stray quotation marks swallow rows.
        yield from csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error as error:
        unbalanced = (row for row, line in enumerate(lines, 1) if line.count('"') % 2)
        place = f"{source}, row {row}" if (row := next(unbalanced, None)) else source
        raise BedsideError(f"{place}: {error}. Look for a stray quotation mark.") from None
