"""Assumed and measured values, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from bedside_app.rendering.pages import plain_label
from bedside_app.research.figures import (
    BLUE,
    GREY,
    add_shared_legend,
    new_figure,
)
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
        """Whether the assumed value lies in the measured interval."""
        low, high = self.measured.low, self.measured.high
        if low is None or high is None:
            return "no interval" if self.people else "not measured"
        return "yes" if low <= self.assumed <= high else "no"


def assumptions_figure(
    levels: Sequence[Compared], offsets: Sequence[float], traits: Sequence[Compared], heading: str
) -> Figure:
    """`offsets` are subtracted before levels are divided: a speed ratio of 1 is no difference."""

    def as_multiple(row: Compared, offset: float) -> Compared:
        ends = row.measured.value, row.measured.low, row.measured.high
        multiples = (end and (end - offset) / (row.assumed - offset) for end in ends)
        return row._replace(name=row.name.split(" (")[0], assumed=1, measured=Estimate(*multiples))

    figure = new_figure(4.2)
    upper, lower = figure.subplots(2, height_ratios=(len(levels), len(traits)))
    multiples = list(map(as_multiple, levels, offsets, strict=True))
    for axes, rows in (upper, multiples), (lower, traits):
        assumed = [row.assumed for row in rows]
        hollow = {"markerfacecolor": "white", "color": GREY, "markersize": 4}
        axes.plot(assumed, np.arange(len(rows)) - 0.2, "D", label="Assumed by Bedside", **hollow)
        measured = [row.measured for row in rows]
        style = {"color": BLUE, "marker": "o", "label": heading}
        drawing.draw_intervals(axes, measured, offset=0.15, **style)
        names = [plain_label(f"{row.name} (n = {row.people:,})") for row in rows]
        axes.set_yticks(range(len(rows)), names)
        axes.grid(axis="x")
        axes.set_xlim(left=0)
    upper.set_xlabel("Healthy threshold ÷ assumed")
    lower.set_xlabel("log10 units")
    drawing.letter_panels(upper, lower)
    add_shared_legend(figure, loc="outside lower right", ncols=2)
    return figure
