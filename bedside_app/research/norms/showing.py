"""Norms as sentences, as a table of cut-offs in each task's own unit, and as a plot."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.rendering.pages import plain_label
from bedside_app.research.norms.choosing import tasks_without_variation
from bedside_app.research.tables.write import csv_text
from models.comparison.norms import (
    MIN_AGE_SD_YEARS,
    MIN_CONTROLS,
    MIN_CONTROLS_FOR_AGE,
    Expected,
    Norms,
)
from models.lesion.cohort import CohortVisit
from models.thresholds.identity import TestName

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CUTOFF_HEADER = ("Task", "Age", "Controls", "Typical", "5% do worse than", "1% do worse than")
_SHARES = (0.5, 0.95, 0.99)
_INK, _BLUE, _GREY = "#1b1b1b", "#0b5fa5", "#767676"
_UNITS = {"deg": "degrees", "ratio": "speed ratio", "percent": "%"}


class Cutoff(NamedTuple):
    """Levels are in the task's own unit, for one field and a full test."""

    task: str
    unit: str
    age: int | None  # None for any age
    controls: int
    typical: float
    cutoff_5: float  # 5% of healthy people are expected to do worse; it may lie past the range
    cutoff_1: float


def cutoffs(norms: Norms, settings: Settings) -> list[Cutoff]:
    """For any age and, where age is adjusted for, at each tenth year of the controls' ages."""
    rows = []
    for name, task in settings.tasks.items():
        for age in [None, *_decades(norms, name)]:
            if (expected := norms.expected(name, age)) and expected.age_adjusted == bool(age):
                levels = (_level(norms, name, task, expected, share) for share in _SHARES)
                rows.append(Cutoff(name, task.unit, age, expected.controls, *levels))
    return rows


def cutoff_table(norms: Norms, settings: Settings) -> list[list[str]]:
    """The rows under `CUTOFF_HEADER`."""
    rows = []
    for row in cutoffs(norms, settings):
        task = settings.tasks[row.task]
        easiest = norms.stimulus.get(f"{row.task}.easiest", task.easiest)
        levels = [
            task.format(level) if level <= easiest else f"over {task.format(easiest)}"
            for level in (row.typical, row.cutoff_5, row.cutoff_1)
        ]
        first = [task.title, "any"] if row.age is None else ["", str(row.age)]
        rows.append([*first, str(row.controls), *levels])
    return rows


def cutoffs_csv(norms: Norms, settings: Settings) -> str:
    return csv_text(Cutoff._fields, cutoffs(norms, settings))


def describe_norms(norms: Norms, settings: Settings) -> list[str]:
    """Sentences, the most important first."""
    ages = [age for task in norms.tasks.values() for age in task.ages or ()]
    aged = f", aged {min(ages):.0f} to {max(ages):.0f}" if ages else ""
    sentences = [f"Controls in these norms: {norms.controls}{aged} (made {norms.date})."]
    usable = [name for name in settings.tasks if norms.expected(name, None)]
    adjusted = [name for name in usable if norms.tasks[name].adjusts_for_age]
    if adjusted:
        which = "" if adjusted == usable else f" in {', '.join(adjusted)}"
        sentences.append(f"They adjust for age{which}, for a patient whose age is entered.")
    elif usable:
        sentences.append(
            f"They do not adjust for age. That takes {MIN_CONTROLS_FOR_AGE} controls of known age, "
            f"with a standard deviation of {MIN_AGE_SD_YEARS} years or more."
        )
    if alike := tasks_without_variation(norms):
        sentences.append(
            f"No norm for {', '.join(alike)}: the controls' thresholds do not vary, so they "
            "cannot show how far healthy people differ."
        )
    if lacking := [name for name in settings.tasks if name not in usable + alike]:
        counts = (f"{n} ({norms.tasks[n].controls if n in norms.tasks else 0})" for n in lacking)
        sentences.append(
            f"No norm yet for {', '.join(counts)}: each needs {MIN_CONTROLS} controls, or more "
            "if their runs are short."
        )
    if norms.stimulus_assumed:
        sentences.append("The controls' stimulus settings were assumed, not recorded.")
    if usable:
        sentences.append(
            "A cut-off holds for one test. A report judges many, so it asks more of each before "
            "it flags one."
        )
    return sentences


def norms_figure(
    norms: Norms, settings: Settings, controls: Sequence[CohortVisit] = ()
) -> "Figure":
    """A panel for each task that has a norm: the typical level and cut-offs, and any controls."""
    from matplotlib.figure import Figure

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
    axes: "Axes", norms: Norms, name: str, task: TaskSettings, controls: Sequence[CohortVisit]
) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    norm, offset = norms.tasks[name], _offset(norms, name, task)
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
        across, along = np.array([0, 1]), [norms.expected(name, None)] * 2
        points = [((at + 0.5) / len(found), level) for at, (_, level) in enumerate(found)]
        axes.set(xticks=[], xlabel="Controls, any age")
    lines = (("Typical", _INK, "-"), ("5% do worse", _BLUE, "-"), ("1% do worse", _BLUE, ":"))
    for share, (label, colour, style) in zip(_SHARES, lines, strict=True):
        levels = [_level(norms, name, task, each, share) - offset for each in along if each]
        axes.plot(across, levels, style, color=colour, label=label)
    if points:
        x, y = np.transpose(points)
        axes.plot(x, y - offset, "o", color=_GREY, markersize=2.5, label="A control, one field")
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, task.hardest - offset), min(high, task.easiest - offset))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 4 * low else range(1, 10)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda level, _: f"{level + offset:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(f"Threshold ({_UNITS[task.unit]})")
    axes.set_title(plain_label(f"{task.title} (n = {norm.controls})"), fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)


def _decades(norms: Norms, task: str) -> range:
    ages = norms.tasks[task].ages if task in norms.tasks else None
    return range(max(math.ceil(ages[0] / 10), 1) * 10, int(ages[1]) + 1, 10) if ages else range(0)


def _offset(norms: Norms, name: str, task: TaskSettings) -> float:
    return norms.stimulus.get(f"{name}.log_offset", task.offset)


def _level(norms: Norms, name: str, task: TaskSettings, expected: Expected, share: float) -> float:
    return float(10 ** min(expected.quantile(share), 12) + _offset(norms, name, task))
