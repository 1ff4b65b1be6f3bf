"""A section of the report, from which the page, the CSV files and the JSON are all written."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from bedside_app.research.tables.write import Cell
from models.study.estimates import Estimate, Proportion

NumberFormat = Callable[[float], str]

PERCENT, DECIMAL, MINUTES = "{:.1%}".format, "{:.2f}".format, "{:.1f}".format
_UNDEFINED = "–"


class Column(NamedTuple):
    key: str  # its name in CSV and JSON
    heading: str | None  # None for a column that the page leaves out
    number_format: NumberFormat = "{:g}".format
    is_prose: bool = False  # set flush left, and free to wrap


@dataclass(frozen=True)
class Table:
    name: str  # of its CSV file
    caption: str | None  # None for a table that is only written as CSV
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell | Estimate]]

    def records(self) -> list[dict[str, Any]]:
        """Each row by its columns' keys."""
        keys = [column.key for column in self.columns]
        return [dict(zip(keys, row, strict=True)) for row in self.rows]

    def flat_records(self) -> list[dict[str, Cell]]:
        """For CSV, where an estimate takes several columns, such as `icc` and `icc_low`."""
        return [dict(_flattened(record)) for record in self.records()]

    def page_columns(self) -> list[Column]:
        return [column for column in self.columns if column.heading is not None]

    def page_rows(self) -> list[list[str]]:
        return [
            [
                format_cell(cell, column.number_format)
                for column, cell in zip(self.columns, row, strict=True)
                if column.heading is not None
            ]
            for row in self.rows
        ]


class Plot(NamedTuple):
    name: str  # of its files
    caption: str
    draw: Callable[[], Figure]  # called only when a report is written


@dataclass(frozen=True, kw_only=True)
class Section:
    key: str  # its name in the JSON
    title: str
    numbers: Mapping[str, Any]  # for the JSON, with the same keys whether or not there is data
    findings: Sequence[str] = ()
    needs: Sequence[str] = ()  # what is still needed
    exhibits: Sequence[Table | Plot] = ()  # in the page's order
    methods: Sequence[str] = ()


def format_cell(cell: Cell | Estimate, number_format: NumberFormat) -> str:
    """As the page prints it, such as "80.0% (44.4% to 97.5%)"."""
    if isinstance(cell, Estimate):
        value, low, high = (
            format_cell(end, number_format) for end in (cell.value, cell.low, cell.high)
        )
        return value if cell.low is None else f"{value} ({low} to {high})"
    if cell is None:
        return _UNDEFINED
    if isinstance(cell, str):
        return cell
    return number_format(cell).replace("-", "−")


def format_ratio(ratio: float) -> str:
    """Three digits. A few people can give intervals of many powers of ten, which are cut short."""
    if ratio < 0.001:
        return "near 0"
    return "over ×999" if ratio > 999 else f"×{ratio:#.3g}".removesuffix(".")


def describe_share(share: Proportion) -> str:
    """For a sentence, such as "80.0% (8 of 10; 95% interval 44.4% to 97.5%)"."""
    value, low, high = (format_cell(end, PERCENT) for end in (share.value, share.low, share.high))
    return f"{value} ({share.count:,} of {share.total:,}; 95% interval {low} to {high})"


def count_people(number: int) -> str:
    return "1 person" if number == 1 else f"{number:,} people"


def as_label(code: str) -> str:
    """Turns `left_worse` into "Left worse"."""
    return code.replace("_", " ").capitalize()


def _flattened(record: Mapping[str, Any]) -> Iterator[tuple[str, Cell]]:
    for key, cell in record.items():
        if isinstance(cell, Estimate):
            for name, number in vars(cell).items():
                yield key if name == "value" else f"{key}_{name}", number
        else:
            yield key, cell
