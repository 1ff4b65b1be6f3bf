"""The facts about a screen that `bedside doctor` reports."""

from dataclasses import dataclass

from bedside_app.display.calibrating import assumed_calibration
from bedside_app.display.evenness import late_steps, screen_problem
from bedside_app.display.opening import open_window
from bedside_app.display.pacing import no_garbage_collection
from bedside_app.display.page import Page
from bedside_app.display.showing import Projection, show_movie
from bedside_app.domain import movies
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.settings import Settings
from bedside_app.records.calibrations import find_calibration
from bedside_app.records.folder import DataFolder


@dataclass(frozen=True, kw_only=True)
class ScreenCheck:
    """`refresh_hz` is None without vsync. The steps are those of one sample trial.

    `uneven` says why the screen cannot keep even steps, as a session would before it begins.
    `misfit` says why the stimuli do not fit the calibrated screen, and what distance would.
    """

    screen: str
    size_px: tuple[int, int]
    vsync: bool
    refresh_hz: float | None
    steps: int
    late_steps: int
    worst_late_s: float
    uneven: str | None
    calibration: Calibration | None
    misfit: str | None


def check_screen(settings: Settings, folder: DataFolder, screen: int = 0) -> ScreenCheck:
    """Opens the window for a few seconds. Saves nothing."""
    with open_window(settings, screen) as window:
        stored = find_calibration(folder, window.screen, window.size_px)
        page = Page("screen check", window.size_px)
        uneven = screen_problem(window, page)
        projection = Projection.true(assumed_calibration(window), "left", settings)
        movie = movies.sample(settings, next(iter(settings.tasks)))
        with no_garbage_collection():
            lateness_s = list(show_movie(window, page, movie, projection))
        return ScreenCheck(
            screen=window.screen,
            size_px=window.size_px,
            vsync=window.refresh.vsync,
            refresh_hz=window.refresh.rate_hz,
            steps=len(lateness_s),
            late_steps=late_steps(lateness_s, settings),
            worst_late_s=max(lateness_s),
            uneven=uneven,
            calibration=stored,
            misfit=stored.misfit(settings) if stored else None,
        )
