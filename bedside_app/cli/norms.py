"""`bedside norms`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bedside_app.cli import table_options as shared
from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import Config, DataDir
from bedside_app.cli.output import OutputOptions, print_columns, print_json
from bedside_app.domain.errors import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.research.tables.options import TableOptions
from bedside_app.workflows import lazy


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
        bool, Option("--show", help="Only show the norms in use, or those of the files.")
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
    output: OutputOptions,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Make norms from healthy controls. New sessions are then judged against them."""
    from bedside_app.domain.brief import with_brief_dots

    folder = DataFolder.at(data_dir)
    if off:
        if files or out or show or default or with_records:
            raise BedsideError("--off takes no files, and no other choice of norms.")
        kept = lazy.norms_choosing.stop_using_norms(folder)
        print(f"The former norms are kept as {kept}" if kept else "The clinic has no norms file.")
        print("New sessions use only such norms as the clinic's model holds.")
        return
    if out and out.resolve() == folder.default_norms.resolve():
        raise BedsideError(f"{out} holds the clinic's norms. Leave out --out to replace them.")
    output.check(out, csv, figures=[figure])
    settings = lazy.settings.load_settings(folder.config(config))
    becomes_default = default or not (out or show)
    if brief:
        if becomes_default:
            raise BedsideError(
                "Norms for brief dots are kept apart from the clinic's. Write them with --out "
                "FILE, and name that file in `bedside run --brief --norms FILE`."
            )
        settings = with_brief_dots(settings)

    building, showing = lazy.norms_building, lazy.norms_showing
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
    if output.as_json:
        cutoffs = [row._asdict() for row in showing.cutoffs(found, settings)]
        figures = {"format_version": 1, "controls": found.controls, "cutoffs": cutoffs}
        print_json(figures | {"summary": summary, "notes": built.notes})
    else:
        if rows:
            print_columns(showing.CUTOFF_HEADER, rows)
        print("", *summary, *built.notes, "", sep="\n")

    if out:
        output.write("Norms", out, found.to_json())
    if csv:
        output.write("Cut-offs", csv, showing.cutoffs_csv(found, settings))
    if figure and rows:
        plot = lazy.norms_plotting.norms_figure(found, settings, built.controls)
        output.write_figure("Figure", figure, plot)
    if becomes_default:
        kept = lazy.norms_choosing.use_norms(found, folder, settings)
        output.note(f"Saved as {folder.default_norms}. New sessions use these norms.")
        if kept:
            output.note(
                f"The former norms are kept as {kept}. `bedside norms FILE` goes back to them."
            )
    elif out and not brief:
        output.note("Sessions are unchanged. `bedside norms FILE` makes these the clinic's.")
