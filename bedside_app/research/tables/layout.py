"""Finding the header and the patients' rows among titles, units and summaries."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import (
    first_few,
    is_missing,
    looks_numeric,
    name_key,
    quoted,
    words,
)
from bedside_app.research.tables.grid import HEADER_WITHIN_ROWS, MAX_COLUMNS, check_size
from bedside_app.research.tables.headings import patient_rank
from bedside_app.research.tables.questions import OpenQuestions
from bedside_app.research.tables.table import TextTable

# Whether a cell is the name of a column that the caller looks for.
IsExpected = Callable[[str], bool]

_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\w\s]{1,2}|deg(rees)?|ratio|percent|m?s|secs?|seconds|years|points|/ ?\d+",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"(.* )?(means?|averages?|avg|median|(sub)?totals?|sum|std? ?dev|standard (deviation|error)"
    r"|mittelwert|moyenne|gesamt|summe)( .*)?"
)
# These could be initials or names, so they count only beside another summary row.
_SHORT_SUMMARY = re.compile(
    r"(.* )?(m|mw|s ?d|std|se|sem|n|min|max|minimum|maximum|count|range|iqr|var|variance|ci|mdn)"
    r"( .*)?"
)
_MOST_CATEGORIES = 8


class Header(NamedTuple):
    row: int  # counted among the rows that are not empty
    has_expected_name: bool
    width: int


def find_header(rows: Sequence[Sequence[str]], is_expected: IsExpected) -> Header:
    """The widest row with an expected name or, failing that, the first wide row."""
    top = [row for row in rows if any(row)][:HEADER_WITHIN_ROWS]
    widths = [sum(map(bool, cells)) for cells in top]
    wide = [at for at, width in enumerate(widths) if 2 * width > max(widths)]
    if not wide:
        return Header(0, False, 0)
    named = [at for at, row in enumerate(top) if any(map(is_expected, row[:MAX_COLUMNS]))]
    # The upper row of a two-row header is narrow, as one name spans several columns.
    named = [at for at in named if at in wide or (widths[at] > 2 and at + 1 in wide)]
    at = max(named, key=widths.__getitem__) if named else wide[0]
    return Header(at, bool(named), widths[at])


def table_from_grid(
    source: str,
    grid: pd.DataFrame,
    is_expected: IsExpected,
    questions: OpenQuestions,
    *,
    commas_separate_cells: bool = True,
) -> TextTable:
    if grid.empty:
        raise BedsideError(f"{source} is empty: it has no rows.")
    top = grid.head(HEADER_WITHIN_ROWS + 2).to_numpy().tolist()
    first = last = find_header(top, is_expected).row
    if last + 1 < len(top) and _is_lower_header(top[last], top[last + 1], top[last + 2 :]):
        last += 1
    elif first and _is_upper_header(top[first - 1], top[first]):
        first -= 1
    header = [" ".join(name.split()) for name in _joined_header(top[first], top[last])]
    width = max(column for column, name in enumerate(header) if name) + 1
    body = grid.iloc[last + 1 :]
    for (row, column), text in body.iloc[:, width:].stack().items():
        if text:
            raise BedsideError(
                f"{source}, row {row}: {quoted(text)} is in column {column + 1}, but the header in "
                f"row {grid.index[last]} names only {width}. Name the column, or look for a stray "
                "separator, such as a decimal comma."
            )
    # Tables pasted one under another repeat their header.
    body = body[~(body == top[first]).all(axis=1) & ~(body == top[last]).all(axis=1)]
    table = TextTable(
        source=source,
        header=_distinct_names(source, header[:width], questions),
        cells=body.iloc[:, :width],
        commas_separate_cells=commas_separate_cells,
        questions=questions,
    )
    return only_data_rows(table)


def _distinct_names(source: str, header: list[str], questions: OpenQuestions) -> list[str]:
    """REDCap's labels repeat, as "Complete?" does for each form, so there they are numbered."""
    keys, seen, names = [name_key(name) for name in header], Counter[str](), []
    for column, (key, name) in enumerate(zip(keys, header, strict=True)):
        seen[key] += 1
        repeated = key and seen[key] > 1
        if repeated and "complete?" not in keys:
            both = f"Columns {keys.index(key) + 1} and {column + 1} of {source}"
            questions.add(f"{both} are both named {name}. Rename or remove one.")
        names.append(f"{name} ({seen[key]})" if repeated else name)
    return names


