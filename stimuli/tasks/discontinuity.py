"""Signal dots move up or down as one field, or oppositely on the two sides of a line."""

import cmath
import math
from collections.abc import Mapping

from stimuli.dots import Flow, animate, drift, opposed
from stimuli.settings import StimulusSettings
from stimuli.shapes import UP, Picture, arrow, disc
from stimuli.task import PERCENT, Movie, Request, Task

ORIENTATIONS_DEG = (0, 45, 90, 135)


def _split(request: Request) -> Flow:
    to_horizontal = cmath.rect(1, -math.radians(request.rng.choice(ORIENTATIONS_DEG)))
    offset_deg = request.own["max_offset_deg"] * request.rng.uniform(-1, 1)
    return opposed(lambda points: (points * to_horizontal).imag > offset_deg, request.coin())


def _movie(level: float, request: Request) -> Movie:
    flow = _split(request) if request.answer == "split" else drift(UP * request.coin())
    return Movie(intervals=(animate(flow, request, percent=level),), step_s=request.settings.step_s)


def _check(settings: StimulusSettings, own: Mapping[str, float]) -> None:
    if own["max_offset_deg"] > settings.radius_deg / 2:
        raise ValueError("max_offset_deg cannot exceed a quarter of aperture_deg")


_HALF = disc(0.72, start_deg=90, end_deg=270) - 0.26
_RISING = arrow(-0.54 - 0.4j, -0.54 + 0.4j, head=0.4, width=0.24)
_EITHER_WAY = arrow(-0.02j, 0.52j, head=0.58, width=0.38)

TASK = Task(
    pictures={
        "split": Picture((_HALF, -_HALF), holes=(_RISING, -_RISING)),
        "uniform": Picture((disc(0.72),), holes=(_EITHER_WAY, -_EITHER_WAY)),
    },
    levels=PERCENT,
    movie=_movie,
    parameters=("max_offset_deg",),
    check=_check,
)
