"""Whether a screen can keep the dots' steps even, asked before a session and by the doctor."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from bedside_app.display.calibrating import assumed_calibration
from bedside_app.display.opening import open_window
from bedside_app.display.page import Page
from bedside_app.display.playback import Projection, is_uneven, no_garbage_collection, play, slips
from bedside_app.display.window import Window
from bedside_app.domain import movies
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.settings import Settings
from bedside_app.records.calibrations import find_calibration
from bedside_app.records.folder import DataFolder

SAMPLES, SAMPLE_STEPS, SAMPLE_DOT_PX = 4, 21, 8
FREE_THE_COMPUTER = "Close other programs, plug the computer in and turn power saving off."


@dataclass(frozen=True, kw_only=True)
class ScreenCheck:
    size_px: tuple[int, int]
    refresh_hz: float | None  # None without vsync
    steps: int  # in one sample trial
    late_steps: int
    worst_late_s: float
    uneven: str | None  # why the screen cannot keep even steps
    calibration: Calibration | None
    misfit: str | None  # why the stimuli do not fit at the calibrated distance


def check_screen(settings: Settings, folder: DataFolder, screen: int = 0) -> ScreenCheck:
    """Opens the window for a few seconds. Saves nothing."""
    with open_window(settings, screen) as window:
        stored = find_calibration(folder, window.screen, window.size_px)
        page = Page("screen check", window.size_px)
        uneven = timing_problem(window, page)
        projection = Projection.for_trial(assumed_calibration(window), "left", settings)
        lateness_s = _time_sample(window, page, projection, max_steps=None)
        return ScreenCheck(
            size_px=window.size_px,
            refresh_hz=window.refresh.rate_hz,
            steps=len(lateness_s),
            late_steps=_count_late(lateness_s, settings),
            worst_late_s=max(lateness_s),
            uneven=uneven,
            calibration=stored,
            misfit=stored.misfit(settings) if stored else None,
        )


def timing_problem(window: Window, page: Page) -> str | None:
    """Why this screen cannot keep even steps, with the remedy. None if it can.

    The start of a trial is played over the page, with its dots beyond the screen's edge. One
    flawless sample is enough. Otherwise the screen fails if half of the samples are uneven.
    """
    settings, refresh = window.settings, window.refresh
    out_of_sight = Projection(lambda xy_deg: xy_deg + window.size_px, SAMPLE_DOT_PX)
    samples = [_time_sample(window, page, out_of_sight, SAMPLE_STEPS)]
    if not _count_late(samples[0], settings):
        return None
    samples += [_time_sample(window, page, out_of_sight, SAMPLE_STEPS) for _ in range(SAMPLES - 1)]
    if sum(is_uneven(each, settings) for each in samples) < SAMPLES / 2:
        return None
    # A step can be half a refresh from its time even when no frame is dropped.
    if refresh.vsync and slips(refresh.period_s / 2, settings):
        return (
            f"It refreshes at {refresh.rate_hz:.0f} Hz, too slowly to move the dots every "
            f"{settings.stimulus.step_s * 1000:g} ms. Set it to 60 Hz or more in the system’s "
            "display settings, or use another screen or cable."
        )
    late = sum(_count_late(each, settings) for each in samples)
    return f"{late} of {sum(map(len, samples))} steps came late. {FREE_THE_COMPUTER}"


def _time_sample(
    window: Window, page: Page, projection: Projection, max_steps: int | None
) -> list[float]:
    """Plays a trial of the first task, and returns the lateness of each step."""
    movie = movies.sample(window.settings, next(iter(window.settings.tasks)))
    with no_garbage_collection():
        return list(islice(play(window, page, movie, projection), max_steps))


def _count_late(lateness_s: Sequence[float], settings: Settings) -> int:
    return sum(slips(late_s, settings) > 0 for late_s in lateness_s)
