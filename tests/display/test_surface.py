"""What the real window shows, read back from its pixels, against what the keys score."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from bedside_app.domain import movies
from bedside_app.domain.events import answers
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from tests.display.fakes import calibration_for
from tests.support.xvfb import virtual_screen

WIDTH, HEIGHT, DISTANCE_PX = 1366, 768, 60 * 1366 / 31
STEP_DEG = 0.15
# What each key means, as the patient is told. Written out, so that config.yaml is checked too.
MEANINGS = {
    "direction": {"left": "leans left", "right": "leans right"},
    "speed": {"left": "first", "right": "second"},
    "coherence": {"up": "up", "down": "down", "left": "left", "right": "right"},
    "discontinuity": {"left": "split", "right": "whole"},
    "form": {"left": "plus", "right": "minus"},
    "radial": {"left": "outward", "right": "inward"},
}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    folder = tmp_path_factory.mktemp("film")
    with virtual_screen(folder, (WIDTH, HEIGHT)) as screen:
        process = screen.python(Path(__file__).with_name("film.py"), folder)
        assert screen.finish(process, patience_s=240) == ("", "")
    taken = json.loads((folder / "film.json").read_text())
    with Database(folder) as database:
        record = load_record(database, taken["id"])
        given, settings = answers(record.events), record.info.settings
    return [
        trial | {"event": given[int(index)], "settings": settings}
        for index, trial in taken["trials"].items()
    ]


def in_degrees(blobs, mirror=(1, 1)):
    """Azimuth + i elevation of each patch but the cross, x right and y up."""
    x, y = (
        (np.array(blobs)[:, :2] - [WIDTH / 2, HEIGHT / 2]).T * np.c_[[1, -1]] * np.c_[list(mirror)]
    )
    points = np.arctan(x / DISTANCE_PX) + 1j * np.arctan(y / np.hypot(x, DISTANCE_PX))
    points *= 180 / np.pi
    return points[np.abs(points) > 0.5]


def steps_of(frames, length_deg):
    """Where a dot has a partner at that distance in the next frame, and the step to it."""
    places, steps = [], []
    for before, after in pairwise(frames):
        moves = after - before[:, None]
        first, second = np.nonzero(np.abs(np.abs(moves) - length_deg) < 0.005)
        places.append(before[first])
        steps.append(moves[first, second] / length_deg)
    return np.concatenate(places), np.concatenate(steps)


def seen(trial, mirror=(1, 1)):
    """The side and the answer, as an observer who has only the pixels would give them."""
    frames = [in_degrees(blobs, mirror) for blobs in trial["frames"]]
    # The reference lines stand beyond the apertures, on both sides.
    frames = [frame[np.abs(frame.imag) < 5.4] for frame in frames if len(frame) > 100]
    side = "left" if np.concatenate(frames).real.max() < -1.9 else "right"
    frames = [frame - (7 if side == "right" else -7) for frame in frames]
    frames = [frame[np.abs(frame) < 5.1] for frame in frames]
    places, steps = steps_of(frames[:4], STEP_DEG)
    mean, rising = steps.mean(), np.sign(steps.imag)
    match trial["task"]:
        case "direction":
            lean = "leans left" if mean.real < 0 else "leans right"
            return side, lean if mean.imag > 0.5 else "falls"
        case "speed":
            slow = len(steps), len(steps_of(frames[4:], STEP_DEG)[1])
            return side, "first" if slow[0] < slow[1] else "second"
        case "coherence":
            return side, ["right", "up", "left", "down"][round(np.angle(mean) / (np.pi / 2)) % 4]
        case "discontinuity":
            return side, "split" if abs(mean) < 0.6 else "whole"
        case "form":
            x, y = np.abs(places.real), np.abs(places.imag)
            plus = (np.minimum(x, y) < 0.9) & (np.maximum(x, y) < 3.75)
            minus = (x < 3.75) & (y < 1.58)
            fits = [abs(np.corrcoef(shape, rising)[0, 1]) for shape in (plus, minus)]
            return side, "plus" if fits[0] > fits[1] else "minus"
        case "radial":
            return side, "outward" if (steps * places.conj()).real.mean() > 0 else "inward"


def scored(trial):
    """The lesion is on the right, so the contralesional field is the left one."""
    assert trial["event"].correct
    side = "left" if trial["test"].endswith("_contra") else "right"
    return side, MEANINGS[trial["task"]][trial["key"]]


def moving(film, task=None):
    return [trial for trial in film if trial["kind"] == "test" and task in (None, trial["task"])]


@pytest.mark.parametrize("task", MEANINGS)
def test_the_dots_are_on_the_right_side_and_show_what_the_key_scores(film, task):
    trials = moving(film, task)
    assert [seen(trial) for trial in trials] == [scored(trial) for trial in trials]
    sides, meanings = zip(*map(scored, trials), strict=True)
    assert len(set(sides)) == 2 <= len(set(meanings))


@pytest.mark.parametrize("mirror", [(-1, 1), (1, -1)])
def test_a_flipped_axis_would_be_caught(film, mirror):
    trials = moving(film, "direction")
    assert all(seen(trial, mirror)[1] != scored(trial)[1] for trial in trials)
    assert all((seen(trial, mirror)[0] != scored(trial)[0]) == (mirror[0] < 0) for trial in trials)


def test_dots_sit_between_pixels_at_their_true_size(film):
    trial = moving(film, "coherence")[0]
    event = trial["event"].trial
    movie = movies.moving(
        trial["settings"], event.task, event.level, event.correct_choice, event.seed
    )
    wanted = calibration_for().project(movie.intervals[0][0], -7 if event.field == "left" else 7)
    found = np.array(trial["frames"][0])
    misses, nearest = KDTree((found[:, :2] - [WIDTH / 2, HEIGHT / 2]) * [1, -1]).query(wanted)
    assert np.median(misses) < 0.03
    dot_px = np.radians(0.1) * DISTANCE_PX
    assert np.median(found[nearest, 2:]) == pytest.approx(dot_px + 1, abs=1)


def test_the_cross_is_central_and_a_reference_line_stands_above_each_aperture(film):
    for trial in moving(film, "direction"):
        blobs = np.array(trial["frames"][0])
        cross = blobs[np.hypot(*(blobs[:, :2] - [WIDTH / 2, HEIGHT / 2]).T).argmin()]
        assert cross[:2] == pytest.approx([WIDTH / 2, HEIGHT / 2], abs=0.01)
        lines = np.sort(in_degrees(blobs[blobs[:, 3] > 40]))
        assert lines == pytest.approx([-7 + 6j, 7 + 6j], abs=0.03)


def test_control_figures_stand_still_in_their_part_of_their_field(film):
    controls = [t for t in film if t["kind"] == "control" and t["task"] != "speed"]
    assert len({(trial["part"], scored(trial)[0]) for trial in controls}) == 6
    for trial in controls:
        outward = -1 if scored(trial)[0] == "left" else 1
        centre = (
            7 * outward + {"upper": 2.5j, "lower": -2.5j, "outer": 2.5 * outward}[trial["part"]]
        )
        dots = in_degrees(trial["frames"][0])
        assert np.abs(dots[dots.imag < 5.4] - centre).max() < 2.6
        assert trial["frames"][0] == trial["frames"][3]
