"""CSV: sessions, thresholds, predictions, trials, the cohort table, and what each column means."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import TextIO

from bedside_app.export.cells import finding_cells, score_cells, session_cells, visit_cells
from bedside_app.export.columns import FINDING, SCORE, SESSION, TRIAL, VISIT, included
from bedside_app.export.selection import Selection
from bedside_app.export.staging import Staging
from bedside_app.export.trials import TrialLines
from bedside_app.records.record import Record
from bedside_app.research.tables.write import csv_text

_TABLES = {"sessions": SESSION, "thresholds": SCORE, "predictions": FINDING, "trials": TRIAL}


def write(selection: Selection, staging: Staging) -> None:
    from bedside_app.research.cohort import cohort_table  # no other format needs pandas

    layouts = {name: VISIT | included(own, selection.options) for name, own in _TABLES.items()}
    described = [
        (f"{table}.csv", name, column.description)
        for table, layout in layouts.items()
        for name, column in layout.items()
    ]
    staging.write("columns.csv", csv_text(("file", "column", "description"), described))
    with ExitStack() as stack:
        files = {name: stack.enter_context(staging.open(f"{name}.csv")) for name in _TABLES}
        for name, layout in layouts.items():
            files[name].write(csv_text(list(layout), []))
        with staging.open("cohort.csv") as cohort:
            cohort.write(csv_text(*cohort_table(_write_rows(selection, files))))


def _write_rows(selection: Selection, files: Mapping[str, TextIO]) -> Iterator[Record]:
    """Yields each record once it is written, so that the cohort table need not read it again."""
    trials = TrialLines()
    for session in selection:
        leading = list(visit_cells(session).values())
        for name, rows in (
            ("sessions", [session_cells(session)]),
            ("thresholds", [score_cells(session, test) for test in session.record.result.tests]),
            ("predictions", finding_cells(session)),
        ):
            lines = csv_text((), ([*leading, *row.values()] for row in rows))
            files[name].write(lines.removeprefix("\r\n"))  # the empty header's line
        files["trials"].write(trials.for_session(session, leading))
        yield session.record
