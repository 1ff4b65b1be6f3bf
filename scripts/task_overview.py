"""The manual's picture of all the tasks."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import NDArray

from bedside_app.domain import movies
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import Settings, with_config_words
from stimuli import Picture, picture

BACKGROUND, INK = "#1a1a1a", "#f0f0f0"
SIGNAL, OPPOSITE_SIGNAL, NOISE = "#8fd3ff", "#ffc078", "#8a8a8a"
DOTS_DRAWN = 190
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def _draw_picture(axes: Axes, drawing: Picture, ink: str) -> None:
    for polygons, colour in ((drawing.shapes, ink), (drawing.holes, BACKGROUND)):
        for corners in polygons:
            axes.fill(corners.real, corners.imag, color=colour, linewidth=0)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), aspect="equal")
    axes.set_axis_off()


def task_overview(settings: Settings) -> bytes:
    """A PNG of real steps of each task's dots, above the pictures of its choices."""
    content, english = io.BytesIO(), with_config_words(load_language(), settings)
    figure = Figure(figsize=(2.2 * len(settings.tasks), 3.5), facecolor=BACKGROUND)
    panels = figure.subfigures(1, len(settings.tasks), squeeze=False, facecolor=BACKGROUND)[0]
    for panel, (name, task) in zip(panels, settings.tasks.items(), strict=True):
        panel.text(0.5, 0.92, task.title, ha="center", size=13, color=INK)
        _draw_step(panel.add_axes((0.03, 0.22, 0.94, 0.68)), name, settings)
        width = min(0.42, 0.92 / len(task.choices))
        for column, (answer, label) in enumerate(english.tasks[name].labels.items()):
            x = 0.5 + (column - (len(task.choices) - 1) / 2) * width
            colour = NOISE if column else INK
            axes = panel.add_axes((x - 0.1, 0.09, 0.2, 0.12))
            _draw_picture(axes, picture(name, answer), colour)
            panel.text(x, 0.04, label, ha="center", size=9, color=colour)
    figure.savefig(content, format="png", dpi=130)
    return content.getvalue()


def _draw_step(axes: Axes, name: str, settings: Settings) -> None:
    """Arrows for the dots that follow the flow of the first choice, points for the noise."""
    task, stimulus = settings.tasks[name], settings.stimulus
    level = task.scale.to_level(task.scale.top - 0.1)
    answer = next(iter(task.choices))
    movie = movies.moving(settings, name, level, answer, seed=3)
    radius_deg, count = stimulus.radius_deg, len(movie.intervals)
    for index, dots in enumerate(movie.intervals):
        # Several intervals are drawn smaller, in order along a diagonal.
        scale = 1 if count == 1 else 1.16 / count
        centre = np.linspace(-1, 1, count)[index] * (1 - scale) * radius_deg * np.array([1, -1.15])
        places, steps = dots[:-1].reshape(-1, 2), np.diff(dots, axis=0).reshape(-1, 2)
        shown = _evenly_spread(places, round(DOTS_DRAWN * scale**2), radius_deg)
        start, step = centre + scale * places[shown], steps[shown]
        length = np.hypot(*step.T)
        signal = np.isclose(length, np.median(length))
        rising = step[signal, 1] > -1e-9
        opposed = np.allclose(step[signal, 0], 0)
        x, y = centre.tolist()
        axes.add_patch(Circle((x, y), scale * radius_deg + 0.3, fill=False, color="#3a3a3a"))
        axes.plot(*start[~signal].T, ".", color=NOISE, markersize=2.5)
        axes.quiver(
            *start[signal].T,
            *step[signal].T,
            color=np.where(rising | (not opposed), SIGNAL, OPPOSITE_SIGNAL),
            angles="xy",
            scale_units="xy",
            scale=stimulus.step_deg / 0.5,
            pivot="middle",
            width=0.007,
            headwidth=4,
        )
    for line in movie.lines:
        axes.plot(*line.T, color=INK, linewidth=1.5)
    axes.set(xlim=(-1.12 * radius_deg, 1.12 * radius_deg), aspect="equal")
    axes.set(ylim=(-1.15 * radius_deg, 1.35 * radius_deg))
    axes.set_axis_off()


def _evenly_spread(places: NDArray[np.float64], count: int, radius_deg: float) -> NDArray[np.intp]:
    """Indices of the places nearest to a sunflower spiral. A random clump would hide the shape."""
    turns = np.arange(count)
    seeds = radius_deg * np.sqrt((turns + 0.5) / count) * np.exp(1j * GOLDEN_ANGLE * turns)
    nearest: NDArray[np.intp] = np.abs(places @ [1, 1j] - seeds[:, None]).argmin(axis=1)
    return nearest
