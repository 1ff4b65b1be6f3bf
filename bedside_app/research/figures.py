"""What the research figures share: a journal's width, and colours that survive grey print."""

import math
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH_IN = 7.2  # a journal's two columns, so that the text keeps its size in print
INK, BLUE, GREY = "#1b1b1b", "#0b5fa5", "#767676"
UNIT_NAMES = {"deg": "degrees", "ratio": "speed ratio", "percent": "%"}


def new_figure(height_in: float) -> Figure:
    return Figure(figsize=(WIDTH_IN, height_in), layout="constrained")


def panel_grid(
    panels: int, *, max_columns: int, row_height_in: float, margin_in: float = 0.6
) -> tuple[Figure, list[Axes]]:
    """A figure with this many panels in rows. `margin_in` is extra height for a legend."""
    columns = max(1, min(max_columns, panels))
    rows = math.ceil(panels / columns)
    figure = new_figure(margin_in + row_height_in * rows)
    return figure, [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]


def add_shared_legend(figure: Figure, **options: Any) -> None:
    """One legend for all the panels, with each label once."""
    handles: dict[str, Artist] = {}
    for axes in figure.axes:
        own, labels = axes.get_legend_handles_labels()
        handles.update(zip(labels, own, strict=True))
    if handles:
        figure.legend(handles.values(), handles, frameon=False, **options)
