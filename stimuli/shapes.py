"""Polygons for the wordless pictures and the control figures.

Throughout this package a point is a complex number, x + iy, with x right and y up.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

RIGHT, UP, LEFT, DOWN = 1 + 0j, 1j, -1 + 0j, -1j


@dataclass(frozen=True, eq=False)
class Picture:
    """Filled polygons inside the unit circle, with `holes` cut out of them."""

    shapes: tuple[Points, ...]
    holes: tuple[Points, ...] = ()


def as_xy(points: Points) -> NDArray[np.float64]:
    return np.stack([points.real, points.imag], axis=-1)


def bar(width: float, height: float) -> Points:
    corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    return np.asarray((corners.real * width + 1j * corners.imag * height) / 2, dtype=complex)


def disc(radius: float, *, start_deg: float = 0, end_deg: float = 360) -> Points:
    """A disc, or the part of it that the chord between two angles cuts off."""
    angles = np.radians(np.linspace(start_deg, end_deg, 49))
    return np.asarray(radius * np.exp(1j * angles), dtype=complex)


def arrow(tail: complex, tip: complex, *, head: float = 0.5, width: float = 0.55) -> Points:
    """`head` is the head's length and `width` its half-width, as shares of the arrow's length."""
    neck = 1 - head
    side = np.array([0.24j * width, neck + 0.24j * width, neck + 1j * width])
    outline: Points = tail + (tip - tail) * np.concatenate([side, [1], side[::-1].conj()])
    return outline


def covers(shapes: tuple[Points, ...], points: Points) -> NDArray[np.bool_]:
    """Whether each point lies in any of the polygons, by counting the edges to its right."""
    x, y = points.real.copy(), points.imag.copy()
    inside = np.zeros(len(points), dtype=bool)
    for corners in shapes:
        start = corners[:, None]
        end = np.roll(start, 1, axis=0)
        edge = end - start
        spans_y = np.not_equal(start.imag > y, end.imag > y)
        cross_product = edge.real * (y - start.imag) - edge.imag * (x - start.real)
        to_the_right = (cross_product > 0) == (edge.imag > 0)
        inside |= np.logical_xor.reduce(spans_y & to_the_right, axis=0)
    return inside
