"""Moves dots along a flow so that every frame, taken alone, is a uniform scatter.

A flow loses dots in some places (the leading edge, a boundary, the middle of a contraction)
and leaves gaps in others. The gaps lie exactly where the same flow, run backwards, would
lose dots. So a lost dot re-enters at such a place, and the density never changes.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from stimuli.shapes import UP, Points, as_xy
from stimuli.task import Request

# A flow takes points and a step in degrees, negative for backwards. It returns where each point
# goes, and its chance of staying in the flow. `animate` deals with the aperture's edge.
Flow = Callable[[Points, float], tuple[Points, NDArray[np.float64] | NDArray[np.bool_] | float]]

# Random points that are run backwards to find a flow's gaps. This many measure the share of dots
# that it loses to about 0.3%.
PROBES = 4000


def scatter(count: int, radius_deg: float, rng: np.random.Generator) -> Points:
    """Independent points, uniform over a disc."""
    points = np.empty(0, dtype=np.complex128)
    while len(points) < count:
        square = rng.uniform(-radius_deg, radius_deg, (count * 4 // 3 + 16, 2))
        drawn = square.view(np.complex128).ravel()
        points = np.concatenate([points, drawn[np.abs(drawn) < radius_deg]])
    return points[:count]


def drift(heading: complex) -> Flow:
    return lambda points, step_deg: (points + heading * step_deg, 1.0)


def opposed(in_region: Callable[[Points], NDArray[np.bool_]], sign: int) -> Flow:
    """Up inside a region and down outside it, or the reverse. No dot crosses the boundary."""

    def flow(points: Points, step_deg: float) -> tuple[Points, NDArray[np.bool_]]:
        inside = in_region(points)
        moved = points + np.where(inside, UP, -UP) * (sign * step_deg)
        return moved, in_region(moved) == inside

    return flow


def animate(
    flow: Flow, request: Request, *, percent: float = 100, speed_ratio: float = 1
) -> NDArray[np.float64]:
    """Returns one interval, as an array of steps x dots x 2.

    At each step a fresh `percent` of the dots follow the flow. The rest jump to random places.
    """
    settings, rng = request.settings, request.rng
    steps, count, radius_deg = settings.step_count, settings.dot_count, settings.radius_deg
    step_deg = settings.step_deg * speed_ratio

    def advance(points: Points, by_deg: float) -> tuple[Points, NDArray[np.bool_]]:
        """Where the points go, and which of them are lost."""
        moved, chance = flow(points, by_deg)
        return moved, (np.abs(moved) >= radius_deg) | (rng.random(len(points)) >= chance)

    def find_gaps() -> Points:
        probes = scatter(PROBES, radius_deg, rng)
        return probes[advance(probes, -step_deg)[1]]

    def entry_points(found: Points) -> Iterator[complex]:
        """An endless supply of places where a lost dot may re-enter."""
        while True:
            yield from found.tolist()
            found = find_gaps()

    gaps = find_gaps()
    entries = entry_points(gaps)
    # A lost dot shows no motion, so slightly more dots are moved than the level asks for.
    share = min(1, percent / 100 * PROBES / max(1, PROBES - len(gaps)))
    frames = scatter(steps * count, radius_deg, rng).reshape(steps, count)
    for step in range(1, steps):
        # Rounded up or down at random, so that a share of a few dots is right on average.
        signal = rng.permutation(count)[: int(share * count + rng.random())]
        moved, lost = advance(frames[step - 1, signal], step_deg)
        moved[lost] = list(islice(entries, int(lost.sum())))
        frames[step, signal] = moved
    return as_xy(frames)
