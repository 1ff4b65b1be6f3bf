"""`bedside study`."""

from pathlib import Path
from typing import Annotated

from typer import Option, launch

from bedside_app.cli import table_options as shared
from bedside_app.cli.option_groups import with_option_groups
from bedside_app.cli.options import DataDir
from bedside_app.cli.output import OutputOptions, print_json
from bedside_app.domain.clock import file_stamp
from bedside_app.domain.errors import BedsideError
from bedside_app.records.blinding import set_blind
from bedside_app.records.folder import DataFolder
from bedside_app.research.tables.options import TableOptions
from bedside_app.workflows import lazy


@with_option_groups
def study(
    reference: Annotated[
        Path | None,
        Option(
            metavar="TABLE",
            help="A table of patient and affected_field: left, right, both or none.",
            show_default="the references in the records",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Where to write the report.",
            show_default="a new folder here, or none with --json",
        ),
    ] = None,
    retest_days: Annotated[
        int, Option(min=0, help="The most days between a visit and its retest.")
    ] = 14,
    demo: Annotated[
        bool, Option("--demo", help="Report on a simulated clinic instead of the records.")
    ] = False,
    blind: Annotated[
        bool, Option("--blind", help="From now on, take no lesion side and show no result.")
    ] = False,
    lift: Annotated[bool, Option("--lift", help="End the blinding.")] = False,
    open_it: Annotated[bool, Option("--open", help="Open the report.")] = False,
    id_column: Annotated[
        str | None,
        Option("--id", help="The column that names patients.", rich_help_panel="The table"),
    ] = None,
    sheet: shared.Sheet = None,
    hidden: shared.Hidden = None,
    *,
    output: OutputOptions,
    data_dir: DataDir = None,
) -> None:
    """Report on a validation study: flow, accuracy, retest and the assumptions, measured."""
    if blind or lift:
        if (blind and lift) or reference or out or demo or open_it or output.as_json:
            raise BedsideError("Give --blind or --lift alone, with --data-dir if you need it.")
        folder = DataFolder.at(data_dir)
        set_blind(folder, blind)
        state = "Sides and results are now hidden" if blind else "Results are now shown"
        print(f"{state} for every patient in {folder.root}.")
        return
    if out is None and (open_it or not output.as_json):
        out = Path(f"{'simulated-study' if demo else 'study'}-{file_stamp()}")
    found = lazy.study.run_study(
        data_dir,
        out=out,
        reference=reference,
        table_options=TableOptions(id=id_column, sheets=sheet or (), hidden=hidden),
        retest_days=retest_days,
        demo=demo,
        overwrite=output.overwrite,
    )
    if output.as_json:
        print_json(found.to_dict())
    else:
        print(*found.summary(), sep="\n")
    for notice in found.notices:
        output.note(notice)
    if out:
        page = out / lazy.study.PAGE_FILE
        output.note(f"Report: {page}")
        if open_it:
            launch(str(page))
