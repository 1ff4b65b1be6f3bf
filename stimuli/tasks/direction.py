"""All dots move up, leaning left or right of a vertical line. The level is the angle."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stimuli.dots import animate, drift
from stimuli.figures import still_figure
from stimuli.settings import StimulusSettings
from stimuli.shapes import UP, Picture, Points, arrow, bar
from stimuli.task import Movie, Request, Task

ANTICLOCKWISE = {"left": 1, "right": -1}  # the sign of each answer's angle from vertical


def _heading(answer: str, angle_deg: float) -> complex:
    return UP * cmath.rect(1, ANTICLOCKWISE[answer] * math.radians(angle_deg))


def _reference_line(request: Request) -> NDArray[np.float64]:
    bottom = request.settings.radius_deg + request.own["line_gap_deg"]
    return np.array([[0, bottom], [0, bottom + request.own["line_length_deg"]]], dtype=float)


def _movie(level: float, request: Request) -> Movie:
    dots = animate(drift(_heading(request.answer, level)), request)
    return Movie(
        intervals=(dots,), step_s=request.settings.step_s, lines=(_reference_line(request),)
    )


def _leaning_arrow(answer: str) -> Points:
    tip = 0.98 * _heading(answer, 40)
    return arrow(-tip, tip, head=0.38, width=0.28)


def _control(centre: complex, request: Request) -> Movie:
    figure = still_figure((_leaning_arrow(request.answer),), centre, request)
    return replace(figure, lines=(_reference_line(request),))


def _check(settings: StimulusSettings, own: Mapping[str, float]) -> None:
    if own["line_gap_deg"] + own["line_length_deg"] > settings.aperture_deg:
        raise ValueError("line_gap_deg plus line_length_deg cannot exceed aperture_deg")


TASK = Task(
    pictures={
        answer: Picture((0.85 * _leaning_arrow(answer) - 0.14j, bar(0.06, 0.36) + 0.8j))
        for answer in ANTICLOCKWISE
    },
    levels=(0, 90),
    movie=_movie,
    parameters=("line_gap_deg", "line_length_deg"),
    check=_check,
    control=_control,
)
