"""Text files whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
import warnings

import pandas as pd
from bs4.dammit import UnicodeDammit

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.doubts import Doubts
from bedside_app.research.tables.grid import HEADER_WITHIN_ROWS, check_size, tidy
from bedside_app.research.tables.layout import IsExpected, find_header, table_in
from bedside_app.research.tables.table import TextTable

_DELIMITERS = ",;\t|"
_TOP_CHARACTERS = 200_000
_QUOTED = re.compile(r'"[^"]*"')


def read_delimited(
    source: str, content: bytes, is_expected: IsExpected, doubts: Doubts
) -> TextTable:
    # An empty file is passed as one empty line, because the library would log a warning.
    decoded = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise BedsideError(f"{source} is not a table that Bedside reads. Save it as CSV or xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    top = text[:_TOP_CHARACTERS].lstrip().split("\n")[: 4 * HEADER_WITHIN_ROWS]

    def merit(delimiter: str) -> tuple[bool, int]:
        rows = csv.reader(
            (line[:100_000] for line in top), delimiter=delimiter, skipinitialspace=True
        )
        try:
            return find_header([[cell.strip() for cell in row] for row in rows], is_expected)[0]
        except csv.Error:
            return False, 0

    delimiter = max(_DELIMITERS, key=merit)
    grid = _grid(source, text, delimiter)
    return table_in(source, grid, is_expected, doubts, commas_separate_cells=delimiter == ",")


def _grid(source: str, text: str, delimiter: str) -> pd.DataFrame:
    text = text.rstrip(f"{delimiter} \n")
    check_size(source, text.count("\n") // 4, 0)  # room for empty rows, and cells of several lines
    # A spreadsheet may save every column that it has.
    text = "\n".join(line.rstrip(f"{delimiter} ") for line in text.split("\n"))
    unquoted = _QUOTED.sub("", text).split("\n")
    width = 1 + max(line.count(delimiter) for line in unquoted)
    check_size(source, sum(map(bool, unquoted)) - HEADER_WITHIN_ROWS, width)
    if not text:
        return pd.DataFrame()
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            raw = pd.read_csv(
                io.StringIO(text),
                sep=delimiter,
                names=range(width),
                index_col=False,
                dtype=object,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                engine="python",  # the C engine lets two stray quotation marks swallow rows
            )
    except (ValueError, csv.Error, pd.errors.ParserWarning) as error:
        odd = (n for n, line in enumerate(text.split("\n"), 1) if line.count('"') % 2)
        place = f"{source}, row {row}" if (row := next(odd, None)) else source
        raise BedsideError(f"{place}: {error}. Look for a stray quotation mark.") from None
    return tidy(raw.set_axis(raw.index + 1))
