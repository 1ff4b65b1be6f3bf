"""The options that `order`, `train`, `predict` and `norms` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from bedside_app.domain.errors import BedsideError
from bedside_app.research.order.options import OrderOptions
from bedside_app.research.tables.options import TableOptions

_LIST = "Repeat the option, or separate with commas."


class HiddenCells(StrEnum):
    USE = "use"
    SKIP = "skip"


def _on_table(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel="The table", **details)


def _on_order(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel="The order", **details)


def _on_files(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel="Files to write", **details)


Many = list[str] | None
Label = Annotated[str | None, _on_table(help="The column of groups.", show_default="group")]
IdColumn = Annotated[str | None, _on_table("--id", help="The column that names patients, or none.")]
Sheet = Annotated[Many, _on_table(help="A workbook's sheet. Repeat it to read several.")]
Hidden = Annotated[HiddenCells | None, _on_table(help="What to do with hidden rows and columns.")]
Long = Annotated[Many, _on_table(metavar="TEST,SCORE", help="For a row for each patient and test.")]
Missing = Annotated[
    Many, _on_table(metavar="CODE", help="A missing code: 999, naming=99 or naming=none.")
]
Control = Annotated[Many, _on_table(metavar="LABEL", help="A label that means controls, or none.")]
Include = Annotated[Many, _on_table(help=f"Columns that are tests after all. {_LIST}")]
Exclude = Annotated[Many, _on_table(help=f"Columns to leave out. {_LIST}")]
AsGiven = Annotated[
    bool, _on_table("--as-given", help="Take no column for one of the motion battery's.")
]
CurrentSettingsOnly = Annotated[
    bool, _on_table("--current-settings-only", help="Leave out rows of other stimulus settings.")
]

Pin = Annotated[Many, _on_order(help=f"Tests that come first. {_LIST}")]
Minutes = Annotated[
    Many, _on_order(metavar="TEST=MINUTES", help=f"Order by accuracy gained per minute. {_LIST}")
]
Balanced = Annotated[bool, _on_order("--balanced", help="Let every group weigh the same.")]
Tolerance = Annotated[
    float | None,
    _on_order(
        min=0,
        max=100,
        help="Points of error that a shorter battery is worth.",
        show_default="2 to 5",
    ),
]
Best = Annotated[int | None, _on_order(metavar="K", help="Find the best set of K tests.")]
Classifier = Annotated[str, _on_order(help="Or a scikit-learn one, such as GaussianNB.")]
Folds = Annotated[int | None, _on_order(help="Use k-fold.", show_default="leave-one-out")]
Permutations = Annotated[
    int | None, _on_order(min=0, max=10_000, help="For the p-value.", show_default="up to 1000")
]
Resamples = Annotated[
    int | None, _on_order(min=0, max=10_000, help="For rank stability.", show_default="up to 200")
]
OrderSeed = Annotated[int, _on_order(min=0, max=2**32 - 1, help="Of the shuffles and resamples.")]
Jobs = Annotated[int | None, _on_order(min=1, max=256, help="Cores.", show_default="all")]

Html = Annotated[Path | None, _on_files(help="A report with figures.")]
FigureFile = Annotated[Path | None, _on_files("--figure", help="The plot: .svg, .pdf or .png.")]
MeansFigure = Annotated[Path | None, _on_files(help="The groups' means: .svg, .pdf or .png.")]
CsvFile = Annotated[Path | None, _on_files("--csv", help="The table of results.")]


def table_options(given: dict[str, Any]) -> TableOptions:
    """From a command's arguments, by their names. A command need not have them all."""
    return TableOptions(
        label=given["label"],
        id=given["id_column"],
        sheets=given["sheet"] or (),
        hidden=given["hidden"],
        long=_items(given["long"]),
        missing=_items(given["missing"]),
        controls=_items(given["control"]),
        include=_items([*(given.get("include") or ()), *(given.get("pin") or ())]),
        exclude=_items(given["exclude"]),
        as_given=given.get("as_given", False),
        current_settings_only=given.get("current_settings_only", False),
    )


def order_options(given: dict[str, Any]) -> OrderOptions:
    same = ("balanced", "classifier", "folds", "permutations", "resamples", "best", "seed")
    return OrderOptions(
        pinned=_items(given["pin"]),
        minutes=dict(map(_test_and_minutes, _items(given["minutes"]))),
        tolerance=given["tolerance"] and given["tolerance"] / 100,
        jobs=given["jobs"] or -1,
        **{name: given[name] for name in same if name in given},
    )


def check_outputs(
    *paths: Path | None, figures: tuple[Path | None, ...] = (), overwrite: bool
) -> None:
    """Before the work starts, so that it is never lost for want of a name."""
    from bedside_app.records.folder import refuse_overwrite
    from bedside_app.rendering.pages import figure_format

    named = [path.resolve() for path in (*paths, *figures) if path]
    for path in named:
        if named.count(path) > 1:
            raise BedsideError(f"{path} is named for two files. Give each its own name.")
        if not overwrite:
            refuse_overwrite(path)
    for figure in filter(None, figures):
        figure_format(figure)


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
