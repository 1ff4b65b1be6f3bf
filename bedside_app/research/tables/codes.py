"""Codes such as 999 that stand for a missing value. One is never guessed, nor taken for a score."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

import pandas as pd

from bedside_app.research.tables.cells import label_key, plain_number, words
from bedside_app.research.tables.options import TableOptions, says_none
from bedside_app.research.tables.table import TextTable

_CODE = re.compile(r"-?(9+[5-9]?|8{2,}|7{2,}|6{3,}|1000)(\.9+)?|-[1-9]|-9+0+")
_NOT_KNOWN = re.compile(
    r"missing( .*)?|unknown|unk|n ?[akd]|tbd|tbc|pending|refused|unable|don t know|no data"
    r"|not (known|done|tested|assessed|administered|applicable|available|recorded)"
)
_FEWEST_TO_COMPARE = 5
_STRAY_RANGES = 10


def says_not_known(text: str) -> bool:
    return bool(_NOT_KNOWN.fullmatch(words(text)))


def without_named_codes(
    table: TextTable,
    options: TableOptions,
    find: Callable[[str], int | None],
    spared: Collection[int],
) -> TextTable:
    """Empties the cells that hold a code of `--missing`. IDs are `spared`: one may well be 99."""
    cells = table.cells.copy()
    for item in options.missing:
        name, _, code = item.rpartition("=")
        for column in [find(name)] if name else cells.columns.difference(list(spared)):
            if column is not None and not says_none(code):
                same = [t for t in cells[column].unique() if label_key(t) == label_key(code)]
                numbers = table.label_numbers.get(column, {})
                same += [label for label, n in numbers.items() if n == plain_number(code)]
                cells[column] = cells[column].mask(cells[column].isin(same), "")
    return replace(table, cells=cells)


def refuse_code_among_scores(
    table: TextTable, column: int, values: pd.Series, options: TableOptions
) -> None:
    """A code is a well-known number that stands far from all the column's other values."""
    if says_none(*options.missing):
        return
    distinct = values.dropna().drop_duplicates()
    suspects = distinct[distinct.map(_is_code).astype(bool)]
    for row, value in suspects.sort_values(key=abs, ascending=False).items():
        # Codes come in sets, such as 97, 98 and 99, or -8 and -9.
        kin = suspects[(suspects < 0) | (suspects > abs(value) - 3) & (suspects > 9)]
        others = values[values.notna() & ~values.isin([value, *kin])]
        if len(others) >= _FEWEST_TO_COMPARE and _stands_apart(value, others, (kin < 0).sum()):
            among = f"the other values run from {others.min():g} to {others.max():g}"
            raise table.problem(row, column, _advice(table, column, f"{value:g}", among))


def refuse_stray_score(
    table: TextTable, column: int, values: pd.Series, options: TableOptions
) -> None:
    """One value very far out, whether a private code or a slip of the hand, would ruin a test."""
    distinct = values.dropna().drop_duplicates().sort_values()
    if len(distinct) <= _FEWEST_TO_COMPARE or says_none(*options.missing):
        return
    for row in distinct.index[[0, -1]]:
        low, high = distinct.drop(row).iloc[[0, -1]]
        if max(distinct[row] - high, low - distinct[row]) > _STRAY_RANGES * (high - low):
            among = f"the other values run from {low:g} to {high:g}"
            raise table.problem(row, column, _advice(table, column, f"{distinct[row]:g}", among))


def refuse_code_among_labels(table: TextTable, column: int, options: TableOptions) -> None:
    if says_none(*options.missing):
        return
    labels = table.texts(column).dropna().drop_duplicates()
    numbers = {row: plain_number(label) for row, label in labels.items()}
    ordinary = [abs(n) for n in numbers.values() if n is not None and not _is_code(n)]
    for row, label in labels.items():
        number = numbers[row]
        if number is None or not _is_code(number):
            doubtful = says_not_known(label)
        elif number < 0:
            doubtful = len(labels) > 2 or number != -1  # two groups may be -1 and 1
        else:
            doubtful = number > 1.5 * max(ordinary, default=0)
        if doubtful:
            raise table.problem(row, column, _advice(table, column, label, "it is unlike a group"))


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.15g}"))


def _stands_apart(value: float, others: pd.Series, negative_codes: int) -> bool:
    low, high = others.min(), others.max()
    if value < 0 <= low:
        on_a_scale = low <= 1 and value > -9 and (negative_codes > 2 or -value <= high <= 3)
        return not on_a_scale  # such as one from -2 to 2
    if value == 9:
        return bool(high <= 5 and (others % 1 == 0).all())
    if others.nunique() < 2 and abs(value) < 999:
        return False
    return bool(max(value - high, low - value) > 0.75 * (high - low) and not 0 < value < low)


def _advice(table: TextTable, column: int, code: str, why: str) -> str:
    return (
        f'looks like a code for a missing value: {why}. If it is one, pass --missing="{code}", or '
        f'--missing "{table.header[column]}={code}" for this column alone. If it is not, add '
        "--missing none"
    )
