"""Puts a movie on the screen: degrees become pixels, and steps are paced by the clock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bedside_app.display.pacing import play, timeline
from bedside_app.display.page import Dots, Page
from bedside_app.display.window import Window
from bedside_app.domain.calibration import Calibration, centre_deg
from bedside_app.domain.names import Place
from bedside_app.domain.settings import Settings
from stimuli import Movie


@dataclass(frozen=True)
class Projection:
    """`to_px` takes degrees from the aperture's centre to pixels from the screen's."""

    to_px: Callable[[NDArray[np.float64]], NDArray[np.float64]]
    dot_px: float

    @classmethod
    def true(cls, calibration: Calibration, place: Place, settings: Settings) -> Self:
        """The size and place of a trial's dots. A lesson's example is scaled to fit instead."""
        centre = centre_deg(place, settings)
        return cls(
            lambda xy_deg: calibration.project(xy_deg, centre),
            settings.stimulus.dot_deg * calibration.px_per_deg,
        )

    def add_lines(self, page: Page, movie: Movie) -> None:
        for line in movie.lines:
            page.line(self.to_px(line), self.dot_px)


def show_movie(window: Window, page: Page, movie: Movie, projection: Projection) -> Iterator[float]:
    """Play a movie over a page, yielding after each step the seconds by which it was off time."""
    steps = [
        (due_s, None if xy_deg is None else Dots(projection.to_px(xy_deg), projection.dot_px))
        for due_s, xy_deg in timeline(movie)
    ]
    return play(window, steps, lambda dots: window.draw(page, dots), window.refresh)
