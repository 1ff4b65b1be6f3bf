"""Plays a movie: degrees become pixels, and each step is shown on time at any refresh rate."""

import gc
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bedside_app.display.page import Dots, Page
from bedside_app.display.window import Window
from bedside_app.domain.calibration import Calibration, centre_deg
from bedside_app.domain.names import Place
from bedside_app.domain.settings import Settings
from stimuli import Movie

# Lateness is counted in slips, each a third of `max_late_s`. With the shipped 35 ms, a frame
# dropped at 60 Hz is one slip, and rounding a step to the nearest refresh is none.
SLIPS_IN_LIMIT = 3
# Every laptop drops a frame now and then, and repeating those trials would cost the patient time.
SLIPS_ALLOWED = 1


@dataclass(frozen=True)
class Projection:
    """`to_px` takes degrees from the aperture's centre to pixels from the screen's centre."""

    to_px: Callable[[NDArray[np.float64]], NDArray[np.float64]]
    dot_px: float

    @classmethod
    def for_trial(cls, calibration: Calibration, place: Place, settings: Settings) -> Self:
        centre = centre_deg(place, settings)
        return cls(
            lambda xy_deg: calibration.project(xy_deg, centre),
            settings.stimulus.dot_deg * calibration.px_per_deg,
        )

    def add_reference_lines(self, page: Page, movie: Movie) -> None:
        for line in movie.lines:
            page.line(self.to_px(line), self.dot_px)


def timeline(movie: Movie) -> list[tuple[float, NDArray[np.float64] | None]]:
    """When each step is due, with its dots. A blank step has None, and the last step is blank.

    The gap between two intervals is several blank steps, because the keys are read once a step.
    """
    steps: list[tuple[float, NDArray[np.float64] | None]] = []
    start_s = 0.0
    for index, interval in enumerate(movie.intervals):
        if index:
            blanks = math.floor(movie.gap_s / movie.step_s + 0.5) or 1
            steps += [(start_s + blank * movie.step_s, None) for blank in range(blanks)]
            start_s += movie.gap_s
        steps += [(start_s + step * movie.step_s, dots) for step, dots in enumerate(interval)]
        start_s += len(interval) * movie.step_s
    return [*steps, (start_s, None)]


def play(window: Window, page: Page, movie: Movie, projection: Projection) -> Iterator[float]:
    """Shows each step over the page, and yields the seconds by which it missed its time.

    Times count from the first step, so one late step does not delay the rest.
    """
    steps = [
        (due_s, None if xy_deg is None else Dots(projection.to_px(xy_deg), projection.dot_px))
        for due_s, xy_deg in timeline(movie)
    ]
    lead_s, start_s = window.refresh.lead_s, None
    for due_s, dots in steps:
        window.draw(page, dots)
        if start_s is not None:
            window.sleep(start_s + due_s - lead_s - window.now())
        window.flip()
        shown_s = window.now()
        if start_s is None:
            start_s = shown_s
        yield abs(shown_s - start_s - due_s)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """A full collection takes longer than a step, with PsychoPy and SciPy loaded."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def slips(late_s: float, settings: Settings) -> int:
    return int(SLIPS_IN_LIMIT * late_s / settings.display.max_late_s)


def is_uneven(lateness_s: Sequence[float], settings: Settings) -> bool:
    """Whether steps this late spoil a trial. At 60 Hz, that takes two dropped frames."""
    return sum(slips(late_s, settings) for late_s in lateness_s) > SLIPS_ALLOWED
