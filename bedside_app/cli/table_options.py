"""The options that `order`, `train`, `predict` and `norms` share."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Option

from bedside_app.domain.errors import BedsideError
from bedside_app.research.order.options import LDA, OrderOptions
from bedside_app.research.tables.options import TableOptions

_LIST = "Repeat the option, or separate with commas."
_table = partial(Option, rich_help_panel="The table")
_order = partial(Option, rich_help_panel="The order")
_file = partial(Option, rich_help_panel="Files to write")


Many = list[str] | None
Sheet = Annotated[Many, _table(help="A workbook's sheet. Repeat it to read several.")]
Hidden = Annotated[
    Literal["use", "skip"] | None, _table(help="What to do with hidden rows and columns.")
]
FigureFile = Annotated[Path | None, _file("--figure", help="The plot: .svg, .pdf or .png.")]
CsvFile = Annotated[Path | None, _file("--csv", help="The table of results.")]
# The table options that only `order` takes, because it alone reads other batteries' tests.
OTHER_BATTERIES = ("include", "as_given")


def table_options(
    label: Annotated[str | None, _table(help="The column of groups.", show_default="group")] = None,
    id: Annotated[str | None, _table(help="The column that names patients, or none.")] = None,
    sheet: Sheet = None,
    hidden: Hidden = None,
    long: Annotated[
        Many, _table(metavar="TEST,SCORE", help="For a row for each patient and test.")
    ] = None,
    missing: Annotated[
        Many, _table(metavar="CODE", help="A missing code: 999, naming=99 or naming=none.")
    ] = None,
    control: Annotated[
        Many, _table(metavar="LABEL", help="A label that means controls, or none.")
    ] = None,
    include: Annotated[Many, _table(help=f"Columns that are tests after all. {_LIST}")] = None,
    exclude: Annotated[Many, _table(help=f"Columns to leave out. {_LIST}")] = None,
    as_given: Annotated[
        bool, _table("--as-given", help="Treat no column as one of Bedside's own tests.")
    ] = False,
    current_settings_only: Annotated[
        bool, _table("--current-settings-only", help="Leave out rows of other stimulus settings.")
    ] = False,
) -> TableOptions:
    return TableOptions(
        label=label,
        id=id,
        sheets=sheet or (),
        hidden=hidden,
        long=_items(long),
        missing=_items(missing),
        controls=_items(control),
        include=_items(include),
        exclude=_items(exclude),
        as_given=as_given,
        current_settings_only=current_settings_only,
    )


def order_options(
    pin: Annotated[Many, _order(help=f"Tests that come first. {_LIST}")] = None,
    minutes: Annotated[
        Many, _order(metavar="TEST=MINUTES", help=f"Order by accuracy gained per minute. {_LIST}")
    ] = None,
    balanced: Annotated[bool, _order("--balanced", help="Let every group weigh the same.")] = False,
    tolerance: Annotated[
        float | None,
        _order(
            min=0,
            max=100,
            help="Extra error, in percentage points, to accept for a shorter battery.",
            show_default="2 to 5",
        ),
    ] = None,
    best: Annotated[int | None, _order(metavar="K", help="Find the best set of K tests.")] = None,
    classifier: Annotated[
        str, _order(help="lda, or one of scikit-learn's, such as GaussianNB.")
    ] = LDA,
    folds: Annotated[
        int | None,
        _order(help="Cross-validate with this many folds.", show_default="leave-one-out"),
    ] = None,
    permutations: Annotated[
        int | None, _order(min=0, max=10_000, help="For the p-value.", show_default="up to 1000")
    ] = None,
    resamples: Annotated[
        int | None, _order(min=0, max=10_000, help="For rank stability.", show_default="up to 200")
    ] = None,
    seed: Annotated[
        int, _order(min=0, max=2**32 - 1, help="Fixes the permutations and resamples.")
    ] = 0,
    jobs: Annotated[
        int | None, _order(min=1, max=256, help="Cores to use.", show_default="all")
    ] = None,
) -> OrderOptions:
    return OrderOptions(
        pinned=_items(pin),
        minutes=dict(map(_test_and_minutes, _items(minutes))),
        balanced=balanced,
        tolerance=None if tolerance is None else tolerance / 100,
        best=best,
        classifier=classifier,
        folds=folds,
        permutations=permutations,
        resamples=resamples,
        seed=seed,
        jobs=jobs or -1,
    )


class OrderFiles(NamedTuple):
    html: Annotated[Path | None, _file(help="A report with figures.")] = None
    figure: FigureFile = None
    means_figure: Annotated[Path | None, _file(help="Group means: .svg, .pdf or .png.")] = None
    csv: CsvFile = None


def _items(values: Many) -> list[str]:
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
