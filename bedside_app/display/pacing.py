"""Shows each step of a movie at its time by the clock, whatever the refresh rate."""

import gc
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from stimuli import Movie

PROBE_FLIPS = 12


class Clocked(Protocol):
    def now(self) -> float: ...

    def sleep(self, duration_s: float) -> None: ...

    def flip(self) -> None:
        """Show what was drawn. With vsync, returns at the next refresh."""


@dataclass(frozen=True)
class Refresh:
    """With no vsync, `period_s` is only the time that a flip takes."""

    period_s: float
    vsync: bool

    @property
    def rate_hz(self) -> float | None:
        return 1 / self.period_s if self.vsync else None

    @property
    def lead_s(self) -> float:
        """How early to ask for a flip, so that it lands as near as it can to its time."""
        return self.period_s / 2 if self.vsync else self.period_s


def measure_refresh(screen: Clocked) -> Refresh:
    """Times a run of flips, and then another with a short wait before each flip.

    A slow driver can look like vsync, but only with vsync does the wait cost no extra time.
    """

    def period_s(wait_s: float) -> float:
        times = []
        for _ in range(PROBE_FLIPS + 1):
            screen.sleep(wait_s)
            screen.flip()
            times.append(screen.now())
        return float(median(np.diff(times)))

    plain_s = period_s(0)
    return Refresh(plain_s, vsync=period_s(plain_s / 2) < 1.2 * plain_s)


def timeline(movie: Movie) -> list[tuple[float, NDArray[np.float64] | None]]:
    """When each step is due, with its dots. None is a blank, and one ends the movie.

    The gap between two intervals is several blanks, because the keys are read once a step.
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


def play[Frame](
    screen: Clocked,
    steps: Sequence[tuple[float, Frame]],
    draw: Callable[[Frame], None],
    refresh: Refresh,
) -> Iterator[float]:
    """Show each step in turn, and yield the seconds by which it missed its time.

    Each time counts from the first step, so one late step does not delay the rest.
    """
    start_s = None
    for due_s, frame in steps:
        draw(frame)
        if start_s is not None:
            screen.sleep(start_s + due_s - refresh.lead_s - screen.now())
        screen.flip()
        shown_s = screen.now()
        if start_s is None:
            start_s = shown_s - due_s
        yield abs(shown_s - start_s - due_s)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """A full collection takes longer than a step, with PsychoPy and SciPy loaded."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
