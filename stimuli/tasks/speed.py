"""Two intervals of wandering dots, one of them faster. The level is the ratio of speeds."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from stimuli.dots import animate, scatter
from stimuli.figures import fill, hold, part_radius_deg
from stimuli.settings import StimulusSettings
from stimuli.shapes import Picture, Points, bar, disc
from stimuli.task import Movie, Request, Task

MAX_GAP_S = 10
DIAMOND = bar(0.55, 0.55) * np.sqrt(1j)
DIE = (bar(1.4, 1.4),)  # The answers are faces of a die, with one pip or two.


def _in_order(target: NDArray[np.float64], other: NDArray[np.float64], request: Request) -> Movie:
    """The two intervals, with `target` in the place that the answer names."""
    return Movie(
        intervals=(target, other) if request.answer == "first" else (other, target),
        step_s=request.settings.step_s,
        gap_s=request.own["gap_s"],
    )


def _movie(level: float, request: Request) -> Movie:
    def wander(points: Points, step_deg: float) -> tuple[Points, float]:
        return points + step_deg * np.exp(2j * np.pi * request.rng.random(len(points))), 1.0

    return _in_order(animate(wander, request, speed_ratio=level), animate(wander, request), request)


def _control(centre: complex, request: Request) -> Movie:
    """The intervals differ only inside the part: an empty one would give the answer away."""
    settings, rng = request.settings, request.rng
    radius_deg = part_radius_deg(settings)
    count = settings.dot_count // 4  # the part's share of the aperture
    # Ten times the dots needed, so that enough of them lie outside the part.
    around = scatter(10 * settings.dot_count, settings.radius_deg, rng)
    around = around[np.abs(around - centre) > radius_deg][: settings.dot_count - count]
    figure = np.concatenate([around, centre + radius_deg * fill((DIAMOND,), count, rng)])
    plain = np.concatenate([around, centre + radius_deg * fill((disc(1),), count, rng)])
    return _in_order(hold(figure, settings), hold(plain, settings), request)


def _check(_: StimulusSettings, own: Mapping[str, float]) -> None:
    if own["gap_s"] > MAX_GAP_S:
        raise ValueError(f"gap_s cannot exceed {MAX_GAP_S}")


TASK = Task(
    pictures={
        "first": Picture(DIE, holes=(disc(0.22),)),
        "second": Picture(DIE, holes=(disc(0.22) + 0.32j, disc(0.22) - 0.32j)),
    },
    levels=(1, 5),
    movie=_movie,
    parameters=("gap_s",),
    check=_check,
    control=_control,
)
