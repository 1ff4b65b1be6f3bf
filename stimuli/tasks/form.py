"""Signal dots move one way inside a plus or a minus of the same area, and the other way outside."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from stimuli.dots import animate, opposed
from stimuli.settings import StimulusSettings
from stimuli.shapes import Picture, Points, bar
from stimuli.task import PERCENT, Movie, Request, Task


def _bars(answer: str, own: Mapping[str, float]) -> list[tuple[float, float]]:
    """The width and height of each bar of the shape."""
    length, width = own["length_deg"], own["plus_width_deg"]
    if answer == "plus":
        return [(length, width), (width, length)]
    return [(length, 2 * width - width**2 / length)]


def _movie(level: float, request: Request) -> Movie:
    bars = _bars(request.answer, request.own)

    def in_shape(points: Points) -> NDArray[np.bool_]:
        x, y = np.abs(points.real), np.abs(points.imag)
        inside: NDArray[np.bool_] = np.logical_or.reduce(
            [(x < width / 2) & (y < height / 2) for width, height in bars]
        )
        return inside

    dots = animate(opposed(in_shape, request.coin()), request, percent=level)
    return Movie(intervals=(dots,), step_s=request.settings.step_s)


def _check(settings: StimulusSettings, own: Mapping[str, float]) -> None:
    if not 2 * settings.step_deg <= own["plus_width_deg"] <= own["length_deg"] / 2:
        raise ValueError("plus_width_deg must be from two steps of the dots to half of length_deg")
    if math.hypot(*_bars("minus", own)[0]) > settings.aperture_deg:
        raise ValueError("length_deg is too long for the shape to fit in aperture_deg")


TASK = Task(
    pictures={
        "plus": Picture((bar(1.8, 0.4), bar(0.4, 1.8))),
        "minus": Picture((bar(1.8, 0.55),)),
    },
    levels=PERCENT,
    movie=_movie,
    parameters=("length_deg", "plus_width_deg"),
    check=_check,
)
