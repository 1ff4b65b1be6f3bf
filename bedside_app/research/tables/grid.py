"""The cells of a file, before its header is known, and the limits on them."""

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


def tidy(raw: pd.DataFrame) -> pd.DataFrame:
    """Clean text in every cell, without empty rows, or empty columns at the end."""
    grid = raw.astype(object).fillna("").map(clean).astype(object)
    filled = grid != ""
    used = filled.any()
    width = used[used].index.max() + 1 if used.any() else 0
    return grid.loc[filled.any(axis=1)].iloc[:, :width]
