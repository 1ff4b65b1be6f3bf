"""SPSS and Stata files, with their value labels and their declared missing values."""

import warnings
from pathlib import Path

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import clean
from bedside_app.research.tables.codes import says_not_known
from bedside_app.research.tables.grid import check_size
from bedside_app.research.tables.layout import without_trimmings
from bedside_app.research.tables.table import TextTable


def read_labelled(path: Path | str, *, spss: bool) -> TextTable:
    read = pd.read_spss if spss else pd.read_stata
    try:
        with warnings.catch_warnings(action="ignore"):
            values = read(path, convert_categoricals=False)
            check_size(str(path), *values.shape)
            labels = read(path, convert_categoricals=True)
    except BedsideError:
        raise
    except Exception as error:  # each reader fails in ways of its own
        kind, cause = "SPSS" if spss else "Stata", " ".join(str(error).split())[:200]
        raise BedsideError(f"{path} is not a readable {kind} file: {cause}") from None
    cells, label_numbers = {}, {}
    for column, name in enumerate(values):
        cells[column] = _as_text(values[name])
        labelled = isinstance(labels[name].dtype, pd.CategoricalDtype)
        if labelled and pd.api.types.is_numeric_dtype(values[name]):
            named = labels[name].astype(object).map(lambda label: isinstance(label, str))
            shown = labels[name].astype(object)[named].map(clean)
            # Such a code is often labelled, but not declared missing.
            cells[column][named] = shown.mask(shown.map(says_not_known).astype(bool), "")
            label_numbers[column] = dict(zip(shown, map(float, values[name][named]), strict=True))
        elif labelled:
            cells[column] = _as_text(labels[name].astype(object))
    table = TextTable(
        source=str(path),
        header=[clean(name) for name in values],
        cells=pd.DataFrame(cells, dtype=object).set_axis(range(1, len(values) + 1)),
        label_numbers=label_numbers,
    )
    return without_trimmings(table)


def _as_text(column: pd.Series) -> pd.Series:
    """NumPy prints a single-precision 1.01 as 1.01, where Python would give 1.0099999."""
    numeric = pd.api.types.is_numeric_dtype(column)
    texts = [str(v).removesuffix(".0") if numeric else clean(str(v)) for v in column.to_numpy()]
    return pd.Series(texts, column.index, dtype=object).mask(column.isna(), "")
