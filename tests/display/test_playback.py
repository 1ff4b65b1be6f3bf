"""On a simulated clock, so that nothing here depends on this computer's own frames."""

import numpy as np
import pytest

from bedside_app.display.page import Page
from bedside_app.display.playback import Projection, is_uneven, play, timeline
from bedside_app.domain.settings import load_settings
from stimuli import generate
from tests.display.fakes import RefreshingWindow

SETTINGS, PAGE = load_settings(), Page("dots", (1366, 768))
IN_DEGREES = Projection(lambda xy_deg: xy_deg, 1)
MOVIE = generate("form", 50, "plus", 1)
SCREENS = [*((hz, 0.001) for hz in (60, 59.94, 75, 120, 144, None)), (None, 0.0167)]


@pytest.mark.parametrize(("hz", "flip_s"), SCREENS)
def test_the_refresh_rate_is_measured_and_a_slow_flip_is_not_taken_for_vsync(hz, flip_s):
    assert RefreshingWindow(SETTINGS, hz, flip_s=flip_s).refresh.rate_hz == pytest.approx(hz)


@pytest.mark.parametrize(("hz", "flip_s"), SCREENS)
def test_speed_duration_and_gap_are_the_same_on_every_screen(hz, flip_s):
    window, movie = RefreshingWindow(SETTINGS, hz, flip_s=flip_s), generate("speed", 2, "second", 1)
    lateness_s = list(play(window, PAGE, movie, IN_DEGREES))

    tolerance_s = (0.5 / hz if hz else 0) + 0.002
    times_s = np.array(window.flips_s[-len(lateness_s) :]) - window.flips_s[-len(lateness_s)]
    has_dots = np.array([dots is not None for dots in window.dots])
    assert np.array_equal([dots.xy_px for dots in window.dots if dots], np.vstack(movie.intervals))
    assert times_s[1:][np.diff(has_dots)] == pytest.approx([1, 1.5, 2.5], abs=tolerance_s)
    assert np.polyfit(np.arange(20), times_s[:20], 1)[0] == pytest.approx(0.05, rel=0.005)
    assert max(lateness_s) < tolerance_s


def test_a_stall_is_reported_and_does_not_delay_the_later_steps():
    window, lateness_s = RefreshingWindow(SETTINGS, 60), []
    for late_s in play(window, PAGE, MOVIE, IN_DEGREES):
        lateness_s.append(late_s)
        if len(lateness_s) == 5:
            window.sleep(0.09)
    assert lateness_s[5] == pytest.approx(0.05)
    assert max(lateness_s[7:]) < 0.001


@pytest.mark.parametrize("gap_s", [0.01, 0.12, 0.125, 0.5])
def test_a_gap_need_not_be_a_whole_number_of_steps(gap_s):
    steps = timeline(generate("speed", 2, "first", 1, task_settings={"gap_s": gap_s}))
    assert (np.diff([due_s for due_s, _ in steps]) > 0).all()
    assert steps[20][1] is None
    assert steps[-1][0] == pytest.approx(2 + gap_s)


@pytest.mark.parametrize("hz", [24, 25, 30, 50, 59.94, 60, 75, 90, 120, 144, 165])
def test_trials_are_uneven_only_on_a_slow_screen(hz):
    lateness_s = list(play(RefreshingWindow(SETTINGS, hz), PAGE, MOVIE, IN_DEGREES))
    assert is_uneven(lateness_s, SETTINGS) == (hz < 50)


def test_no_even_trial_has_more_than_one_dropped_frame():
    rng, even = np.random.default_rng(0), []
    window = RefreshingWindow(SETTINGS, 60)
    assert window.refresh.vsync
    window.dropped = lambda: int(rng.random() < 0.15)
    for _ in range(300):
        lateness_s = list(play(window, Page("dots", window.size_px), MOVIE, IN_DEGREES))
        if not is_uneven(lateness_s, SETTINGS):
            even.append(np.abs(np.diff(window.flips_s[-len(lateness_s) :]) - 0.05))
    assert 15 < len(even) < 100
    # A dropped frame lengthens one step, and shortens the next.
    assert all(errors_s.max() < 0.017 and errors_s.sum() < 0.034 for errors_s in even)
