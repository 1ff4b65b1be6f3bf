"""Numbers the screens, by one rule for the desk and for the patient's window.

Qt and pyglet each list the screens in an order of their own. Both know which is the main one,
and where each lies.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Monitor(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def in_numbered_order[Listed](
    screens: Sequence[Listed], main: object, corner: Callable[[Listed], tuple[int, int]]
) -> list[Listed]:
    """The main screen is number 0, and the rest follow from left to right."""
    return sorted(screens, key=lambda screen: (screen is not main, corner(screen)))


def second_screen(monitors: Sequence[Monitor], patient_screen: int) -> int | None:
    """The first screen that does not overlap the patient's, as a mirrored one does."""
    x, y, width, height = monitors[patient_screen]
    for number, (left, top, across, down) in enumerate(monitors):
        if not (x - across < left < x + width and y - down < top < y + height):
            return number
    return None
