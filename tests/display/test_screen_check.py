"""On a simulated clock, so that nothing here depends on this computer's own frames."""

import numpy as np
import pytest

from bedside_app import VoidCause
from bedside_app.display import run_session
from bedside_app.display.page import Page
from bedside_app.display.screen_check import timing_problem
from bedside_app.domain.events import ScreenMeasured
from bedside_app.domain.settings import load_settings
from tests.display.fakes import CLOSE, RefreshingWindow, calibration_for

SETTINGS = load_settings()


def problem(hz, **window):
    return timing_problem(RefreshingWindow(SETTINGS, hz, **window), Page("check", (1366, 768)))


@pytest.mark.parametrize("hz", [50, 59.94, 60, 75, 90, 120, 144, 165])
def test_a_usual_screen_passes(hz):
    assert problem(hz) is None


@pytest.mark.parametrize("hz", [24, 25, 30])
def test_a_slow_screen_fails_and_its_rate_is_given(hz):
    assert f"refreshes at {hz} Hz" in problem(hz)


def test_a_screen_that_often_drops_frames_fails_and_one_that_seldom_does_passes():
    rng = np.random.default_rng(0)

    def problems(share):
        found = (problem(60, dropped=lambda: int(rng.random() < share)) for _ in range(60))
        return list(filter(None, found))

    often, seldom = problems(0.15), problems(0.005)
    assert len(often) > 36 and len(seldom) < 5
    assert any("steps came late. Close other programs" in each for each in often)


def run(sat, hz, *script):
    """Returns each refresh rate that the session stored."""
    sat.window = RefreshingWindow(sat.session.settings, hz, script=script, respond=sat.key)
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


def test_an_uneven_screen_is_reported_before_the_start_and_can_be_checked_again(sitting):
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
