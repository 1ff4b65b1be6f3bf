"""`bedside order` and `bedside train`, which share their options and their report."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from bedside_app.cli import table_options as shared
from bedside_app.cli.options import AsJson, Config, DataDir, Overwrite
from bedside_app.domain.errors import BedsideError

if TYPE_CHECKING:
    from bedside_app.research.order.recommendation import Recommendation

Tables = Annotated[
    list[Path] | None,
    Argument(help="CSV, TSV, xlsx, SPSS or Stata files.", show_default="the labelled records"),
]


def register(app: Typer) -> None:
    app.command(rich_help_panel="Research")(order)
    app.command(rich_help_panel="Research")(train)


def order(
    tables: Tables = None,
    label: shared.Label = None,
    id_column: shared.IdColumn = None,
    sheet: shared.Sheet = None,
    hidden: shared.Hidden = None,
    long: shared.Long = None,
    missing: shared.Missing = None,
    control: shared.Control = None,
    include: shared.Include = None,
    exclude: shared.Exclude = None,
    as_given: shared.AsGiven = False,
    current_settings_only: shared.CurrentSettingsOnly = False,
    pin: shared.Pin = None,
    minutes: shared.Minutes = None,
    balanced: shared.Balanced = False,
    tolerance: shared.Tolerance = None,
    best: shared.Best = None,
    classifier: shared.Classifier = "lda",
    folds: shared.Folds = None,
    permutations: shared.Permutations = None,
    resamples: shared.Resamples = None,
    seed: shared.OrderSeed = 0,
    jobs: shared.Jobs = None,
    html: shared.Html = None,
    figure: shared.FigureFile = None,
    means_figure: shared.MeansFigure = None,
    csv: shared.CsvFile = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Order any battery's tests so that each adds the most accuracy, with an honest error."""
    given = dict(locals())
    from bedside_app.domain.settings import load_settings
    from bedside_app.records.database import Database
    from bedside_app.records.folder import DataFolder
    from bedside_app.research.clinic_model import labelled_records
    from bedside_app.research.cohort import read_cohort
    from bedside_app.research.order.running import order_tests
    from bedside_app.research.order.study import make_study

    shared.check_outputs(html, csv, figures=(figure, means_figure), overwrite=overwrite)
    reading, ordering = shared.table_options(given), shared.order_options(given)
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
    _write_files(advice, given)


def train(
    out: Annotated[Path, Option(help="The model file to write.")],
    tables: Tables = None,
    default: Annotated[bool, Option("--default", help="Make it the clinic's default.")] = False,
    label: shared.Label = None,
    id_column: shared.IdColumn = None,
    sheet: shared.Sheet = None,
    hidden: shared.Hidden = None,
    long: shared.Long = None,
    missing: shared.Missing = None,
    control: shared.Control = None,
    exclude: shared.Exclude = None,
    current_settings_only: shared.CurrentSettingsOnly = False,
    pin: shared.Pin = None,
    minutes: shared.Minutes = None,
    balanced: shared.Balanced = False,
    tolerance: shared.Tolerance = None,
    best: shared.Best = None,
    folds: shared.Folds = None,
    permutations: shared.Permutations = None,
    resamples: shared.Resamples = None,
    seed: shared.OrderSeed = 0,
    jobs: shared.Jobs = None,
    html: shared.Html = None,
    figure: shared.FigureFile = None,
    means_figure: shared.MeansFigure = None,
    csv: shared.CsvFile = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Build a bedside model, with the order and the short battery that `order` gives."""
    given = dict(locals())
    from bedside_app.domain.settings import load_settings
    from bedside_app.records.database import Database
    from bedside_app.records.folder import DataFolder, write_file
    from bedside_app.research import clinic_model

    folder = DataFolder.at(data_dir)
    if out.resolve() == folder.default_model.resolve():
        raise BedsideError(f"{out} is the clinic's default. Choose another name, with --default.")
    shared.check_outputs(out, html, csv, figures=(figure, means_figure), overwrite=overwrite)
    options = shared.table_options(given), shared.order_options(given)
    settings = load_settings(folder.config(config))
    if tables:
        trained = clinic_model.train_from_tables(tables, settings, *options)
    else:
        with Database(data_dir) as records:
            trained = clinic_model.train_from_records(records, settings, *options)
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
    say = _progress_stream(as_json)
    print(f"Model: {out}", file=say)
    _write_files(advice, given, about)
    if default:
        if kept := clinic_model.make_default(model, folder, settings):
            print(f"The former default is kept as {kept}", file=say)
        print("It is now the clinic's default.", file=say)
    elif reason := clinic_model.why_not_default(model, settings):
        print(f"It cannot become the default. {reason}", file=say)
    else:
        print("`bedside model --use FILE` makes it the clinic's default.", file=say)


def _progress_stream(as_json: bool) -> Any:
    return sys.stderr if as_json else sys.stdout


def _print_report(advice: "Recommendation") -> None:
    from bedside_app.cli.terminal import print_columns
    from bedside_app.research.order.recommendation import STEP_HEADER

    print_columns(STEP_HEADER, advice.steps())
    print("", *advice.summary(), "", sep="\n")
    print_columns(advice.scorecard.header, advice.scorecard.rows())
    print("", *advice.notes(), *advice.study.left_out, sep="\n")


def _write_files(
    advice: "Recommendation", given: dict[str, Any], about_model: Sequence[str] = ()
) -> None:
    from bedside_app.records.folder import write_file
    from bedside_app.rendering.pages import figure_bytes, figure_format

    contents: dict[str, str | bytes] = {"csv": advice.steps_csv()}
    if given["html"] or given["figure"] or given["means_figure"]:
        from bedside_app.research.order import report  # Matplotlib is slow to load

        if given["html"]:
            contents["html"] = report.order_report(advice, about_model)
        for option, draw in (
            ("figure", report.error_figure),
            ("means_figure", report.means_figure),
        ):
            if given[option]:
                contents[option] = figure_bytes(draw(advice), figure_format(given[option]))
    titles = {"html": "Report", "figure": "Figure", "means_figure": "Group means", "csv": "Steps"}
    for option, title in titles.items():
        if given[option]:
            write_file(given[option], contents[option], overwrite=given["overwrite"])
            print(f"{title}: {given[option]}", file=_progress_stream(given["as_json"]))
