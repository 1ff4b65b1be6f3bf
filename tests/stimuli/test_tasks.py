"""Each stimulus, measured from its positions alone."""

import numpy as np
import pytest

from stimuli import generate
from stimuli.settings import StimulusSettings, shipped_config

STEP_DEG = 0.15  # 3 degrees a second, for 50 ms
TASKS = shipped_config()["tasks"]
ANSWERS = [(task, answer) for task in TASKS for answer in TASKS[task]["choices"]]
PERCENT_ANSWERS = [(task, answer) for task, answer in ANSWERS if TASKS[task]["unit"] == "percent"]


def motion(dots, step_deg=STEP_DEG):
    """Each dot's place and displacement as complex numbers, and whether it is a signal."""
    points = dots[..., 0] + 1j * dots[..., 1]
    moves = np.diff(points, axis=0)
    return points[:-1], moves, np.abs(np.abs(moves) - step_deg) < 1e-9


def signal_of(task, level, answer, seed=1):
    places, moves, signal = motion(generate(task, level, answer, seed).intervals[0])
    return places[signal], moves[signal]


@pytest.mark.parametrize(("task", "answer"), ANSWERS)
def test_dots_fill_the_aperture_for_a_second_and_follow_the_seed(task, answer):
    first, again, other = (generate(task, TASKS[task]["easiest"], answer, s) for s in (1, 1, 2))
    for dots in first.intervals:
        assert dots.shape == (20, 157, 2)
        assert 4.9 < np.linalg.norm(dots, axis=-1).max() < 5
    assert first.step_s == 0.05
    assert np.array_equal(first.intervals, again.intervals)
    assert not np.array_equal(first.intervals, other.intervals)


@pytest.mark.parametrize("level", [0.25, 4, 45])
@pytest.mark.parametrize(("answer", "sign"), [("left", -1), ("right", 1)])
def test_direction_leans_by_the_level(level, answer, sign):
    _, moves = signal_of("direction", level, answer)
    assert len(moves) > 0.96 * 19 * 157
    assert np.degrees(np.arctan2(moves.real, moves.imag)) == pytest.approx(sign * level)


def test_the_reference_line_is_vertical_half_a_degree_above_the_aperture():
    (line,) = generate("direction", 4, "left", 1).lines
    assert line.tolist() == [[0, 5.5], [0, 6.5]]


@pytest.mark.parametrize("ratio", [1.01, 1.2, 2])
@pytest.mark.parametrize(("answer", "faster"), [("first", 0), ("second", 1)])
def test_speed_has_one_faster_interval_and_fresh_headings(ratio, answer, faster):
    movie = generate("speed", ratio, answer, 1)
    assert movie.gap_s == 0.5
    for index, dots in enumerate(movie.intervals):
        _, moves, signal = motion(dots, STEP_DEG * (ratio if index == faster else 1))
        assert signal.mean() > 0.94
        headings = moves / np.abs(moves)
        assert abs(headings.mean()) < 0.05
        assert abs((headings[1:] * headings[:-1].conj()).mean()) < 0.05


@pytest.mark.parametrize(
    ("answer", "heading"), [("up", 1j), ("down", -1j), ("left", -1), ("right", 1)]
)
def test_coherence_drifts_the_way_of_its_answer(answer, heading):
    assert signal_of("coherence", 30, answer)[1] == pytest.approx(heading * STEP_DEG)


@pytest.mark.parametrize("level", [1, 3, 20, 80])
@pytest.mark.parametrize(("task", "answer"), PERCENT_ANSWERS)
def test_the_share_of_signal_dots_is_the_level(task, answer, level):
    shares = [motion(generate(task, level, answer, s).intervals[0])[2].mean() for s in range(40)]
    assert 100 * np.mean(shares) == pytest.approx(level, rel=0.02, abs=0.06)


@pytest.mark.parametrize(("task", "answer"), PERCENT_ANSWERS)
def test_a_signal_dot_is_no_likelier_than_another_to_be_one_again(task, answer):
    signal = np.hstack([motion(generate(task, 20, answer, s).intervals[0])[2] for s in range(10)])
    assert signal[1:][signal[:-1]].mean() == pytest.approx(0.2, abs=0.025)


def test_a_split_has_four_orientations_and_passes_near_the_centre():
    seen, least_offsets = set(), []
    for seed in range(80):
        places, moves = signal_of("discontinuity", 100, "split", seed)
        assert moves.real == pytest.approx(0)
        fits = []
        for angle in range(0, 360, 45):
            across = (places * np.exp(-1j * np.radians(angle))).imag
            low, high = across[moves.imag < 0].max(), across[moves.imag > 0].min()
            if low < high:
                fits.append(angle)
                # The line lies between `low` and `high`, so at least this far from the centre.
                least_offsets.append(max(low, -high, 0))
        assert len(fits) == 1
        seen.update(fits)
    assert len(seen) == 8  # four lines, with either side going up
    assert 0.35 < max(least_offsets) <= 0.5


def test_a_uniform_field_goes_all_up_or_all_down():
    ways = {
        tuple(np.unique(np.round(signal_of("discontinuity", 50, "uniform", seed)[1], 6)))
        for seed in range(20)
    }
    assert ways == {(0.15j,), (-0.15j,)}


def test_the_plus_and_the_minus_have_their_shapes_and_equal_areas():
    areas = {}
    for answer in ("plus", "minus"):
        inside, count = [], 0
        for seed in range(150):
            places, moves = signal_of("form", 60, answer, seed)
            figure = moves.imag * moves[np.abs(places).argmin()].imag > 0
            inside.append(places[figure])
            count += len(places)
        inside = np.concatenate(inside)
        areas[answer] = len(inside) / count * np.pi * 25
        x, y = np.abs(inside.real), np.abs(inside.imag)
        assert x.max() == pytest.approx(3.75, abs=0.02)
        assert y.max() == pytest.approx(3.75 if answer == "plus" else 1.58, abs=0.02)
        assert ((x > 0.9) & (y > 0.9)).any() == (answer == "minus")
    assert areas["plus"] == pytest.approx(areas["minus"], rel=0.02)


@pytest.mark.parametrize(("answer", "sign"), [("expanding", 1), ("contracting", -1)])
def test_radial_speed_is_the_same_at_every_distance(answer, sign):
    places, moves = signal_of("radial", 100, answer)
    assert len(moves) > 0.92 * 19 * 157
    assert moves == pytest.approx(sign * STEP_DEG * places / np.abs(places))


def test_other_settings_are_obeyed():
    changed = {"aperture_deg": 6, "speed_deg_s": 5, "step_s": 0.025, "interval_s": 0.5}
    settings = StimulusSettings(**shipped_config()["stimulus"] | changed)
    movie = generate("speed", 1.5, "second", 1, settings=settings, task_settings={"gap_s": 0.2})
    assert (movie.intervals[0].shape, movie.gap_s) == ((20, 57, 2), 0.2)
    assert motion(movie.intervals[0], 0.125)[2].mean() > 0.9
