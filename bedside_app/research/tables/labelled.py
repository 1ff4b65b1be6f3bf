"""SPSS and Stata files, with their value labels and their declared missing values."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables.cells import clean, first_few, words
from bedside_app.research.tables.codes import says_not_known
from bedside_app.research.tables.grid import check_size
from bedside_app.research.tables.layout import only_data_rows
from bedside_app.research.tables.questions import OpenQuestions
from bedside_app.research.tables.table import TextTable


def read_labelled(path: Path | str, questions: OpenQuestions, *, spss: bool) -> TextTable:
    read: Any = pyreadstat.read_sav if spss else pyreadstat.read_dta
    try:
        with warnings.catch_warnings(action="ignore"), Path(path).open("rb") as file:
            stored, metadata = read(file)
    except Exception as error:  # a damaged file fails in many ways
        kind, cause = "SPSS" if spss else "Stata", " ".join(str(error).split())[:200]
        raise BedsideError(f"{path} is not a readable {kind} file: {cause}") from None
    check_size(str(path), *stored.shape)
    cells, label_numbers, notes = {}, {}, []
    for column, name in enumerate(stored):
        values = stored[name]
        numeric = pd.api.types.is_numeric_dtype(values)
        if numeric and metadata.readstat_variable_types[name] == "float":
            values = values.astype("float32")
        labels = _distinct_labels(metadata.variable_value_labels.get(name, {}))
        labelled = values.map(labels).astype(object)
        used = set(labelled)
        # A code for "not known" is often labelled, but not declared as missing. "Unable" is no such
        # code, but a score of the Barthel index.
        unknown = [t for t in labels.values() if says_not_known(t) and words(t) != "unable"]
        shown = labelled.where(values.isin(labels), _as_text(values))
        cells[column] = shown.mask(shown.isin(unknown), "")
        # Stata also labels its missing values, which are letters.
        numbers = {t: n for n, t in labels.items() if t not in unknown and not isinstance(n, str)}
        if numeric and used & numbers.keys():
            label_numbers[column] = {text: float(number) for text, number in numbers.items()}
        if blanked := [text for text in unknown if text in used]:
            notes.append(f"Column {name}: read as missing: {first_few(blanked)}.")
        if shared := {text.strip() for text in used & numbers.keys() if text != text.strip()}:
            notes.append(
                f"Column {name}: several codes share the label {first_few(sorted(shared))}."
            )
    table = TextTable(
        source=str(path),
        header=[clean(name) for name in stored],
        cells=pd.DataFrame(cells, dtype=object).set_axis(range(1, len(stored) + 1)),
        notes=notes,
        label_numbers=label_numbers,
        questions=questions,
    )
    return only_data_rows(table)


def _distinct_labels(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Appends spaces to a label that several codes share, so that they stay different scores.

    Labels of groups are compared without spaces, so such codes are still one group.
    """
    found: dict[Any, str] = {}
    taken: set[str] = set()
    for value, label in labels.items():
        if text := clean(label):
            while text in taken:
                text += " "
            found[value] = text
            taken.add(text)
    return found


def _as_text(column: pd.Series) -> pd.Series:
    """NumPy prints a single-precision 1.01 as 1.01, where Python would give 1.0099999."""
    numeric = pd.api.types.is_numeric_dtype(column)
    texts = [str(v).removesuffix(".0") if numeric else clean(str(v)) for v in column.to_numpy()]
    return pd.Series(texts, column.index, dtype=object).mask(column.isna(), "")
