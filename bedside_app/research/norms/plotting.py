"""Each task's typical level and cut-offs as a plot, with the controls behind them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from bedside_app.domain.settings import Settings
from bedside_app.rendering.pages import plain_label
from bedside_app.research.cohort.frame import task_scales
from bedside_app.research.figures import BLUE, GREY, INK, UNIT_NAMES, add_shared_legend, panel_grid
from bedside_app.research.norms.showing import SHARES, level_at
from models.comparison.norms import Norms
from models.comparison.task_norm import TaskNorm
from models.lesion.cohort import CohortVisit
from models.thresholds.identity import TestName
from models.thresholds.scale import Scale

_LINES = (("Typical", INK, "-"), ("5% do worse", BLUE, "-"), ("1% do worse", BLUE, ":"))


def norms_figure(norms: Norms, settings: Settings, controls: Sequence[CohortVisit] = ()) -> Figure:
    """A panel for each task that has a norm: the typical level and cut-offs, and any controls."""
    names = [name for name in settings.tasks if name in norms.normed_tasks]
    scales = task_scales(settings, norms.stimulus)
    figure, grid = panel_grid(len(names), max_columns=3, row_height_in=2.3)
    for axes, name in zip(grid, names, strict=True):
        task, norm = settings.tasks[name], norms.tasks[name]
        thresholds = [
            (visit.age, 10 ** measurement.log_level(scales[name]))
            for visit in controls
            for test, measurement in visit.measurements.items()
            if TestName.parse(test).task == name
        ]
        _draw_task(axes, norm, scales[name], thresholds)
        axes.set_ylabel(f"Threshold ({UNIT_NAMES[task.unit]})")
        axes.set_title(plain_label(f"{task.title} (n = {norm.controls})"), fontsize=10)
    add_shared_legend(figure, loc="outside upper center", ncols=4, fontsize=9)
    return figure


def _draw_task(
    axes: Axes, norm: TaskNorm, scale: Scale, thresholds: list[tuple[float | None, float]]
) -> None:
    """`thresholds` are ages with levels. The log axis holds levels less the scale's offset."""
    if norm.ages and norm.adjusts_for_age:
        across = np.linspace(*norm.ages, 30)
        expected = [norm.expected(age) for age in across]
        points = [(age, level) for age, level in thresholds if age is not None]
        axes.set_xlabel("Age (years)")
    else:
        across, expected = np.linspace(0, 1, 2), [norm.expected(None)] * 2
        points = [((at + 0.5) / len(thresholds), level) for at, (_, level) in enumerate(thresholds)]
        axes.set(xticks=[], xlabel="Controls, any age")
    offset = scale.offset
    for share, (label, colour, style) in zip(SHARES, _LINES, strict=True):
        levels = [level_at(each, share, scale) - offset for each in expected if each]
        axes.plot(across, levels, style, color=colour, label=label)
    if points:
        x, y = np.transpose(points)
        axes.plot(x, y, "o", color=GREY, markersize=2.5, label="A control, one field")
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, scale.hardest - offset), min(high, scale.easiest - offset))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 4 * low else [*range(1, 10)]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda level, _: f"{level + offset:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
