"""The printable response cards, and the picture of all the tasks."""

import io
import textwrap
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from numpy.typing import NDArray

from bedside_app.display.keys import describe_key
from bedside_app.domain import movies
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, TaskSettings
from stimuli import Picture, picture

PAPER_INCHES = {"a4": (8.27, 11.69), "letter": (8.5, 11.0)}
# Labels come from the user's config, where a dollar sign is not mathematics.
PLAIN_TEXT: dict[Any, Any] = {"text.parse_math": False, "pdf.fonttype": 42}
NIGHT, SIGNAL, NOISE, INK, FAINT = "#1a1a1a", "#8fd3ff", "#8a8a8a", "#f0f0f0", "#555555"
AGAINST = "#ffc078"
KEYCAP = {"boxstyle": "round", "facecolor": "none", "edgecolor": FAINT}
ARROWS = 190
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def response_cards(settings: Settings, paper: str = "a4") -> bytes:
    """A PDF with a page for each task. The pictures are stacked on the midline, for neglect."""
    if paper.lower() not in PAPER_INCHES:
        raise BedsideError(f"The paper must be {' or '.join(PAPER_INCHES)}, not {paper!r}.")
    content = io.BytesIO()
    with rc_context(PLAIN_TEXT), PdfPages(content, metadata={"Title": "Response cards"}) as pdf:
        for name, task in settings.tasks.items():
            pdf.savefig(_card(name, task, PAPER_INCHES[paper.lower()]))
    return content.getvalue()


def _card(name: str, task: TaskSettings, size_inches: tuple[float, float]) -> Figure:
    figure = Figure(figsize=size_inches)
    figure.text(0.5, 0.955, task.title, ha="center", size=12, color=FAINT)
    question = textwrap.fill(task.instruction, 52)
    figure.text(0.5, 0.94, question, ha="center", va="top", size=17)
    height = 0.82 / len(task.choices)
    for row, (answer, choice) in enumerate(task.choices.items()):
        bottom = 0.86 - (row + 1) * height
        axes = figure.add_axes((0.1, bottom + 0.052, 0.8, height - 0.062))
        _draw_picture(axes, picture(name, answer), ink="black", paper="white")
        figure.text(0.5, bottom + 0.02, choice.label, ha="center", size=22, weight="bold")
        figure.text(0.86, bottom + 0.065, "Examiner presses", ha="center", size=10, color=FAINT)
        key = describe_key(choice.key)
        figure.text(0.86, bottom + 0.026, key, ha="center", size=20, color=FAINT, bbox=KEYCAP)
        figure.add_artist(_rule(bottom + height))
    return figure


def _rule(y: float) -> Line2D:
    return Line2D([0.07, 0.93], [y, y], color="#cccccc", linewidth=0.8)


def _draw_picture(axes: Axes, drawing: Picture, *, ink: str, paper: str) -> None:
    for polygons, colour in ((drawing.shapes, ink), (drawing.holes, paper)):
        for corners in polygons:
            axes.fill(corners.real, corners.imag, color=colour, linewidth=0)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), aspect="equal")
    axes.set_axis_off()


def task_overview(settings: Settings) -> bytes:
    """A PNG of real steps of each task's dots, above the pictures of its choices."""
    content = io.BytesIO()
    with rc_context(PLAIN_TEXT):
        figure = Figure(figsize=(2.2 * len(settings.tasks), 3.5), facecolor=NIGHT)
        panels = figure.subfigures(1, len(settings.tasks), squeeze=False, facecolor=NIGHT)[0]
        for panel, (name, task) in zip(panels, settings.tasks.items(), strict=True):
            panel.text(0.5, 0.92, task.title, ha="center", size=13, color=INK)
            _draw_step(panel.add_axes((0.03, 0.22, 0.94, 0.68)), name, settings)
            width = min(0.42, 0.92 / len(task.choices))
            for column, (answer, choice) in enumerate(task.choices.items()):
                x = 0.5 + (column - (len(task.choices) - 1) / 2) * width
                colour = NOISE if column else INK
                axes = panel.add_axes((x - 0.1, 0.09, 0.2, 0.12))
                _draw_picture(axes, picture(name, answer), ink=colour, paper=NIGHT)
                panel.text(x, 0.04, choice.label, ha="center", size=9, color=colour)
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
        shown = _evenly_spread(places, round(ARROWS * scale**2), radius_deg)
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
            color=np.where(rising | (not opposed), SIGNAL, AGAINST),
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
    """The index of the place nearest to each seed of a sunflower: a clump would hide the shape."""
    turns = np.arange(count)
    seeds = radius_deg * np.sqrt((turns + 0.5) / count) * np.exp(1j * GOLDEN_ANGLE * turns)
    nearest: NDArray[np.intp] = np.abs(places @ [1, 1j] - seeds[:, None]).argmin(axis=1)
    return nearest
