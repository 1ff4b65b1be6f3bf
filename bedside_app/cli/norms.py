"""`bedside norms`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from bedside_app.cli import table_options as shared
from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import AsJson, Config, DataDir, Overwrite
from bedside_app.cli.terminal import print_columns
from bedside_app.domain.errors import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.research.tables.options import TableOptions


def register(app: Typer) -> None:
    app.command(rich_help_panel="Research")(norms)


@with_option_groups
def norms(
    files: Annotated[
        list[Path] | None,
        Argument(help="Tables, and norms files to pool.", show_default="the records' controls"),
    ] = None,
    with_records: Annotated[
        bool, Option("--with-records", help="Pool the records' controls with the files.")
    ] = False,
    out: Annotated[
        Path | None, Option(help="Write them here, to share, and leave the clinic's as they are.")
    ] = None,
    default: Annotated[
        bool, Option("--default", help="With --out: make them the clinic's too.")
    ] = False,
    show: Annotated[
        bool, Option("--show", help="Only show the norms in use, or the files'.")
    ] = False,
    off: Annotated[bool, Option("--off", help="Stop using the clinic's norms file.")] = False,
    brief: Annotated[
        bool, Option("--brief", help="With --out: make norms for brief dots, from such sessions.")
    ] = False,
    *,
    reading: Annotated[
        TableOptions, OptionGroup(shared.table_options, without=shared.OTHER_BATTERIES)
    ],
    figure: shared.FigureFile = None,
    csv: shared.CsvFile = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Make norms from healthy controls. New sessions are then judged against them."""
    from bedside_app.domain.brief import with_brief_dots
    from bedside_app.domain.settings import load_settings
    from bedside_app.rendering.pages import figure_bytes, figure_format
    from bedside_app.research.norms import building, choosing, showing

    folder = DataFolder.at(data_dir)
    if off:
        if files or out or show or default or with_records:
            raise BedsideError("--off takes no files, and no other choice of norms.")
        kept = choosing.stop_using_norms(folder)
        print(f"The former norms are kept as {kept}" if kept else "The clinic has no norms file.")
        print("New sessions use only such norms as the clinic's model holds.")
        return
    if out and out.resolve() == folder.default_norms.resolve():
        raise BedsideError(f"{out} holds the clinic's norms. Leave out --out to replace them.")
    shared.check_outputs(out, csv, figures=(figure,), overwrite=overwrite)
    settings = load_settings(folder.config(config))
    if brief:
        if default or not (out or show):
            raise BedsideError(
                "Norms for brief dots are kept apart from the clinic's. Write them with --out "
                "FILE, and name that file in `bedside run --brief --norms FILE`."
            )
        settings = with_brief_dots(settings)
    if show and not (files or with_records or brief):
        built = building.clinics_norms(folder)
    else:
        own = None
        if with_records or not files:
            with Database(data_dir) as records:
                own = building.norms_from_records(records, settings, reading)
        built = building.norms_from_files(files or [], settings, reading, also=own)
    found, rows = built.norms, showing.cutoff_table(built.norms, settings)
    summary = showing.describe_norms(found, settings)
    if as_json:
        cutoffs = [row._asdict() for row in showing.cutoffs(found, settings)]
        whole = {"format_version": 1, "controls": found.controls, "cutoffs": cutoffs}
        print(json.dumps(whole | {"summary": summary, "notes": built.notes}, indent=1))
    else:
        if rows:
            print_columns(showing.CUTOFF_HEADER, rows)
        print("", *summary, *built.notes, "", sep="\n")

    say = sys.stderr if as_json else sys.stdout
    if out:
        write_file(out, found.to_json(), overwrite=overwrite)
        print(f"Norms: {out}", file=say)
    if csv:
        write_file(csv, showing.cutoffs_csv(found, settings), overwrite=overwrite)
        print(f"Cut-offs: {csv}", file=say)
    if figure and rows:
        from bedside_app.research.norms.plotting import norms_figure

        plot = norms_figure(found, settings, built.controls)
        write_file(figure, figure_bytes(plot, figure_format(figure)), overwrite=overwrite)
        print(f"Figure: {figure}", file=say)
    if default or not (out or show):
        kept = choosing.use_norms(found, folder, settings)
        print(f"Saved as {folder.default_norms}. New sessions use these norms.", file=say)
        if kept:
            back = "`bedside norms FILE` goes back to them."
            print(f"The former norms are kept as {kept}. {back}", file=say)
    elif out and not brief:
        print("Sessions are unchanged. `bedside norms FILE` makes these the clinic's.", file=say)
