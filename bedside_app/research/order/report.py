"""The HTML report of an order, with the paper's two figures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bedside_app.rendering.pages import figure_uri, plain_label, render_page
from bedside_app.research.figures import (
    BLUE,
    GREY,
    INK,
    UNIT_NAMES,
    add_shared_legend,
    new_figure,
    panel_grid,
)
from bedside_app.research.order.recommendation import Recommendation
from bedside_app.research.order.table import OrderTable, StudyTest
from models.thresholds.psychometric import Array

MAX_PANELS = 24
_MAX_NAMED_STEPS = 40
_SIDE_LABELS = {
    "contra": "Contralesional field",
    "ipsi": "Ipsilesional field",
    "left": "Left field",
    "right": "Right field",
}
_OPEN_MARKERS = ("contra", "left")


def order_report(recommendation: Recommendation, about_model: Sequence[str] = ()) -> str:
    """The whole page. `about_model` holds the sentences that `train` adds."""
    return render_page(
        "bedside_app.research",
        "order/report.html",
        recommendation=recommendation,
        source=", ".join(
            Path(name).name for name in recommendation.study.cohort.frame["source"].unique()
        ),
        about_model=about_model,
        error_figure=figure_uri(error_figure(recommendation)),
        means_figure=figure_uri(means_figure(recommendation)),
        hidden_panels=max(0, len(_panels(recommendation)) - MAX_PANELS),
        has_battery=any(test.task for test in recommendation.study.tests),
    )


def error_figure(recommendation: Recommendation) -> Figure:
    """The paper's Fig. 2, with the nested error beside its selection score."""
    found = recommendation.analysis
    steps = np.arange(1, len(found.order) + 1)
    figure = new_figure(4.2)
    axes = figure.subplots()
    low, high = np.transpose(found.error_intervals)
    axes.fill_between(steps, low, high, color=BLUE, alpha=0.13, linewidth=0)
    axes.plot(steps, found.error, "o-", color=BLUE, label="Nested error, 95% interval")
    axes.plot(steps, found.selection_error, "s--", color=INK, mfc="white", label="Selection score")
    axes.axhline(found.majority_error, color=GREY, label="Naming the largest group")
    axes.axvline(found.recommended_length, color=GREY, linestyle=":", label="Recommended length")
    if len(steps) <= _MAX_NAMED_STEPS:
        tests = [recommendation.study.tests[column] for column in found.order]
        names = [_short_label(f"{t.task.title}, {t.side}" if t.task else t.name) for t in tests]
        axes.set_xticks(steps, names, rotation=40, ha="right", rotation_mode="anchor")
    wrong = "Balanced error" if recommendation.options.balanced else "Patients misclassified"
    axes.set(xlabel="Tests, each added to those before it", ylabel=wrong)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def means_figure(recommendation: Recommendation) -> Figure:
    """The paper's Fig. 1: a panel for each task, with both hemifields, or for each other test."""
    panels = list(_panels(recommendation).items())[:MAX_PANELS]
    figure, grid = panel_grid(len(panels), max_columns=3, row_height_in=2.7, margin_in=0.4)
    for axes, (title, columns) in zip(grid, panels, strict=True):
        _draw_panel(axes, recommendation.study, title, columns)
    add_shared_legend(figure, loc="outside upper center", ncols=3)
    return figure


def _panels(recommendation: Recommendation) -> dict[str, list[int]]:
    """Each panel's columns by its title, in the order of the tests."""
    titles = [test.task.title if test.task else test.name for test in recommendation.study.tests]
    return {
        title: [column for column, own in enumerate(titles) if own == title]
        for title in (titles[column] for column in recommendation.analysis.order)
    }


def _draw_panel(axes: Axes, study: OrderTable, title: str, columns: list[int]) -> None:
    names, labels = list(study.groups), np.array(study.labels)
    for place, column in enumerate(columns):
        test = study.tests[column]
        samples = [study.values[labels == label, column] for label in range(len(names))]
        axes.errorbar(
            np.arange(len(names)) + 0.25 * (place - (len(columns) - 1) / 2),
            *_means_and_sds(test, samples),
            fmt="o",
            color=INK,
            mfc="white" if test.side in _OPEN_MARKERS else INK,
            capsize=2,
            label=_SIDE_LABELS.get(test.side),
        )
    if test.task:
        controls = study.control_values[:, columns].ravel()
        if not np.isnan(controls).all():
            found = _means_and_sds(test, [controls])
            axes.errorbar(
                len(names), *found, fmt="s", color=BLUE, capsize=2, label="Controls, both fields"
            )
            names.append("control")
        axes.set_ylabel(f"Threshold ({UNIT_NAMES[test.task.unit]})")
    axes.set_title(_short_label(title), fontsize=11)
    ticks = [_short_label(name) for name in names]
    axes.set_xticks(range(len(names)), ticks, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.spines[["top", "right"]].set_visible(False)


def _means_and_sds(test: StudyTest, samples: list[Array]) -> tuple[list[float], list[float]]:
    """In the test's own unit, as the paper draws them."""
    samples = [sample[~np.isnan(sample)] for sample in samples]
    if test.scale:
        samples = [10**sample + test.scale.offset for sample in samples]
    sds = [float(sample.std(ddof=1)) if len(sample) > 1 else 0 for sample in samples]
    return [float(sample.mean()) for sample in samples], sds


def _short_label(name: str) -> str:
    return plain_label(name if len(name) <= 26 else f"{name[:25]}…")
