"""The cells of a file, before its header is known, and the limits on them."""

from collections.abc import Iterable

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import clean

MAX_ROWS = 20_000
MAX_COLUMNS = 500
HEADER_WITHIN_ROWS = 50


def check_size(source: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise BedsideError(f"{source} is over the limit of {MAX_ROWS:,} rows.")
    if columns > MAX_COLUMNS:
        raise BedsideError(f"{source} is over the limit of {MAX_COLUMNS} columns.")


def grid_from_rows(source: str, rows: Iterable[list[str]]) -> pd.DataFrame:
    """Clean text, without empty rows or trailing empty columns. Rows keep their numbers."""
    filled: dict[int, list[str]] = {}
    for number, row in enumerate(rows, 1):
        cells = [cell and clean(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled[number] = cells
            check_size(source, len(filled) - HEADER_WITHIN_ROWS, len(cells))
    width = max(map(len, filled.values()), default=0)
    padded = [cells + [""] * (width - len(cells)) for cells in filled.values()]
    return pd.DataFrame(padded, index=list(filled), dtype=object)
