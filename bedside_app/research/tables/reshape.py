"""Tables that spread one visit over several rows: one for each test."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from bedside_app.domain.errors import BedsideError
from bedside_app.research.tables import headings
from bedside_app.research.tables.cells import first_few, label_key, name_key
from bedside_app.research.tables.table import TextTable

_FEWEST_WIDE_TESTS = 3


def widened(table: TextTable, long: Sequence[int], patient: int, label: int | None) -> TextTable:
    """The table with a row for each visit.

    `long` lists the columns that name the test, and then the column of scores.
    """
    *naming, score = long
    cells = table.cells
    visit_columns = [column for column, name in enumerate(table.header) if headings.is_visit(name)]
    visit = cells.groupby([patient, *visit_columns], sort=False).ngroup()
    first_rows = cells.index[~visit.duplicated()]

    # By visit and test, the row that holds the score. A test keeps its first spelling.
    names = cells[naming].agg(" ".join, axis=1).str.strip()
    names = names.groupby(names.map(name_key)).transform("first")
    places = pd.DataFrame({"visit": visit, "test": names, "row": cells.index})[names != ""]
    for row in places.index[places.duplicated(["visit", "test"])]:
        advice = "Tell the visits apart in a column named visit"
        table.ask_about_cell(row, naming[0], f"is this patient's second score in it. {advice}")
    places = places.drop_duplicates(["visit", "test"])
    origins = places.pivot(index="visit", columns="test", values="row")
    origins = origins.reindex(index=range(len(first_rows)), columns=places["test"].unique())

    # Any other column is kept if it has one value in each visit.
    others = cells.drop(columns=[*naming, score]).mask(lambda texts: texts == "")
    keys = others.map(label_key, na_action="ignore").groupby(visit)
    kept = others.columns[keys.nunique().max() <= 1]
    if label is not None and label in others and label not in kept:
        row = cells.index[keys[label].transform("nunique") > 1][0]
        raise BedsideError(
            table.about_cell(row, label, "is not this patient's group in all of their rows")
        )
    if varying := first_few(map(table.name, others.columns.difference(kept))):
        table.notes.append(
            f"{table.source}: columns that change within a visit are not read: {varying}."
        )

    scores = origins.apply(lambda rows: rows.map(cells[score]))
    wide = pd.concat([others[kept].groupby(visit).first(), scores], axis=1, ignore_index=True)
    return replace(
        table,
        header=[*(table.header[column] for column in kept), *origins.columns],
        cells=wide.astype(object).fillna("").set_axis(first_rows),
        label_numbers={},
        moved_from={
            (first_rows[at], len(kept) + origins.columns.get_loc(test)): int(row)
            for (at, test), row in origins.stack().dropna().items()
        },
    )


def check_long(table: TextTable, patient: int, known: Collection[int | None]) -> list[str]:
    """If the table seems to have a row for each test, asks, and returns the `--long` to pass.

    Read as it is, a long table would be a single test, with each score a visit.
    """
    if not table.cells[patient].duplicated().any():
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
        # With so few columns of scores, any text that repeats may name the tests.
        few = len(table.cells) / 2
        naming = [c for c in changing if c not in scores and table.cells[c].nunique() <= few]
    if not naming or not scores:
        return []
    names = [table.header[column] for column in (*naming, scores[0])]
    table.questions.add(
        f"{table.source} seems to have a row for each patient and test: column {names[0]} holds "
        f'{first_few(table.cells[naming[0]].unique(), 3)}. If so, pass --long "{",".join(names)}". '
        f'If its rows are visits, pass --exclude "{names[0]}".'
    )
    return names
