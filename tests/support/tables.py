"""A small clean table, and ways to save it and to read it as `bedside order` does."""

import numpy as np
import openpyxl
import pandas as pd

from bedside_app.research.cohort import read_cohort
from bedside_app.research.order.table import make_order_table
from bedside_app.research.tables.options import TableOptions


def clean_table(patients=24):
    """`naming` tells the two groups apart, though not perfectly."""
    rng, second = np.random.default_rng(0), np.arange(patients) >= patients // 2
    return pd.DataFrame(
        {
            "id": [f"P{number:02d}" for number in range(patients)],
            "group": np.where(second, "right", "left"),
            "naming": rng.normal(40 + 10 * second, 4).round().astype(int),
            "span": rng.integers(4, 10, patients),
            "trails": rng.normal(60, 12, patients).round(1),
        }
    )


def as_rows(frame):
    return [list(frame.columns), *frame.to_numpy().tolist()]


def workbook(**sheets):
    """Each sheet from a list of rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(folder, content):
    """A workbook, a frame, a list of rows, or the text of a CSV file."""
    if isinstance(content, openpyxl.Workbook):
        content.save(folder / "t.xlsx")
        return folder / "t.xlsx"
    if isinstance(content, list):
        content = pd.DataFrame([dict(enumerate(row)) for row in content], dtype=object).to_csv(
            index=False, header=False
        )
    text = content if isinstance(content, str) else content.to_csv(index=False)
    (folder / "t.csv").write_bytes(text.encode())
    return folder / "t.csv"


def study_of(path, **options):
    options = TableOptions(**options)
    return make_order_table(read_cohort([path], options=options), options)


def essence(study):
    """Everything that an order depends on, in a form that can be compared."""
    names = [test.name for test in study.tests]
    return names, np.nan_to_num(study.values, nan=-1e9).tolist(), study.labels, study.patients


def motion_study(each=10, seed=0):
    """Two lesion groups and controls on four tests, with ages and a few empty cells."""
    rng = np.random.default_rng(seed)
    deficits = {"Parietal": [3, 1, 1, 1], "Temporal": [1, 1, 3, 1], "control": [1, 1, 1, 1]}
    groups = np.repeat(list(deficits), each)
    levels = [4, 4, 15, 15] * np.repeat(list(deficits.values()), each, axis=0)
    levels = (levels * rng.lognormal(0, 0.25, levels.shape)).round(1)
    levels[rng.random(levels.shape) < 0.04] = np.nan
    tests = ["direction_contra", "direction_ipsi", "form_contra", "form_ipsi"]
    about = {
        "patient": [f"{seed}-{number:03d}" for number in range(len(groups))],
        "group": groups,
        "age": rng.integers(45, 85, len(groups)),
    }
    return pd.DataFrame(about | dict(zip(tests, levels.T, strict=True)))
