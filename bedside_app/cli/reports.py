"""`bedside report` and `bedside export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from bedside_app.cli.options import DataDir, Overwrite
from bedside_app.cli.output import progress_bar
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import find_session
from bedside_app.records.database import Database
from bedside_app.workflows import lazy

Paper = Annotated[Literal["a4", "letter"], Option(help="The PDF's paper size.")]


def report(
    session: Annotated[
        str | None, Argument(help="A session or patient ID.", show_default="the latest")
    ] = None,
    pdf: Annotated[bool, Option("--pdf", help="The PDF instead of the HTML.")] = False,
    paper: Paper = "a4",
    note: Annotated[bool, Option("--note", help="Print a short note for the chart.")] = False,
    open_it: Annotated[bool, Option("--open", help="Open the report.")] = False,
    rescore: Annotated[
        bool, Option("--rescore", help="Issue a new report under today's default model.")
    ] = False,
    model: Annotated[Path | None, Option(help="Issue a new report under this model.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Print the path of a session's report, issuing it if need be."""
    with Database(data_dir) as database:
        found = find_session(database, session)
        rescore_with = None
        if rescore or model:
            rescore_with = lazy.prediction.load_model(database.folder.model(model))
        html = lazy.report.issue_report(database, found.id, rescore_with=rescore_with)
        path = lazy.report.pdf_of(html, paper) if pdf else html
        print(lazy.report.chart_note(lazy.record.Record(database, found)) if note else path)
    if open_it:
        typer.launch(str(path))


def export(
    format: Annotated[
        Literal["csv", "redcap", "bids", "fhir", "html", "pdf"],
        Option(case_sensitive=False, help="What to write."),
    ],
    out: Annotated[Path, Option(help="The folder to write in.")],
    patient: Annotated[list[str] | None, Option(help="Only this patient; repeatable.")] = None,
    session: Annotated[list[str] | None, Option(help="Only this session; repeatable.")] = None,
    with_notes: Annotated[
        bool | None,
        Option(
            "--with-notes/--without-notes",
            help="Notes, observations, typed reasons and the examiner's name.",
            show_default="only in reports",
        ),
    ] = None,
    with_dates: Annotated[
        bool | None,
        Option(
            "--with-dates/--without-dates",
            help="Exact dates. REDCap and FHIR need them.",
            show_default="not in CSV and BIDS",
        ),
    ] = None,
    paper: Paper = "a4",
    overwrite: Overwrite = False,
    data_dir: DataDir = None,
) -> None:
    """Export all records, finished or not, or those chosen."""
    with Database(data_dir) as database, progress_bar("Exporting") as progress:
        chosen = lazy.export.choose(database, patients=patient or (), sessions=session or ())
        files = lazy.export.export(
            database,
            chosen,
            format,
            out,
            with_notes=with_notes,
            with_dates=with_dates,
            paper=paper,
            overwrite=overwrite,
            progress=progress,
        )
    print(f"Exported {count(len(chosen), 'session')} as {count(len(files), 'file')} in {out}.")
    if simulated := sum(listing.simulated for listing in chosen):
        print(f"Simulated, and marked so: {count(simulated, 'session')}.")
