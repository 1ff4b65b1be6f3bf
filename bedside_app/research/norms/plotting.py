"""Each task's typical level and cut-offs as a plot, with the controls behind them."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.rendering.pages import plain_label
from bedside_app.research.norms.showing import SHARES, level_at, log_offset
from models.comparison.norms import Norms
from models.lesion.cohort import CohortVisit
from models.thresholds.identity import TestName

_INK, _BLUE, _GREY = "#1b1b1b", "#0b5fa5", "#767676"
_UNITS = {"deg": "degrees", "ratio": "speed ratio", "percent": "%"}


def norms_figure(norms: Norms, settings: Settings, controls: Sequence[CohortVisit] = ()) -> Figure:
    """A panel for each task that has a norm: the typical level and cut-offs, and any controls."""
    names = [name for name in settings.tasks if norms.expected(name, None)]
    across = max(min(3, len(names)), 1)
    down = math.ceil(len(names) / across)
    figure = Figure(figsize=(7.2, 0.6 + 2.3 * down), layout="constrained")
    for number, name in enumerate(names, 1):
        axes = figure.add_subplot(down, across, number)
        _draw_task(axes, norms, name, settings.tasks[name], controls)
    if names:
        legend = figure.axes[0].get_legend_handles_labels()
        figure.legend(*legend, loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    return figure


def _draw_task(
    axes: Axes, norms: Norms, name: str, task: TaskSettings, controls: Sequence[CohortVisit]
) -> None:
    norm, offset = norms.tasks[name], log_offset(norms, name, task)
    found = [
        (visit.age, each.threshold or each.low or task.easiest)
        for visit in controls
        for test, each in visit.measurements.items()
        if TestName.parse(test).task == name
    ]
    if norm.ages and norm.adjusts_for_age:
        across = np.linspace(*norm.ages, 30)
        along = [norms.expected(name, age) for age in across]
        points = [(age, level) for age, level in found if age is not None]
        axes.set_xlabel("Age (years)")
    else:
        across, along = np.linspace(0, 1, 2), [norms.expected(name, None)] * 2
        points = [((at + 0.5) / len(found), level) for at, (_, level) in enumerate(found)]
        axes.set(xticks=[], xlabel="Controls, any age")
    lines = (("Typical", _INK, "-"), ("5% do worse", _BLUE, "-"), ("1% do worse", _BLUE, ":"))
    for share, (label, colour, style) in zip(SHARES, lines, strict=True):
        levels = [level_at(norms, name, task, each, share) - offset for each in along if each]
        axes.plot(across, levels, style, color=colour, label=label)
    if points:
        x, y = np.transpose(points)
        axes.plot(x, y - offset, "o", color=_GREY, markersize=2.5, label="A control, one field")
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, task.hardest - offset), min(high, task.easiest - offset))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 4 * low else [*range(1, 10)]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda level, _: f"{level + offset:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(f"Threshold ({_UNITS[task.unit]})")
    axes.set_title(plain_label(f"{task.title} (n = {norm.controls})"), fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