def _is_lower_header(upper: list[str], lower: list[str], body: list[list[str]]) -> bool:
    """Whether `lower` is the header's second row: words above numbers, with no ID in front."""
    if any(map(looks_numeric, lower)) or lower[0] not in ("", upper[0]):
        return False
    named = [column for column, name in enumerate(lower) if _adds_to_name(upper[column], name)]
    return any(looks_numeric(row[column]) for column in named for row in body)


def _adds_to_name(above: str, below: str) -> bool:
    return not (is_missing(below) or below == above or _UNIT.fullmatch(below))


def _is_upper_header(upper: list[str], lower: list[str]) -> bool:
    """Whether `upper` is part of the header, as `lower` repeats a name or lacks the first."""
    names = [name_key(name) for name in lower if name]
    needed = len(set(names)) < len(names) or bool(upper[0] and not lower[0])
    return needed and sum(map(bool, upper)) > 1 and not any(map(looks_numeric, upper))


def _joined_header(upper: list[str], lower: list[str]) -> list[str]:
    """One name for each column of a two-row header. A repeated name gets the one above it."""
    spanning = pd.Series(upper).replace("", None).ffill().fillna("")
    keys = [name_key(name) for name in lower]
    names = []
    for own, above, name in zip(upper, spanning, lower, strict=True):
        if not _adds_to_name(own, name):
            names.append(own)
        else:
            names.append(f"{above} {name}" if keys.count(name_key(name)) > 1 else name)
    return names


def only_data_rows(table: TextTable) -> TextTable:
    """Takes out a row of units under the header, summary rows and footnotes, and notes each."""
    cells, notes = table.cells, table.notes
    if len(cells) and all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in cells.iloc[0]):
        notes.append(f"{table.source}, row {cells.index[0]} is not read: it holds only units.")
        cells = cells.iloc[1:]
    if len(cells) and len(summaries := _summary_rows(table.header, cells)):
        rows = first_few((f"{row} ({word})" for row, word in summaries.items()), 12)
        notes.append(f"{table.source}: summary rows are not read: {rows}.")
        cells = cells.drop(index=summaries.index)
    last_first = ([text for text in row if text] for row in cells.to_numpy()[::-1])
    if footnotes := len(list(takewhile(_is_footnote, last_first))):
        notes.append(
            f"{table.source}: footnotes are not read: row {first_few(cells.index[-footnotes:])}."
        )
        cells = cells.iloc[:-footnotes]
    check_size(table.source, *cells.shape)
    if cells.empty:
        raise BedsideError(f"{table.source} has no rows under its header.")
    return replace(table, cells=cells)


def _is_footnote(filled: list[str]) -> bool:
    """Whether the row's only cell is a sentence or punctuation, and so cannot be an ID."""
    return len(filled) == 1 and (len(filled[0].split()) > 3 or not words(filled[0]))


def _summary_rows(header: Sequence[str], cells: pd.DataFrame) -> pd.Series:
    """For each summary row, its word such as "Mean": in the ID column, or in a row with no ID."""
    ids = [column for column, name in enumerate(header) if patient_rank(name) is not None]
    has_id = cells[ids[0]] != "" if ids else pd.Series(False, cells.index)
    found = []
    for column in dict.fromkeys([*ids[:1], *range(min(3, len(header)))]):
        texts = cells[column] if column in ids[:1] else cells[column].mask(has_id, "")
        plain = texts.map({text: words(text) for text in texts.unique()})
        sure = plain.map(lambda text: bool(_SUMMARY.fullmatch(text)))
        short = plain.map(lambda text: bool(_SHORT_SUMMARY.fullmatch(text)))
        if not ids:
            # A word that repeats among a few may be a category, as "average" or "M" can be.
            category = plain.duplicated(keep=False) & (plain.nunique() <= _MOST_CATEGORIES)
            sure &= ~category | plain.isin(["mean", "median"])
            short &= ~category | plain.isin(["sd", "sem"])
        short &= ~texts.str.contains(r"^\w+[-_ ]\d+$|^[a-zA-Z]+\d+$")  # M01 is an ID
        sure |= (plain == "m") & (plain.shift(-1) == "sd")
        # A block of adjacent candidates counts if any row of it is surely a summary.
        block = (~(sure | short)).cumsum()
        found.append(texts[(sure | short) & sure.groupby(block).transform("any")])
    marks = pd.concat(found)
    return marks[~marks.index.duplicated()].sort_index()
