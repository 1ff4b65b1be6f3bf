"""Writing CSV that a spreadsheet opens safely and that Bedside reads back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | None

# Text that already starts with the guard is guarded again, so that reading can undo it.
_NEEDS_GUARD = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def csv_text(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    delimiter: str = ",",
    missing: str = "",
) -> str:
    """The text of a CSV file. Pass numbers as numbers, or a negative one gains an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    for row in (header, *rows):
        writer.writerow(
            guard_formula(cell) if isinstance(cell, str) else missing if cell is None else cell
            for cell in row
        )
    return text.getvalue()
