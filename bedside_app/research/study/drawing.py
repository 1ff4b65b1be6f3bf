"""What the study's figures share: a journal's width, type and colours that survive grey print."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import RcKeyType

from models.study.estimates import Estimate

WIDTH_IN = 7.2
INK, BLUE, PALE_BLUE, GREY, RED = "#1b1b1b", "#0b5fa5", "#d9e7f3", "#767676", "#a4161a"
STYLE: dict[RcKeyType, object] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def new_figure(height_in: float) -> Figure:
    return Figure(figsize=(WIDTH_IN, height_in), layout="constrained")


def draw_intervals(
    axes: Axes, estimates: Sequence[Estimate], *, offset: float = 0, **style: str
) -> None:
    """A point and a line for each estimate, one under another from y = 0."""
    ends = np.array([(each.value, each.low, each.high) for each in estimates], dtype=float)
    rows = np.arange(len(estimates)) + offset
    axes.hlines(rows, ends[:, 1], ends[:, 2], color=style["color"], linewidth=1)
    axes.plot(ends[:, 0], rows, linestyle="", markersize=4, clip_on=False, **style)  # type: ignore[arg-type]
    axes.set_ylim(len(estimates) - 0.5, -0.5)


def draw_cross_table(
    axes: Axes,
    counts: Mapping[str, Mapping[str, int]],
    correct: Sequence[tuple[str, str]],
) -> None:
    """`counts` is by row and column label. The `correct` cells are shaded."""
    columns = list(next(iter(counts.values())))
    for y, (row, cells) in enumerate(counts.items()):
        for x, (column, count) in enumerate(cells.items()):
            fill = PALE_BLUE if (row, column) in correct else "white"
            axes.bar(x, 1, 1, y - 0.5, color=fill, edgecolor="#c8c8c8", linewidth=0.6)
            ink = INK if count else GREY
            axes.text(x, y, f"{count:,}", ha="center", va="center", color=ink, fontsize=9)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(counts)), list(counts))
    axes.set(xlim=(-0.51, len(columns) - 0.49), ylim=(len(counts) - 0.49, -0.51))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
