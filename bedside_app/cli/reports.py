"""Commands that hand results on: the report, and exports."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from bedside_app.cli.options import DataDir, Overwrite
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import find_session
from bedside_app.records.database import Database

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
    from bedside_app.records.record import Record
    from bedside_app.report import chart_note, issue_report, pdf_of
    from bedside_app.scoring.prediction import load_model

    with Database(data_dir) as database:
        found = find_session(database, session)
        other = load_model(database.folder.model(model)) if rescore or model else None
        html = issue_report(database, found.id, rescore_with=other)
        path = pdf_of(html, paper) if pdf else html
        print(chart_note(Record(database, found)) if note else path)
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
    from bedside_app import export as exports

    with Database(data_dir) as database, _progress_bar() as progress:
        chosen = exports.choose(database, patients=patient or (), sessions=session or ())
        files = exports.export(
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


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Shown in a terminal only, and gone once the job is done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Exporting", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def register(app: typer.Typer) -> None:
    for command in (report, export):
        app.command(rich_help_panel="Records")(command)
