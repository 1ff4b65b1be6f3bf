"""Assumed and measured values, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from bedside_app.rendering.pages import plain_label
from bedside_app.research.study import drawing
from models.study.estimates import Estimate


class Compared(NamedTuple):
    """One assumption and its measured value, in the order of a table's columns."""

    key: str
    name: str
    assumed: float
    source: str
    measured: Estimate
    people: int

    @property
    def verdict(self) -> str:
        low, high = self.measured.low, self.measured.high
        if low is None or high is None:
            return "no interval" if self.people else "not measured"
        return "yes" if low <= self.assumed <= high else "no"


def assumptions_figure(
    levels: Sequence[Compared], offsets: Sequence[float], traits: Sequence[Compared], heading: str
) -> Figure:
    def as_multiple(row: Compared, offset: float) -> Compared:
        ends = row.measured.value, row.measured.low, row.measured.high
        multiples = (end and (end - offset) / (row.assumed - offset) for end in ends)
        return row._replace(name=row.name.split(" (")[0], assumed=1, measured=Estimate(*multiples))

    figure = drawing.new_figure(4.2)
    upper, lower = figure.subplots(2, height_ratios=(len(levels), len(traits)))
    multiples = list(map(as_multiple, levels, offsets, strict=True))
    for axes, rows, letter in (upper, multiples, "A"), (lower, traits, "B"):
        assumed = [row.assumed for row in rows]
        hollow = {"markerfacecolor": "white", "color": drawing.GREY, "markersize": 4}
        axes.plot(assumed, np.arange(len(rows)) - 0.2, "D", label="Assumed by Bedside", **hollow)
        measured = [row.measured for row in rows]
        style = {"color": drawing.BLUE, "marker": "o", "label": heading}
        drawing.draw_intervals(axes, measured, offset=0.15, **style)
        names = [plain_label(f"{row.name} (n = {row.people:,})") for row in rows]
        axes.set_yticks(range(len(rows)), names)
        axes.set_title(letter, loc="left", fontweight="bold")
        axes.grid(axis="x", color="#e4e4e4")
        axes.set_xlim(left=0)
    upper.set_xlabel("Healthy threshold ÷ assumed")
    lower.set_xlabel("log10 units")
    figure.legend(*upper.get_legend_handles_labels(), loc="outside lower right", ncols=2)
    return figure
