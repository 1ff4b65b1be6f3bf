"""Whether a movie's steps were even enough to score, and whether a screen can keep them so."""

from collections.abc import Sequence
from itertools import islice

from bedside_app.display.pacing import Refresh, no_garbage_collection
from bedside_app.display.page import Page
from bedside_app.display.showing import Projection, show_movie
from bedside_app.display.window import Window
from bedside_app.domain import movies
from bedside_app.domain.settings import Settings

# A step's lateness is counted in whole thirds of `max_late_s`, here called slips. With the shipped
# 35 ms, a frame dropped at 60 Hz is one slip, and rounding a step to the nearest refresh is none.
SLIPS_IN_LIMIT = 3
# Every laptop drops a frame now and then, and repeating those trials would cost the patient time.
SLIPS_ALLOWED = 1
SAMPLES, SAMPLE_STEPS, SAMPLE_DOT_PX = 4, 21, 8
FREE_THE_COMPUTER = "Close other programs, plug the computer in and turn power saving off."


def _slips(late_s: float, settings: Settings) -> int:
    return int(SLIPS_IN_LIMIT * late_s / settings.display.max_late_s)


def late_steps(lateness_s: Sequence[float], settings: Settings) -> int:
    return sum(_slips(late_s, settings) > 0 for late_s in lateness_s)


def is_uneven(lateness_s: Sequence[float], settings: Settings) -> bool:
    """At 60 Hz, whether more than one frame was dropped."""
    return sum(_slips(late_s, settings) for late_s in lateness_s) > SLIPS_ALLOWED


def screen_problem(window: Window, page: Page) -> str | None:
    """Why this screen cannot keep even steps, with the remedy. None if it can.

    The start of a trial is played over the page, with its dots beyond the screen's edge. One
    flawless sample is enough. Otherwise the screen fails if half of the samples are uneven.
    """
    settings = window.settings
    movie = movies.sample(settings, next(iter(settings.tasks)))
    out_of_sight = Projection(lambda xy_deg: xy_deg + window.size_px, SAMPLE_DOT_PX)

    def sample() -> list[float]:
        with no_garbage_collection():
            return list(islice(show_movie(window, page, movie, out_of_sight), SAMPLE_STEPS))

    samples = [sample()]
    if not late_steps(samples[0], settings):
        return None
    samples += [sample() for _ in range(SAMPLES - 1)]
    if sum(is_uneven(each, settings) for each in samples) < SAMPLES / 2:
        return None
    if _is_too_slow(window.refresh, settings):
        return (
            f"It refreshes at {window.refresh.rate_hz:.0f} Hz, too slowly to move the dots every "
            f"{movie.step_s * 1000:g} ms. Set it to 60 Hz or more in the system’s display "
            "settings, or use another screen or cable."
        )
    late = sum(late_steps(each, settings) for each in samples)
    return f"{late} of {sum(map(len, samples))} steps came late. {FREE_THE_COMPUTER}"


def _is_too_slow(refresh: Refresh, settings: Settings) -> bool:
    """Whether refreshes are so far apart that even the nearest one can make a step late."""
    return refresh.vsync and _slips(refresh.period_s / 2, settings) > 0
