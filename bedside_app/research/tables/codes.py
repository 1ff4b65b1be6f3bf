"""Codes such as 999 for a missing value. The user is asked about each suspected code."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from bedside_app.research.tables.cells import first_few, label_key, plain_number, words
from bedside_app.research.tables.options import TableOptions, says_none
from bedside_app.research.tables.table import TextTable

_CODE = re.compile(r"-?(9+[5-9]?|8{2,}|7{2,}|6{3,}|1000)(\.9+)?|-[1-9]|-9+0+")
_NOT_KNOWN = re.compile(
    r"missing( .*)?|unknown|unk|n ?[akd]|tbd|tbc|pending|refused|unable|don t know|no data"
    r"|untest(ed|able)|not (known|done|tested|testable|assessed|administered|applicable|available"
    r"|recorded)"
)
# Words in a value's label that suggest a reason why there is no score.
_REASON = re.compile(
    r"\b(un|untest\w*|unassess\w*|amput\w*|intubat\w*|barrier|refus\w*|declined|withdr\w*|missing"
    r"|unknown|skipped|too (ill|unwell|tired|drowsy)"
    r"|(not|cannot|can t|unable to|non|nicht)( be)? (test|assess|scor|attempt|evalu)\w*)\b"
)
_FEWEST_TO_COMPARE = 5
_OUTLIER_RANGES = 10  # how far out an extreme value is, in ranges of the other values


def says_not_known(text: str) -> bool:
    return bool(_NOT_KNOWN.fullmatch(words(text)))


def without_named_codes(
    table: TextTable, options: TableOptions, find: Callable[[str], int | None], patient: int | None
) -> TextTable:
    """Empties the cells that `--missing` names. IDs are left alone, as an ID may well be 99."""
    named = [item.rpartition("=")[::2] for item in options.missing]
    without_codes = {find(name) for name, code in named if name and says_none(code)}
    cells = table.cells.copy()
    # A code for one column goes first, since it answers any question about a code for all columns.
    for name, code in sorted(named, key=lambda pair: not pair[0]):
        if says_none(code):
            continue
        columns = [find(name)] if name else [column for column in cells if column != patient]
        found = {c: cells[c].isin(_spellings(table, c, code)) for c in columns if c is not None}
        found = {column: rows for column, rows in found.items() if rows.any()}
        if len(found) > 1:  # `check_scores` asks where the code could also be a score
            found = {c: rows for c, rows in found.items() if not _lies_among(code, cells[c])}
        for column, rows in found.items():
            cells[column] = cells[column].mask(rows, "")
        if counts := first_few((f"{table.name(c)} {rows.sum()}" for c, rows in found.items()), 30):
            table.notes.append(f"Cells in which {code} is read as missing: {counts}.")
    return replace(table, cells=cells, columns_without_codes=without_codes)


def _spellings(table: TextTable, column: int, code: str) -> list[str]:
    same = [text for text in table.cells[column].unique() if label_key(text) == label_key(code)]
    numbers = table.label_numbers.get(column, {})
    return same + [label for label, number in numbers.items() if number == plain_number(code)]


def _lies_among(code: str, texts: pd.Series) -> bool:
    value = plain_number(code)
    ordinary = [n for n in map(plain_number, texts.unique()) if n is not None and not _is_code(n)]
    return value is not None and bool(ordinary) and min(ordinary) < value < max(ordinary)


def check_scores(
    table: TextTable,
    column: int,
    values: pd.Series,
    options: TableOptions,
    *,
    outliers: bool = False,
) -> None:
    """Asks about each value that may be a code and, with `outliers`, about extreme values."""
    distinct, name = values.dropna().drop_duplicates(), table.name(column)
    for row in distinct.index[distinct.isin([plain_number(code) for code in options.missing])]:
        as_written = plain_number(table.cells.at[row, column]) == distinct[row]  # not 1:39 for 99
        if as_written and column not in table.columns_without_codes:
            advice = f'Pass --missing "{name}={distinct[row]:g}" or --missing "{name}=none"'
            what = f"is a code elsewhere, but may be a score here. {advice}"
            table.ask_about_cell(row, column, what)
    suspects = {
        *_labelled_as_reasons(table, column, distinct),
        *_codes_of_short_scale(values),
        *_codes_apart_from_scores(values, options),
    }
    if outliers:
        suspects.update(_outliers(distinct[~distinct.isin(suspects)]))
    rest = distinct[~distinct.isin(suspects)]
    why = f": the other values run from {rest.min():g} to {rest.max():g}" if len(rest) else ""
    for row in distinct.index[distinct.isin(suspects)]:
        _ask(table, row, column, f"looks like a code for a missing value{why}")


def check_labels(table: TextTable, column: int) -> None:
    """Asks about each label of a group that may be a code."""
    labels = table.texts(column).dropna().drop_duplicates()
    numbers = {row: plain_number(label) for row, label in labels.items()}
    ordinary = [abs(n) for n in numbers.values() if n is not None and not _is_code(n)]
    for row, label in labels.items():
        number = numbers[row]
        if number is None or not _is_code(number):
            suspect = says_not_known(label)
        elif number < 0:
            suspect = len(labels) > 2 or number != -1  # two groups may be -1 and 1
        else:
            suspect = number > 1.5 * max(ordinary, default=0)
        if suspect:
            _ask(table, row, column, "looks like a code for a missing value, and not like a group")


def _is_code(value: float) -> bool:
    """Whether it is one of the numbers that are usually chosen as codes."""
    return bool(_CODE.fullmatch(f"{value:.15g}"))


def _codes_apart_from_scores(values: pd.Series, options: TableOptions) -> Iterator[float]:
    codes = [value for value in values.dropna().unique() if _is_code(value)]
    for value in codes:
        # Codes come in sets, such as 97, 98 and 99, or -8 and -9.
        family = [code for code in codes if code < 0 or code > max(abs(value) - 3, 9)]
        others = values[values.notna() & ~values.isin([value, *family])]
        if (
            len(others) >= _FEWEST_TO_COMPARE
            and _is_far_from(value, others, negative_codes=sum(code < 0 for code in family))
            # A bare --missing none may be meant for this value, and so not for another column.
            and (says_none(*options.missing) or not _continues_tail(value, values, others))
        ):
            yield value


def _is_far_from(value: float, others: pd.Series, negative_codes: int) -> bool:
    low, high = others.min(), others.max()
    if value < 0 <= low:
        # Small negative numbers may belong to a scale such as -2 to 2.
        return not (low <= 1 and value > -9 and (negative_codes > 2 or -value <= high <= 3))
    # A 9 is left to `_codes_of_short_scale`, and a constant column has no range to judge by.
    if value == 9 or (others.nunique() < 2 and abs(value) < 999):
        return False
    return bool(max(value - high, low - value) > 0.75 * (high - low) and not 0 < value < low)


def _continues_tail(value: float, values: pd.Series, others: pd.Series) -> bool:
    """Whether a negative value is just the lowest of a long scale, as a T-score of -1 can be.

    It must be alone, and a small step from its neighbour. A score of 0 suggests a scale's floor.
    """
    levels = np.unique(others)
    if value > 0 or levels[0] == 0 or len(levels) < 10 or (values < 0).sum() > 1:
        return False
    return bool(levels[0] - value <= min(np.diff(levels).max(), np.ptp(levels) / 10))


def _codes_of_short_scale(values: pd.Series) -> list[float]:
    """On an item scored from 0 to 5 or less, 7, 8 and 9 are the usual codes."""
    high, scale = values[values.isin([7, 8, 9])], values[(values >= 0) & (values < 7)]
    has_higher_scores = not all(map(_is_code, values[values > 9]))
    if high.empty or len(scale) < _FEWEST_TO_COMPARE or (scale % 1).any() or has_higher_scores:
        return []
    gap = high.min() - scale.max()
    usual = high.max() == 9 or (len(high) > 1 and high.nunique() == 1 and gap >= 4)
    return high.unique().tolist() if usual and gap >= 3 and scale.max() <= 5 else []


def _labelled_as_reasons(table: TextTable, column: int, distinct: pd.Series) -> list[float]:
    """SPSS and Stata values whose label may be a reason for no score, by its words or its place."""
    labels = {number: text for text, number in table.label_numbers.get(column, {}).items()}
    found = [number for number, text in labels.items() if _REASON.search(words(text))]
    levels = np.union1d(distinct, list(labels))
    if len(levels) < 3 or set(labels) == {levels[0], levels[-1]}:
        return found
    if unlabelled := [level for level in levels if level not in labels]:
        # A partly labelled scale names its floor, or both its ends. Other labels are suspect.
        below = sorted(number for number in labels if number < unlabelled[0])
        above = sorted(number for number in labels if number > unlabelled[-1])
        if below and above:
            return found + below[:-1] + above[1:]
        floor = [number for number in below[-1:] if number >= 0]
        return found + [number for number in labels if number not in floor]
    # Every level is labelled, so a few that lie beyond a wide gap are suspect.
    steps = np.diff(levels)
    for at in np.flatnonzero(steps >= 2 * steps.min()):
        lower, upper = levels[: at + 1], levels[at + 1 :]
        apart, scale = (lower, upper) if lower[-1] < 0 else (upper, lower)
        if len(apart) < len(scale) and steps[at] >= 2 * np.diff(scale).max():
            found += apart.tolist()
    return found


def _outliers(distinct: pd.Series) -> list[float]:
    """The lowest or highest value, if it is extreme: it may be an unusual code or a typing slip."""
    levels = np.sort(distinct)
    if len(levels) <= _FEWEST_TO_COMPARE:
        return []
    ends = ((levels[0], levels[1:]), (levels[-1], levels[:-1]))
    return [end for end, rest in ends if np.abs(rest - end).min() > _OUTLIER_RANGES * np.ptp(rest)]


def _ask(table: TextTable, row: int, column: int, why: str) -> None:
    text, name = table.cells.at[row, column], table.name(column)
    number = table.label_numbers.get(column, {}).get(text, plain_number(text))
    code = text if number is None else f"{number:.15g}"
    table.ask_whether_code(
        row, column, f'{why}. If it means missing, pass --missing "{name}={code}"'
    )
