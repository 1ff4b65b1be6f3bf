import datetime
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside_app.domain.calibration import Calibration
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import load_settings
from bedside_app.records.calibrations import find_calibration, load_calibrations, save_calibration
from bedside_app.records.folder import DataFolder

LAPTOP = Calibration(
    screen="ward-ø, screen 0",
    width_px=1366,
    height_px=768,
    px_per_cm=46.0,
    distance_cm=60,
    date=datetime.date(2026, 3, 1),
)


def angle_at_the_eye(first_px, second_px):
    one, other = (np.r_[px / LAPTOP.px_per_cm, LAPTOP.distance_cm] for px in (first_px, second_px))
    return math.degrees(math.atan2(np.linalg.norm(np.cross(one, other)), one @ other))


def test_the_horizontal_meridian_follows_the_tangent():
    px = LAPTOP.project(np.array([[0, 0], [-5, 0], [5, 0]]), -7)
    assert px[:, 0] == pytest.approx(-46 * 60 * np.tan(np.radians([7, 12, 2])))
    assert px[:, 1] == pytest.approx(0)


@given(st.floats(-6, 6), st.floats(-6, 6), st.sampled_from([-20, -7, 0, 7]))
def test_a_point_is_seen_at_its_true_angle_from_the_centre(x, y, centre_deg):
    centre, point = LAPTOP.project(np.array([[0, 0], [x, y]]), centre_deg)
    assert angle_at_the_eye(centre, point) == pytest.approx(math.hypot(x, y), abs=1e-6)
    assert (point[1] - centre[1]) * y >= 0


def test_the_reference_line_stays_vertical():
    bottom, top = LAPTOP.project(np.array([[0, 5.5], [0, 6.5]]), 7)
    assert top[0] == pytest.approx(bottom[0])


def test_a_misfit_names_the_farthest_distance_that_fits():
    settings = load_settings()
    # The outermost dots, 12.1 degrees out, touch the edge first. On a lower screen the reference
    # line does, 6.5 degrees up and 7 across.
    expected = int(683 / 46 / math.tan(math.radians(12.1)))
    by_height = int(300 / 46 / math.tan(math.radians(6.5)) * math.cos(math.radians(7)))
    assert replace(LAPTOP, height_px=600).farthest_cm(settings) == by_height
    assert replace(LAPTOP, distance_cm=expected).misfit(settings) is None
    assert f"at {expected} cm or nearer" in replace(LAPTOP, distance_cm=expected + 1).misfit(
        settings
    )
    assert "larger screen" in replace(LAPTOP, px_per_cm=300).misfit(settings)
    assert "larger screen" in LAPTOP.misfit(load_settings({"stimulus": {"eccentricity_deg": 88}}))


def test_each_screen_keeps_its_last_calibration_for_one_resolution(tmp_path):
    folder = DataFolder(tmp_path / "new")
    assert load_calibrations(folder) == []
    monitor = replace(LAPTOP, screen="ward-ø, screen 1")
    for calibration in (replace(LAPTOP, distance_cm=50), monitor, LAPTOP):
        save_calibration(folder, calibration)
    assert load_calibrations(folder) == [monitor, LAPTOP]
    assert find_calibration(folder, LAPTOP.screen, (1366, 768)) == LAPTOP
    assert find_calibration(folder, LAPTOP.screen, (1280, 720)) is None
    assert find_calibration(folder, "another", (1366, 768)) is None
    assert json.loads(json.dumps(LAPTOP.to_dict()))["date"] == "2026-03-01"


@pytest.mark.parametrize(
    "content",
    [
        "{",
        '{"version": 2, "calibrations": []}',
        json.dumps({"version": 1, "calibrations": [LAPTOP.to_dict() | {"px_per_cm": 0}]}),
    ],
)
def test_a_damaged_or_newer_file_is_never_overwritten(tmp_path, content):
    folder = DataFolder(tmp_path)
    folder.calibrations.write_text(content)
    with pytest.raises(BedsideError, match="damaged, or comes from a newer"):
        save_calibration(folder, LAPTOP)
    assert folder.calibrations.read_text() == content


def test_an_assumed_calibration_is_never_saved(tmp_path):
    with pytest.raises(BedsideError, match="assumed"):
        save_calibration(DataFolder(tmp_path), replace(LAPTOP, assumed=True))
    assert not list(tmp_path.iterdir())
