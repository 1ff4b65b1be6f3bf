"""The HTML report of an order, with the paper's two figures."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bedside_app.rendering.pages import figure_uri, plain_label, render_page
from bedside_app.research.order.recommendation import Recommendation
from bedside_app.research.order.study import Study, StudyTest
from models.thresholds.psychometric import Array

MAX_PANELS = 24
_WIDTH_IN = 7.2  # a journal's two columns, so that the text keeps its size in print
_MAX_NAMED_STEPS = 40
_INK, _BLUE, _GREY = "#1b1b1b", "#0b5fa5", "#767676"
_SIDE_NAMES = {"contra": "contralesional", "ipsi": "ipsilesional"}
_OPEN_MARKERS = ("contra", "left")


def order_report(advice: Recommendation, about_model: Sequence[str] = ()) -> str:
    """The whole page. `about_model` holds the sentences that `train` adds."""
    panels = _panels(advice)
    return render_page(
        "bedside_app.research.order",
        "report.html",
        advice=advice,
        source=", ".join(Path(name).name for name in advice.study.cohort.frame["source"].unique()),
        about_model=about_model,
        error_figure=figure_uri(error_figure(advice)),
        means_figure=figure_uri(means_figure(advice)),
        hidden_panels=max(0, len(panels) - MAX_PANELS),
        has_battery=any(test.task for test in advice.study.tests),
    )


def error_figure(advice: Recommendation) -> Figure:
    """The paper's Fig. 2, with the nested error beside its selection score."""
    found = advice.analysis
    steps = np.arange(1, len(found.order) + 1)
    figure = Figure(figsize=(_WIDTH_IN, 4.2), layout="constrained")
    axes = figure.subplots()
    low, high = np.transpose(found.error_intervals)
    axes.fill_between(steps, low, high, color=_BLUE, alpha=0.13, linewidth=0)
    axes.plot(steps, found.error, "o-", color=_BLUE, label="Nested error, 95% interval")
    axes.plot(steps, found.selection_error, "s--", color=_INK, mfc="white", label="Selection score")
    axes.axhline(found.majority_error, color=_GREY, label="Naming the largest group")
    axes.axvline(found.recommended_length, color=_GREY, linestyle=":", label="Recommended length")
    if len(steps) <= _MAX_NAMED_STEPS:
        tests = [advice.study.tests[column] for column in found.order]
        names = [_short(f"{t.task.title}, {t.side}" if t.task else t.name) for t in tests]
        axes.set_xticks(steps, names, rotation=40, ha="right", rotation_mode="anchor")
    wrong = "Balanced error" if advice.options.balanced else "Patients misclassified"
    axes.set(xlabel="Tests, each added to those before it", ylabel=wrong)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def means_figure(advice: Recommendation) -> Figure:
    """The paper's Fig. 1: a panel for each task, with both hemifields, or for each other test."""
    panels = list(_panels(advice).items())[:MAX_PANELS]
    across = min(3, len(panels))
    down = math.ceil(len(panels) / across)
    figure = Figure(figsize=(_WIDTH_IN, 0.4 + 2.7 * down), layout="constrained")
    legend: dict[str, Artist] = {}
    for number, (title, columns) in enumerate(panels, 1):
        axes = figure.add_subplot(down, across, number)
        _draw_panel(axes, advice.study, title, columns)
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    if legend:
        figure.legend(legend.values(), legend, loc="outside upper center", ncols=3, frameon=False)
    return figure


def _panels(advice: Recommendation) -> dict[str, list[int]]:
    panels: dict[str, list[int]] = {}
    for column in advice.analysis.order:
        task = advice.study.tests[column].task
        panels.setdefault(task.title if task else advice.study.tests[column].name, [])
    for column, test in enumerate(advice.study.tests):
        panels.get(test.task.title if test.task else test.name, []).append(column)
    return panels


def _draw_panel(axes: Axes, study: Study, title: str, columns: list[int]) -> None:
    names, labels = list(study.groups), np.array(study.labels)
    for place, column in enumerate(columns):
        test = study.tests[column]
        samples = [study.values[labels == label, column] for label in range(len(names))]
        axes.errorbar(
            np.arange(len(names)) + 0.25 * (place - (len(columns) - 1) / 2),
            *_means_and_spreads(test, samples),
            fmt="o",
            color=_INK,
            mfc="white" if test.side in _OPEN_MARKERS else _INK,
            capsize=2,
            label=test.side and f"{_SIDE_NAMES.get(test.side, test.side)} field".capitalize(),
        )
    if test.task:
        controls = study.control_values[:, columns].ravel()
        if not np.isnan(controls).all():
            found = _means_and_spreads(test, [controls])
            axes.errorbar(
                len(names), *found, fmt="s", color=_BLUE, capsize=2, label="Controls, both fields"
            )
            names.append("control")
        axes.set_ylabel(f"Threshold ({test.task.unit})")
    axes.set_title(_short(title), fontsize=11)
    ticks = [_short(name) for name in names]
    axes.set_xticks(range(len(names)), ticks, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.spines[["top", "right"]].set_visible(False)


def _means_and_spreads(test: StudyTest, samples: list[Array]) -> tuple[list[float], list[float]]:
    """In the test's own unit, as the paper draws them."""
    samples = [sample[~np.isnan(sample)] for sample in samples]
    if test.scale:
        samples = [10**sample + test.scale.offset for sample in samples]
    spreads = [float(sample.std(ddof=1)) if len(sample) > 1 else 0 for sample in samples]
    return [float(sample.mean()) for sample in samples], spreads


def _short(name: str) -> str:
    return plain_label(name if len(name) <= 26 else f"{name[:25]}…")
