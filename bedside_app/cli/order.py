"""`bedside order` and `bedside train`, which share their options and their report."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from typer import Argument, Option, Typer

from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import AsJson, Config, DataDir, Overwrite
from bedside_app.cli.table_options import OTHER_BATTERIES, OrderFiles, order_options, table_options
from bedside_app.cli.terminal import print_columns
from bedside_app.domain.errors import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.research.order.options import OrderOptions
from bedside_app.research.tables.options import TableOptions

if TYPE_CHECKING:
    from bedside_app.research.order.recommendation import Recommendation

Tables = Annotated[
    list[Path] | None,
    Argument(help="CSV, TSV, xlsx, SPSS or Stata files.", show_default="the labelled records"),
]
Files = Annotated[OrderFiles, OptionGroup(OrderFiles)]


def register(app: Typer) -> None:
    app.command(rich_help_panel="Research")(order)
    app.command(rich_help_panel="Research")(train)


@with_option_groups
def order(
    tables: Tables = None,
    *,
    reading: Annotated[TableOptions, OptionGroup(table_options)],
    ordering: Annotated[OrderOptions, OptionGroup(order_options)],
    files: Files,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Order any battery's tests so that each adds the most accuracy, with an honest error."""
    from bedside_app.domain.settings import load_settings
    from bedside_app.research.clinic_model import labelled_records
    from bedside_app.research.cohort import read_cohort
    from bedside_app.research.order.running import order_tests
    from bedside_app.research.order.study import make_study

    files.check(overwrite=overwrite)
    reading = replace(reading, include=[*reading.include, *ordering.pinned])
    settings = load_settings(DataFolder.at(data_dir).config(config))
    if tables:
        cohort = read_cohort(tables, settings, reading)
    else:
        with Database(data_dir) as records:
            cohort = labelled_records(records, settings, reading)
    advice = order_tests(make_study(cohort, reading), ordering, verbose=sys.stderr.isatty())
    if as_json:
        print(json.dumps(advice.to_dict(), indent=1))
    else:
        _print_report(advice)
    _write_files(advice, files, overwrite, sys.stderr if as_json else sys.stdout)


@with_option_groups
def train(
    out: Annotated[Path, Option(help="The model file to write.")],
    tables: Tables = None,
    default: Annotated[bool, Option("--default", help="Make it the clinic's default.")] = False,
    *,
    reading: Annotated[TableOptions, OptionGroup(table_options, without=OTHER_BATTERIES)],
    ordering: Annotated[OrderOptions, OptionGroup(order_options, without=["classifier"])],
    files: Files,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Build a bedside model, with the order and the short battery that `order` gives."""
    from bedside_app.domain.settings import load_settings
    from bedside_app.research import clinic_model

    folder = DataFolder.at(data_dir)
    if out.resolve() == folder.default_model.resolve():
        raise BedsideError(f"{out} is the clinic's default. Choose another name, with --default.")
    files.check(out, overwrite=overwrite)
    settings = load_settings(folder.config(config))
    if tables:
        trained = clinic_model.train_from_tables(tables, settings, reading, ordering)
    else:
        with Database(data_dir) as records:
            trained = clinic_model.train_from_records(records, settings, reading, ordering)
    model, advice = trained.model, trained.recommendation
    write_file(out, model.to_json(), overwrite=overwrite)
    about = [*clinic_model.describe_model(model, settings), *trained.model_notes]
    if as_json:
        own = model.model_dump(
            mode="json", include={"group_counts", "no_deficit_groups", "validation"}
        )
        print(json.dumps(advice.to_dict() | {"model": own | {"summary": about}}, indent=1))
    else:
        _print_report(advice)
        print("", *about, "", sep="\n")
    say = sys.stderr if as_json else sys.stdout
    print(f"Model: {out}", file=say)
    _write_files(advice, files, overwrite, say, about)
    if default:
        if kept := clinic_model.make_default(model, folder, settings):
            print(f"The former default is kept as {kept}", file=say)
        print("It is now the clinic's default.", file=say)
    elif reason := clinic_model.why_not_default(model, settings):
        print(f"It cannot become the default. {reason}", file=say)
    else:
        print("`bedside model --use FILE` makes it the clinic's default.", file=say)


def _print_report(advice: Recommendation) -> None:
    print_columns(advice.STEP_HEADER, advice.steps())
    print("", *advice.summary(), "", sep="\n")
    print_columns(advice.scorecard.header, advice.scorecard.rows())
    print("", *advice.notes(), *advice.study.left_out, sep="\n")


def _write_files(
    advice: Recommendation,
    files: OrderFiles,
    overwrite: bool,
    say: TextIO,
    about_model: Sequence[str] = (),
) -> None:
    def write(title: str, path: Path, content: str | bytes) -> None:
        write_file(path, content, overwrite=overwrite)
        print(f"{title}: {path}", file=say)

    if files.html or files.figure or files.means_figure:
        from bedside_app.rendering.pages import figure_bytes, figure_format
        from bedside_app.research.order import report  # Matplotlib is slow to load

        if files.html:
            write("Report", files.html, report.order_report(advice, about_model))
        for title, path, draw in (
            ("Figure", files.figure, report.error_figure),
            ("Group means", files.means_figure, report.means_figure),
        ):
            if path:
                write(title, path, figure_bytes(draw(advice), figure_format(path)))
    if files.csv:
        write("Steps", files.csv, advice.steps_csv())
