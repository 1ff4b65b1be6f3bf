"""Tables that spread one visit over several rows: one for each test."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables import headings
from bedside_app.research.tables.cells import label_key, listed, name_key
from bedside_app.research.tables.table import TextTable

_FEWEST_WIDE_TESTS = 3


def widened(
    table: TextTable, long: Sequence[str], patient: int | None, label: int | None
) -> TextTable:
    """`long` names the columns that name the test, and last the column of its scores."""
    if len(long) < 2 or patient is None:
        raise BedsideError(
            "--long takes the column that names the test and the column of scores, as in "
            "--long test,score. The table also needs a column of IDs."
        )
    *naming, score = map(table.column, long)
    cells = table.cells
    visit = cells.groupby([patient, *_visit_columns(table)], sort=False).ngroup()
    names = cells[naming].agg(" ".join, axis=1).str.strip()
    names = names.groupby(names.map(name_key)).transform("first")
    places = pd.DataFrame({"visit": visit, "test": names, "row": cells.index})[names != ""]
    for row in places.index[places.duplicated(["visit", "test"])]:
        advice = "Tell the visits apart in a column named visit"
        table.doubt(row, naming[0], f"is this patient's second score in it. {advice}")
    places = places.drop_duplicates(["visit", "test"])

    others = cells.drop(columns=[*naming, score])
    filled = others.mask(others == "").groupby(visit)
    keys = others.mask(others == "").map(label_key, na_action="ignore").groupby(visit)
    kept = others.columns[keys.nunique().max() <= 1]
    if label is not None and label in others and label not in kept:
        row = cells.index[keys[label].transform("nunique") > 1][0]
        raise table.problem(row, label, "is not this patient's group in all of their rows")
    first_rows = cells.index[~visit.duplicated()]
    origins = places.pivot(index="visit", columns="test", values="row")
    origins = origins.reindex(index=range(len(first_rows)), columns=places["test"].unique())
    scores = origins.apply(lambda rows: rows.map(cells[score]))
    wide = pd.concat([filled.first()[kept], scores], axis=1, ignore_index=True)
    varying = [table.name(column) for column in others.columns.difference(kept)]
    note = f"{table.source}: columns that change within a visit are not read: {listed(varying)}."
    return replace(
        table,
        header=[*(table.header[column] for column in kept), *origins.columns],
        cells=wide.astype(object).fillna("").set_axis(first_rows),
        notes=[*table.notes, note] if varying else table.notes,
        label_numbers={},
        moved_from={
            (first_rows[at], len(kept) + origins.columns.get_loc(test)): int(row)
            for (at, test), row in origins.stack().dropna().items()
        },
    )


def check_long(table: TextTable, patient: int | None, known: Sequence[int | None]) -> list[str]:
    """Asks if the table seems long, and returns the `--long` that it suggests.

    Read as it is, a long table would be a single test, with each score a visit.
    """
    if patient is None or not table.cells[patient].duplicated().any():
        return []
    free = [
        column
        for column, name in enumerate(table.header)
        if column not in (patient, *known)
        and not (headings.is_visit(name) or headings.describes_patient(name))
        and not headings.is_redcap_field(name)
    ]
    by_patient = table.cells[free].groupby(table.cells[patient]).nunique()
    changing = [column for column in free if (by_patient[column] > 1).mean() > 0.5]
    naming = [column for column in changing if headings.names_tests(table.header[column])]
    scores = [column for column in changing if column not in naming and table.has_numbers(column)]
    if len(scores) < _FEWEST_WIDE_TESTS:
        few = len(table.cells) / 2
        naming = [c for c in changing if c not in scores and table.cells[c].nunique() <= few]
    if not naming or not scores:
        return []
    names = [table.header[column] for column in (*naming, scores[0])]
    table.doubts.add(
        f"{table.source} seems to have a row for each patient and test: column {names[0]} holds "
        f'{listed(table.cells[naming[0]].unique(), 3)}. If so, pass --long "{",".join(names)}". '
        f'If its rows are visits, pass --exclude "{names[0]}".'
    )
    return names


def _visit_columns(table: TextTable) -> list[int]:
    return [column for column, name in enumerate(table.header) if headings.is_visit(name)]
