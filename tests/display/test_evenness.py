"""On a simulated clock, so that nothing here depends on this computer's own frames."""

import math

import numpy as np
import pytest

from bedside_app import VoidCause
from bedside_app.display import run_session
from bedside_app.display.evenness import is_uneven, screen_problem
from bedside_app.display.pacing import measure_refresh, play
from bedside_app.display.page import Page
from bedside_app.domain.events import ScreenMeasured
from bedside_app.domain.settings import load_settings
from tests.display.fakes import CLOSE, FakeWindow, calibration_for

SETTINGS = load_settings()
STEPS = [(0.05 * step, Page("dots", (1366, 768))) for step in range(21)]


class RefreshingWindow(FakeWindow):
    """A flip waits for the next refresh, and `dropped()` says how many more it misses."""

    def __init__(self, hz, dropped=lambda: 0, settings=SETTINGS, **window):
        self.hz, self.dropped, self.flips_s = hz, dropped, []
        super().__init__(settings, **window)

    def flip(self):
        self.time_s = (math.ceil((self.time_s + 0.001) * self.hz) + self.dropped()) / self.hz
        self.flips_s.append(self.time_s)
        super().flip()


def dropping(share):
    rng = np.random.default_rng()
    return lambda: int(rng.random() < share)


def trials(window, count):
    """For each trial, whether it would be scored, and how long each of its steps stayed."""
    refresh = measure_refresh(RefreshingWindow(window.hz))
    for _ in range(count):
        lateness_s = list(play(window, STEPS, window.draw, refresh))
        yield not is_uneven(lateness_s, SETTINGS), np.diff(window.flips_s[-len(STEPS) :])


def problem(window):
    return screen_problem(window, STEPS[0][1])


@pytest.mark.parametrize("hz", [50, 59.94, 60, 75, 90, 120, 144, 165])
def test_a_usual_screen_is_neither_named_nor_refused(hz):
    assert problem(RefreshingWindow(hz)) is None
    assert all(scored for scored, _ in trials(RefreshingWindow(hz), 5))


@pytest.mark.parametrize("hz", [24, 25, 30])
def test_a_slow_screen_is_named_with_its_rate_and_none_of_its_trials_is_scored(hz):
    assert f"refreshes at {hz} Hz" in problem(RefreshingWindow(hz))
    assert not any(scored for scored, _ in trials(RefreshingWindow(hz), 5))


def test_no_scored_trial_has_more_than_one_dropped_frame():
    played = list(trials(RefreshingWindow(60, dropping(0.15)), 300))
    kept = [np.abs(lengths_s - 0.05) for scored, lengths_s in played if scored]
    assert 15 < len(kept) < 100
    # A dropped frame lengthens one step, and shortens the next.
    assert all(errors_s.max() < 0.017 and errors_s.sum() < 0.034 for errors_s in kept)


def test_a_screen_that_often_drops_frames_is_named_and_one_that_seldom_does_is_not():
    often, seldom = (
        [problem(RefreshingWindow(60, dropping(share))) for _ in range(60)]
        for share in (0.15, 0.005)
    )
    assert sum(map(bool, often)) > 36 and sum(map(bool, seldom)) < 5
    assert any("steps came late. Close other programs" in each for each in often if each)


def run(sat, hz, *script):
    sat.window = RefreshingWindow(hz, settings=sat.session.settings, script=script, respond=sat.key)
    run_session(sat.window, sat.session, calibration_for())
    assert not sat.window.script
    return [event.refresh_hz for event in sat.session.log if isinstance(event, ScreenMeasured)]


def test_a_session_stores_its_refresh_rate_and_each_trials_lateness(sitting):
    sat = sitting()

    def drop(frames):
        def from_now_on(_):
            waiting = [frames]
            sat.window.dropped = lambda: waiting.pop() if waiting else 0

        return from_now_on

    assert run(sat, 60, ("dots 1", drop(1)), ("dots 2", drop(2)), ("dots 3", CLOSE)) == [60]
    assert [event.late_s for event in sat.events("answer")] == [0, 0.017, 0]
    assert [(e.cause, e.late_s) for e in sat.events("void")] == [(VoidCause.TIMING_FAILURE, 0.033)]


def test_an_uneven_screen_is_named_before_the_start_and_can_be_checked_again(sitting):
    sat = sitting()

    def mend(_):
        sat.window.hz = 60

    assert run(sat, 30, ("uneven screen", mend, "space"), ("answer 1", CLOSE)) == [30, 60]
    assert sat.names("uneven screen|start") == ["uneven screen", "start"]
    assert "refreshes at 30 Hz" in sat.window.words("uneven screen")


def test_beginning_anyway_still_scores_no_uneven_trial(sitting):
    sat = sitting()
    run(sat, 30, ("uneven screen", "return"), *[("fixation 0",)] * 2, ("fixation 0", CLOSE))
    assert (len(sat.events("answer")), len(sat.events("void"))) == (0, 2)
