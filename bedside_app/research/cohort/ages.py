"""A column of ages in years, as norms need it."""

import re

import pandas as pd

from bedside_app.research.tables import codes
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.table import TextTable

# De-identified files write the oldest ages as one class, such as "89+" or "90 or older".
_OLDEST_CLASS = re.compile(
    r"(?:>=?|≥|over|above|older than) ?(\d+)|(\d+) ?(?:\+|plus|(?:or|and|&) (?:older|over|above))",
    re.IGNORECASE,
)
_YEARS = re.compile(r" ?(years?|yrs?|y)\b", re.IGNORECASE)
_YOUNGEST_CLASS_YEARS = 80  # "50+" is too wide a class to stand for one age
_YOUNGEST_TESTABLE_YEARS, _ADULT_YEARS, _OLDEST_YEARS = 3, 18, 120


def read_ages(table: TextTable, column: int, options: TableOptions) -> tuple[pd.Series, list[str]]:
    """Each row's age, and a note on any that are known only as a lower bound."""
    bounds = {}
    for text in table.cells[column].unique():
        match = _OLDEST_CLASS.fullmatch(_YEARS.sub("", text))
        if match and (years := float(match[1] or match[2])) >= _YOUNGEST_CLASS_YEARS:
            bounds[text] = years
    ages = table.parsed(
        column, lambda text: bounds.get(text) or table.number(_YEARS.sub("", text), column)
    ).astype(float)
    impossible = (ages < _YOUNGEST_TESTABLE_YEARS) | (ages > _OLDEST_YEARS)
    for row in ages.index[impossible]:
        code = f'--missing "{table.name(column)}={ages[row]:g}"'
        table.doubt(
            row, column, f"is no age in years of someone tested. Correct it, or pass {code}"
        )
    ages = ages.mask(impossible)
    children = ages[ages < min(_ADULT_YEARS, ages[ages >= _ADULT_YEARS].min() - 10)]
    if len(children) < ages.count() / 4:
        for row in children.index:
            table.doubt_code(
                row, column, "is a child's age among adults. Correct it if it is a slip"
            )
    codes.check_scores(table, column, ages.mask(table.cells[column].isin(list(bounds))), options)
    return ages, [f"The age {text} is read as {years:g}." for text, years in bounds.items()]
