"""A comparison of protocols as a table and as a plot."""

import math
from collections.abc import Sequence
from itertools import cycle, pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bedside_app.rendering.pages import figure_bytes, plain_label
from bedside_app.research.simulation.comparison import ACCURACY_MARGIN, Arm

CAVEAT = "Simulated patients. These figures say nothing of accuracy on real ones."
HEADER = (
    "Method",
    "Accuracy",
    "Confidence",
    "Trials",
    "Minutes",
    "Fewer trials",
    "Fewer minutes",
    "Trials to match",
    "Share",
)
LEGEND = (
    "Trials are test trials; minutes include teaching and checks. Runs are cut off at about the "
    "paper's length. 'Trials to match' reaches the paper's accuracy within 2 points. 'Share' is "
    "each row's part of the saving in those trials, on a log scale."
)


def table(arms: Sequence[Arm]) -> list[tuple[str, ...]]:
    """Rows under `HEADER`. The first arm is the paper's."""
    paper = arms[0].end
    needed = [
        paper.trials,
        *(arm.trials_to_reach(paper.correct - ACCURACY_MARGIN) for arm in arms[1:]),
    ]
    return [
        (
            arm.name,
            f"{arm.end.correct:.1%}",
            f"{arm.end.confidence:.1%}",
            f"{arm.end.trials:.0f}",
            f"{arm.end.minutes:.1f}",
            f"{paper.trials / arm.end.trials:.1f}x",
            f"{paper.minutes / arm.end.minutes:.1f}x",
            f"{trials:.0f}" if trials else "not reached",
            share,
        )
        for arm, trials, share in zip(arms, needed, _shares(needed), strict=True)
    ]


def _shares(needed: Sequence[float | None]) -> list[str]:
    """Each row's part of the way from the first row's trials to the last's."""
    first, last = needed[0], needed[-1]
    whole = math.log(first / last) if first and last else 0
    steps = (
        f"{math.log(before / after) / whole:.0%}" if before and after and whole > 0 else ""
        for before, after in pairwise(needed)
    )
    return ["", *steps]


def two_panels() -> tuple[Figure, Axes, Axes]:
    """An empty figure under the caveat. Its panels share their vertical axis."""
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    figure.suptitle(CAVEAT, size=10)
    left, right = figure.subplots(1, 2, sharey=True)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    return figure, left, right


def plot(arms: Sequence[Arm]) -> bytes:
    """A PNG of accuracy against test trials, and against minutes."""
    figure, by_trials, by_time = two_panels()
    paper, *ours = arms
    for axes, cost, label in (by_trials, "trials", "Test trials"), (by_time, "minutes", "Minutes"):
        axes.axhline(100 * paper.end.correct, color="0.6", linewidth=0.8)
        axes.plot(
            getattr(paper.end, cost), 100 * paper.end.correct, "k*", markersize=13, label=paper.name
        )
        for arm, style in zip(ours, cycle(("s:", "^-.", "d--", "o-")), strict=False):
            costs = [getattr(point, cost) for point in arm.course]
            accuracy = [100 * point.correct for point in arm.course]
            axes.plot(costs, accuracy, style, markersize=4, label=plain_label(arm.name))
        axes.set(xlabel=label, xlim=(0, None))
    by_trials.set_ylabel("Group named correctly (%)")
    by_time.legend(frameon=False, loc="lower right")
    return figure_bytes(figure, "png")
