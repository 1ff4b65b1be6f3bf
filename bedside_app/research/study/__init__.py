"""A clinic's validation study: from its records to one report.

`participants` reads the people and their visits, and `reference` adds a table's references. Each
section of the report, such as `accuracy`, is a function from those to a `Section`, and `report`
lists the sections and writes the files.
"""

from dataclasses import replace
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import refuse_overwrite
from bedside_app.research.study.demo import simulated_clinic
from bedside_app.research.study.participants import DEFAULT_RETEST_DAYS, read_records
from bedside_app.research.study.reference import with_reference_table
from bedside_app.research.study.report import PAGE_FILE, Study
from bedside_app.research.tables.options import TableOptions

__all__ = ["PAGE_FILE", "Study", "run_study"]


def run_study(
    data_dir: Path | str | None = None,
    *,
    out: Path | str | None = None,
    reference: Path | str | None = None,
    table_options: TableOptions | None = None,
    retest_days: int = DEFAULT_RETEST_DAYS,
    demo: bool = False,
    overwrite: bool = False,
) -> Study:
    """Analyses the records, or with `demo` a simulated clinic.

    With `out`, it also writes the report in that folder: open `out / PAGE_FILE`.
    """
    if demo and reference:
        raise BedsideError("The demo has references of its own. Leave out --reference or --demo.")
    if out and Path(out).is_file():
        raise BedsideError(f"{out} is a file, where the report needs a folder.")
    if out and not overwrite:
        refuse_overwrite(Path(out) / PAGE_FILE)
    if demo:
        data = simulated_clinic()
    else:
        with Database(data_dir) as database:
            data = read_records(database)
    if reference:
        data = with_reference_table(data, Path(reference), table_options or TableOptions())
    study = Study.analyse(replace(data, retest_days=retest_days))
    if out:
        study.write(Path(out), overwrite=overwrite)
    return study
