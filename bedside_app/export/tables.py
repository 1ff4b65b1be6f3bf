"""CSV: sessions, thresholds, predictions, trials, the cohort table, and what each column means."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain

from bedside_app.export import columns
from bedside_app.export.cells import finding_cells, score_cells, session_cells, visit_cells
from bedside_app.export.columns import FINDING, SCORE, SESSION, VISIT
from bedside_app.export.selection import ExportedSession
from bedside_app.export.staging import Staging
from bedside_app.export.trials import TRIAL, TrialLines
from bedside_app.records.record import Record
from bedside_app.research.tables.write import csv_text

_TABLES = {"sessions": SESSION, "thresholds": SCORE, "predictions": FINDING, "trials": TRIAL}


def write(sessions: Iterator[ExportedSession], staging: Staging) -> None:
    from bedside_app.research.cohort import cohort_table  # no other format needs pandas

    first, trials = next(sessions), TrialLines()
    layouts = {name: VISIT | columns.asked(own, first.options) for name, own in _TABLES.items()}
    described = [
        (f"{table}.csv", name, column.description)
        for table, layout in layouts.items()
        for name, column in layout.items()
    ]
    staging.write("columns.csv", csv_text(("file", "column", "description"), described))
    with ExitStack() as stack:
        files = {n: stack.enter_context(staging.open(f"{n}.csv")) for n in (*_TABLES, "cohort")}
        for name, layout in layouts.items():
            files[name].write(csv_text(list(layout), []))

        def written(sessions: Iterable[ExportedSession]) -> Iterator[Record]:
            """Hands each record on to the cohort table, so that it is read only once."""
            for session in sessions:
                leading = list(visit_cells(session).values())
                tests = session.record.result.tests
                for name, rows in (
                    ("sessions", [session_cells(session)]),
                    ("thresholds", [score_cells(session, test) for test in tests]),
                    ("predictions", finding_cells(session)),
                ):
                    lines = csv_text((), ([*leading, *row.values()] for row in rows))
                    files[name].write(lines.removeprefix("\r\n"))
                files["trials"].write(trials.of(session, leading))
                yield session.record

        files["cohort"].write(csv_text(*cohort_table(written(chain([first], sessions)))))
