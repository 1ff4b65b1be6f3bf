"""Still figures for control trials, each in one part of the aperture."""

import numpy as np
from numpy.typing import NDArray

from stimuli.settings import StimulusSettings
from stimuli.shapes import DOWN, LEFT, RIGHT, UP, Points, as_xy, covers
from stimuli.task import Movie, Request

# The base of the R2 quasi-random sequence, which fills a square evenly without forming rows.
PLASTIC_NUMBER = 1.324717957244746
MAX_CANDIDATES_PER_DOT = 1000


def part_radius_deg(settings: StimulusSettings) -> float:
    """A part is the largest disc between the aperture's centre and its edge."""
    return settings.radius_deg / 2


def part_centre(part: str, field: str, settings: StimulusSettings) -> complex:
    outward = {"left": LEFT, "right": RIGHT, "centre": 0j}
    if field not in outward:
        raise ValueError(f"field must be one of {', '.join(outward)}, not {field!r}")
    headings = {"upper": UP, "lower": DOWN, "outer": outward[field]}
    if part not in headings:
        raise ValueError(f"part must be one of {', '.join(headings)}, not {part!r}")
    return headings[part] * part_radius_deg(settings)


def fill(shapes: tuple[Points, ...], count: int, rng: np.random.Generator) -> Points:
    """`count` points spread evenly over polygons that lie in the unit circle."""
    start = rng.random(2)
    points = np.empty(0, dtype=np.complex128)
    for first in range(0, count * MAX_CANDIDATES_PER_DOT, count):
        indices = np.arange(first, first + count)[:, None]
        square = (start + indices / PLASTIC_NUMBER ** np.array([1, 2])) % 1
        candidates = (2 * square - 1).view(np.complex128).ravel()
        points = np.concatenate([points, candidates[covers(shapes, candidates)]])
        if len(points) >= count:
            return points[:count]
    raise ValueError("the picture is too thin to be filled with dots")


def hold(points: Points, settings: StimulusSettings) -> NDArray[np.float64]:
    """An interval in which the dots stand still."""
    return np.tile(as_xy(points), (settings.step_count, 1, 1))


def still_figure(shapes: tuple[Points, ...], centre: complex, request: Request) -> Movie:
    settings = request.settings
    points = centre + part_radius_deg(settings) * fill(shapes, settings.dot_count, request.rng)
    return Movie(intervals=(hold(points, settings),), step_s=settings.step_s)
