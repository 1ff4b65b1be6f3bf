"""Signal dots move away from the centre or toward it, at one speed at every distance."""

import numpy as np
from numpy.typing import NDArray

from stimuli.dots import animate
from stimuli.shapes import DOWN, LEFT, RIGHT, UP, Picture, Points, arrow
from stimuli.task import PERCENT, Movie, Request, Task

OUTWARD = {"expanding": 1, "contracting": -1}


def _movie(level: float, request: Request) -> Movie:
    def flow(points: Points, step_deg: float) -> tuple[Points, NDArray[np.float64]]:
        # A ring of dots that shrinks has to shed them in proportion, or the centre would fill.
        growth = 1 + OUTWARD[request.answer] * step_deg / np.abs(points)
        return points * growth, growth

    return Movie(intervals=(animate(flow, request, percent=level),), step_s=request.settings.step_s)


def _four_ways(one: Points) -> Picture:
    return Picture(tuple(one * heading for heading in (UP, DOWN, LEFT, RIGHT)))


TASK = Task(
    # Out of the corner of the eye, one is a hollow diamond and the other a solid centre.
    pictures={
        "expanding": _four_ways(arrow(0.38, 1, head=0.6, width=0.6)),
        "contracting": _four_ways(arrow(0.98, 0.1, head=0.5, width=0.34)),
    },
    levels=PERCENT,
    movie=_movie,
)
