"""`bedside order`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from bedside_app.cli.options import AsJson, Config, DataDir, Overwrite
from bedside_app.domain.errors import BedsideError

CurrentSettingsOnly = Annotated[
    bool,
    Option(
        "--current-settings-only", help="Leave out rows measured under other stimulus settings."
    ),
]
_LIST = "Repeat the option, or separate with commas."


def register(app: Typer) -> None:
    app.command(rich_help_panel="Research")(order)


def order(
    table: Annotated[Path, Argument(help="Patients by tests: CSV, TSV or xlsx.")],
    label: Annotated[str, Option(help="The column with each patient's group.")],
    id_column: Annotated[
        str | None, Option("--id", help="The column that names patients, to keep visits together.")
    ] = None,
    pin: Annotated[list[str] | None, Option(help=f"Tests that come first. {_LIST}")] = None,
    exclude: Annotated[list[str] | None, Option(help=f"Columns to leave out. {_LIST}")] = None,
    minutes: Annotated[
        list[str] | None,
        Option(metavar="TEST=MINUTES", help=f"Order by accuracy gained per minute. {_LIST}"),
    ] = None,
    best: Annotated[int | None, Option(metavar="K", help="Find the best set of K tests.")] = None,
    classifier: Annotated[str, Option(help="Or a scikit-learn one, such as GaussianNB.")] = "lda",
    folds: Annotated[int | None, Option(help="Use k-fold.", show_default="leave-one-out")] = None,
    permutations: Annotated[
        int | None, Option(min=0, max=10_000, help="For the p-value.", show_default="up to 1000")
    ] = None,
    resamples: Annotated[
        int | None, Option(min=0, max=10_000, help="For rank stability.", show_default="up to 200")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Of the shuffles and resamples.")] = 0,
    jobs: Annotated[int | None, Option(min=1, max=256, help="Cores.", show_default="all")] = None,
    as_given: Annotated[
        bool, Option("--as-given", help="Take no column for one of the motion battery's.")
    ] = False,
    current_settings_only: CurrentSettingsOnly = False,
    html: Annotated[Path | None, Option(help="Write a report with figures to this file.")] = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Order any battery's tests so that each adds the most accuracy, with an honest error."""
    from bedside_app.cli.terminal import print_columns
    from bedside_app.domain.settings import load_settings
    from bedside_app.records.folder import DataFolder, refuse_overwrite, write_file
    from bedside_app.research.order.columns import Request
    from bedside_app.research.order.study import read_study

    if html and not overwrite:
        refuse_overwrite(html)
    request = Request(
        path=table,
        label=label,
        id=id_column,
        exclude=_items(exclude),
        pinned=_items(pin),
        as_given=as_given,
        current_settings_only=current_settings_only,
    )
    times = dict(map(_test_and_minutes, _items(minutes)))
    study = read_study(request, load_settings(DataFolder.at(data_dir).config(config)))

    # Only now, so that a faulty table is refused without waiting for scikit-learn.
    from bedside_app.research.order.outcome import STEP_HEADER, Options, order_tests

    options = Options(
        pinned=request.pinned,
        minutes=times,
        classifier=classifier,
        folds=folds,
        permutations=permutations,
        resamples=resamples,
        best=best,
        seed=seed,
        jobs=jobs or -1,
    )
    outcome = order_tests(study, options, verbose=sys.stderr.isatty())
    if as_json:
        print(json.dumps(outcome.to_dict(), indent=1))
    else:
        print_columns(STEP_HEADER, outcome.steps())
        print("", *outcome.summary(), "", sep="\n")
        counts = zip(study.groups, outcome.analysis.confusion, strict=True)
        confusion = [[group, *map(str, row)] for group, row in counts]
        print_columns(["True group, predicted as:", *study.groups], confusion)
        print("", *outcome.notes(), *outcome.left_out(), sep="\n")
    if html:
        from bedside_app.research.order.report import order_report

        write_file(html, order_report(outcome), overwrite=overwrite)
        print(f"Report: {html}", file=sys.stderr if as_json else sys.stdout)


def _items(values: list[str] | None) -> list[str]:
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def _test_and_minutes(item: str) -> tuple[str, float]:
    test, _, number = item.rpartition("=")
    try:
        if test and 0 < float(number) < 10_000:
            return test.strip(), float(number)
    except ValueError:
        pass
    raise BedsideError(
        f"--minutes takes a test and a time above 0, as in naming=2.5, not {item!r}."
    )
