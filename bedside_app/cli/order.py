"""`bedside order` and `bedside train`, which share their options and their report."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bedside_app.cli.option_groups import OptionGroup, with_option_groups
from bedside_app.cli.options import Config, DataDir
from bedside_app.cli.output import Output, OutputOptions, print_columns, print_json
from bedside_app.cli.table_options import OTHER_BATTERIES, OrderFiles, order_options, table_options
from bedside_app.domain.errors import BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder, write_file
from bedside_app.research.order.options import OrderOptions
from bedside_app.research.tables.options import TableOptions
from bedside_app.workflows import lazy

if TYPE_CHECKING:
    from bedside_app.research.order.recommendation import Recommendation

Tables = Annotated[
    list[Path] | None,
    Argument(help="CSV, TSV, xlsx, SPSS or Stata files.", show_default="the labelled records"),
]
Files = Annotated[OrderFiles, OptionGroup(OrderFiles)]


@with_option_groups
def order(
    tables: Tables = None,
    *,
    reading: Annotated[TableOptions, OptionGroup(table_options)],
    ordering: Annotated[OrderOptions, OptionGroup(order_options)],
    files: Files,
    output: OutputOptions,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Order any battery's tests so that each adds the most accuracy, with an honest error."""
    from bedside_app.research.cohort import read_cohort
    from bedside_app.research.order.running import order_tests
    from bedside_app.research.order.table import make_order_table

    output.check(files.html, files.csv, figures=[files.figure, files.means_figure])
    reading = replace(reading, include=[*reading.include, *ordering.pinned])
    settings = lazy.settings.load_settings(DataFolder.at(data_dir).config(config))
    if tables:
        cohort = read_cohort(tables, settings, reading)
    else:
        with Database(data_dir) as records:
            cohort = lazy.clinic_model.labelled_records(records, settings, reading)
    advice = order_tests(make_order_table(cohort, reading), ordering, verbose=sys.stderr.isatty())
    if output.as_json:
        print_json(advice.to_dict())
    else:
        _print_report(advice)
    _write_files(advice, files, output)


@with_option_groups
def train(
    out: Annotated[Path, Option(help="The model file to write.")],
    tables: Tables = None,
    default: Annotated[bool, Option("--default", help="Make it the clinic's default.")] = False,
    *,
    reading: Annotated[TableOptions, OptionGroup(table_options, without=OTHER_BATTERIES)],
    ordering: Annotated[OrderOptions, OptionGroup(order_options, without=["classifier"])],
    files: Files,
    output: OutputOptions,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Build a bedside model, with the order and the short battery that `order` gives."""
    folder, clinic_model = DataFolder.at(data_dir), lazy.clinic_model
    if out.resolve() == folder.default_model.resolve():
        raise BedsideError(f"{out} is the clinic's default. Choose another name, with --default.")
    output.check(out, files.html, files.csv, figures=[files.figure, files.means_figure])
    settings = lazy.settings.load_settings(folder.config(config))
    if tables:
        trained = clinic_model.train_from_tables(tables, settings, reading, ordering)
    else:
        with Database(data_dir) as records:
            trained = clinic_model.train_from_records(records, settings, reading, ordering)
    model, advice = trained.model, trained.recommendation
    write_file(out, model.to_json(), overwrite=output.overwrite)
    about = [*clinic_model.describe_model(model, settings), *trained.model_notes]
    if output.as_json:
        facts = model.model_dump(
            mode="json", include={"group_counts", "no_deficit_groups", "validation"}
        )
        print_json(advice.to_dict() | {"model": facts | {"summary": about}})
    else:
        _print_report(advice)
        print("", *about, "", sep="\n")
    output.note(f"Model: {out}")
    _write_files(advice, files, output, about)
    if default:
        if kept := clinic_model.make_default(model, folder, settings):
            output.note(f"The former default is kept as {kept}")
        output.note("It is now the clinic's default.")
    elif reason := clinic_model.why_not_default(model, settings):
        output.note(f"It cannot become the default. {reason}")
    else:
        output.note("`bedside model --use FILE` makes it the clinic's default.")


def _print_report(advice: Recommendation) -> None:
    print_columns(advice.STEP_HEADER, advice.steps())
    print("", *advice.summary(), "", sep="\n")
    print_columns(advice.scorecard.header, advice.scorecard.rows())
    print("", *advice.notes(), *advice.study.left_out, sep="\n")


def _write_files(
    advice: Recommendation, files: OrderFiles, output: Output, about_model: Sequence[str] = ()
) -> None:
    if files.html or files.figure or files.means_figure:
        from bedside_app.research.order import report  # Matplotlib is slow to load.

        if files.html:
            output.write("Report", files.html, report.order_report(advice, about_model))
        if files.figure:
            output.write_figure("Figure", files.figure, report.error_figure(advice))
        if files.means_figure:
            output.write_figure("Group means", files.means_figure, report.means_figure(advice))
    if files.csv:
        output.write("Steps", files.csv, advice.steps_csv())
