"""The look of the study's figures, and the plot of intervals that several of them use."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.typing import RcKeyType

from models.study.estimates import Estimate

PALE_BLUE, RED, RULE = "#d9e7f3", "#a4161a", "#c8c8c8"
STYLE: dict[RcKeyType, object] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}


def draw_intervals(
    axes: Axes, estimates: Sequence[Estimate], *, offset: float = 0, **style: str
) -> None:
    """A point and a line for each estimate, one under another from y = 0."""
    ends = np.array([(each.value, each.low, each.high) for each in estimates], dtype=float)
    rows = np.arange(len(estimates)) + offset
    axes.hlines(rows, ends[:, 1], ends[:, 2], color=style["color"], linewidth=1)
    axes.plot(ends[:, 0], rows, linestyle="", markersize=4, clip_on=False, **style)  # type: ignore[arg-type]
    axes.set_ylim(len(estimates) - 0.5, -0.5)


def letter_panels(*panels: Axes) -> None:
    for letter, axes in zip(ascii_uppercase, panels, strict=False):
        axes.set_title(letter, loc="left", fontweight="bold")
