"""The retest's figures: each measure's reliability, and its Bland-Altman plot."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from bedside_app.rendering.pages import plain_label
from bedside_app.research.figures import (
    BLUE,
    GREY,
    INK,
    add_shared_legend,
    new_figure,
    panel_grid,
)
from bedside_app.research.study import drawing
from bedside_app.research.study.retest_agreement import FIELD_RATIO, Agreement, MeasureAgreement
from models.study.estimates import Estimate

_ALL = {"color": INK, "marker": "D"}
_SAME = {"color": BLUE, "marker": "o"}
_DIFFERENT = {"color": GREY, "marker": "s", "markerfacecolor": "white"}
_SUBSET_STYLES = {"all": _ALL, "within_examiner": _SAME, "between_examiners": _DIFFERENT}
_POINT_STYLES = {
    "same": _SAME | {"label": "Same examiner"},
    "different": _DIFFERENT | {"label": "Different examiners"},
    "not_recorded": {"color": INK, "marker": "x", "label": "Examiner not recorded"},
}
_PANELS_ACROSS = 4
_WIDEST_CHANGE_LOG10 = 3


def reliability_figure(subsets: Mapping[str, Agreement]) -> Figure:
    measures = subsets["all"].measures_with_statistics
    figure = new_figure(1.1 + len(measures) * (0.12 + 0.08 * len(subsets)))
    icc, practice, change = panels = figure.subplots(1, 3, sharey=True)
    for place, (subset, agreement) in enumerate(subsets.items()):
        own = [agreement.measures.get(key) for key in measures]
        columns = (
            [each.icc if each else Estimate() for each in own],
            [each.differences.bias if each else Estimate() for each in own],
            [each.differences.smallest_real_change if each else Estimate() for each in own],
        )
        for axes, estimates in zip(panels, columns, strict=True):
            offset = 0.24 * (place - (len(subsets) - 1) / 2)
            style = _SUBSET_STYLES[subset] | {"label": agreement.title}
            drawing.draw_intervals(axes, estimates, offset=offset, **style)
    icc.set_yticks(range(len(measures)), [plain_label(each.title) for each in measures.values()])
    # A small subgroup's intervals would squeeze everything else, so they may run off the panel.
    overall = [each.differences for each in measures.values()]
    biases = [end or 0 for each in overall for end in (each.bias.low, each.bias.high)]
    changes = [min(each.smallest_real_change.high or 0, _WIDEST_CHANGE_LOG10) for each in overall]
    reach = 1.1 * max(0.3, *map(abs, biases + _drawn_x_values(practice)))
    icc.set(xlabel="ICC(A,1)", xlim=(min(-1, *_drawn_x_values(icc)), 1))
    practice.set(xlabel="Practice effect (second ÷ first)", xlim=(-reach, reach))
    change.set(xlabel="Smallest real change (factor)")
    change.set_xlim(0, 1.1 * max(0.5, *changes, *_drawn_x_values(change)))
    for axes in (icc, practice):
        axes.axvline(0, color=drawing.RULE, linewidth=0.8, zorder=0)
    for axes in (practice, change):
        _label_log10_axis(axes.xaxis)
    for axes in panels:
        for row in range(0, len(measures), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", linewidth=0, zorder=-1)
    add_shared_legend(figure, loc="outside lower center", ncols=3)
    return figure


def bland_altman_figure(agreement: Agreement) -> Figure:
    measures = agreement.measures_with_statistics
    # The ratio goes last, so that a task's two fields stand side by side.
    keys = sorted(measures, key=lambda key: key == FIELD_RATIO)
    figure, panels = panel_grid(len(keys), max_columns=_PANELS_ACROSS, row_height_in=1.75)
    reach = 1.1 * max(0.3, *map(_reach, measures.values()))
    for position, (axes, key) in enumerate(zip(panels, keys, strict=True)):
        _draw_differences(axes, measures[key])
        axes.set(xlabel=f"Geometric mean ({measures[key].unit})", ylim=(-reach, reach))
        _label_log10_axis(axes.xaxis)
        _label_log10_axis(axes.yaxis)
        axes.tick_params(labelleft=position % _PANELS_ACROSS == 0)
    figure.supylabel("Second visit ÷ first", fontsize=9)
    add_shared_legend(figure, loc="outside lower center", ncols=3)
    return figure


def _drawn_x_values(axes: Axes) -> list[float]:
    """The x values of the points that are drawn so far, and 0."""
    values = np.concatenate([np.asarray(line.get_xdata(), float) for line in axes.lines])
    return [0, *values[np.isfinite(values)].tolist()]


def _reach(measure: MeasureAgreement) -> float:
    """How far the panel's points and limits lie from no change."""
    limits = measure.differences.lower_limit.value, measure.differences.upper_limit.value
    changes = (each.second - each.first for each in measure.comparisons)
    return max(abs(value or 0) for value in (*limits, *changes))


def _draw_differences(axes: Axes, measure: MeasureAgreement) -> None:
    comparisons, found = measure.comparisons, measure.differences
    size = 3.5 if len(comparisons) < 100 else 1.5
    for examiners, style in _POINT_STYLES.items():
        if own := [each for each in comparisons if each.pair.examiners == examiners]:
            means = [(each.first + each.second) / 2 for each in own]
            changes = [each.second - each.first for each in own]
            axes.plot(means, changes, linestyle="", markersize=size, **style)  # type: ignore[arg-type]
    axes.axhspan(found.bias.low or 0, found.bias.high or 0, color=drawing.PALE_BLUE, zorder=0)
    for line, dashes in ((found.bias, "-"), (found.lower_limit, "--"), (found.upper_limit, "--")):
        axes.axhline(line.value or 0, color=INK, linewidth=0.8, linestyle=dashes)
    low, high = axes.get_xlim()
    margin = max(0.05, (0.8 - (high - low)) / 2)
    axes.set_xlim(low - margin, high + margin)
    axes.set_title(plain_label(f"{measure.title}\nn = {len(comparisons):,}"), fontsize=8)


def _label_log10_axis(axis: Axis) -> None:
    """Marks an axis of log10 values with a few round numbers in the values' own unit."""
    low, high = sorted(axis.get_view_interval())
    decades = range(math.floor(low), math.ceil(high) + 1)
    for steps in ((1, 2, 5), (1, 3), (1,)):
        round_numbers = (step * 10.0**decade for decade in decades for step in steps)
        ticks = [number for number in round_numbers if low <= math.log10(number) <= high]
        if len(ticks) <= 5:
            break
    ticks = ticks[:: math.ceil(len(ticks) / 5) or 1]
    axis.set_ticks(np.log10(ticks), [f"{number:g}" for number in ticks])
