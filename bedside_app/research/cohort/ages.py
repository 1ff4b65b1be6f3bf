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


def read_ages(table: TextTable, column: int, options: TableOptions) -> pd.Series:
    lower_bounds = {}
    for text in table.cells[column].unique():
        match = _OLDEST_CLASS.fullmatch(_YEARS.sub("", text))
        if match and (years := float(match[1] or match[2])) >= _YOUNGEST_CLASS_YEARS:
            lower_bounds[text] = years
            table.notes.append(f"The age {text} is read as {years:g}.")
    ages = table.parsed(
        column, lambda text: lower_bounds.get(text) or table.number(_YEARS.sub("", text), column)
    ).astype(float)
    impossible = (ages < _YOUNGEST_TESTABLE_YEARS) | (ages > _OLDEST_YEARS)
    for row in ages.index[impossible]:
        advice = f'Correct it, or pass --missing "{table.name(column)}={ages[row]:g}"'
        table.ask_about_cell(row, column, f"is not the age in years of anyone testable. {advice}")
    ages = ages.mask(impossible)
    children = ages[ages < min(_ADULT_YEARS, ages[ages >= _ADULT_YEARS].min() - 10)]
    if len(children) < ages.count() / 4:
        for row in children.index:
            what = "is a child's age among adults. Correct it if it is a slip"
            table.ask_whether_code(row, column, what)
    exact_ages = ages.mask(table.cells[column].isin(list(lower_bounds)))
    codes.check_scores(table, column, exact_ages, options)
    return ages
