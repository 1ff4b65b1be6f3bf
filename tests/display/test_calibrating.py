from dataclasses import replace

import pytest

from bedside_app.display import assumed_calibration, calibrate, ensure_calibration
from bedside_app.display.keys import DRAG, WHEEL_UP, Press
from bedside_app.domain.settings import load_settings
from bedside_app.records.calibrations import load_calibrations, save_calibration
from bedside_app.records.folder import DataFolder
from tests.display.fakes import CLOSE, FakeWindow, calibration_for, click

CARD, DISTANCE = "calibrate card", "calibrate distance"


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path)


def window(*script, size_px=(1366, 768)):
    return FakeWindow(load_settings(), script, size_px=size_px)


def test_the_card_on_screen_sets_the_scale_and_the_distance_can_be_typed(folder):
    screen = window(
        (CARD, Press(DRAG, (-200, 10)), "up", "left", Press(WHEEL_UP, (0, 0)), click("right")),
        (CARD, "return"),
        (DISTANCE, "5", "9", "backspace", "num_5", "return"),
    )
    calibration = calibrate(screen, folder)
    assert 412 in [mark.sprite.coverage.width for mark in screen.pages(CARD)[-1].marks]
    assert (calibration.px_per_cm, calibration.distance_cm) == (pytest.approx(412 / 8.56), 55)
    assert load_calibrations(folder) == [calibration]


def test_a_distance_that_does_not_fit_cannot_be_saved_and_one_key_mends_it(folder):
    screen = window((CARD, "return"), (DISTANCE, "9", "5", "return"), (DISTANCE, "f", "return"))
    assert calibrate(screen, folder).distance_cm == 72
    assert "They would at 72 cm or nearer" in screen.words(DISTANCE)


@pytest.mark.parametrize(
    "script",
    [
        [(CARD, "escape")],
        [(CARD, "return"), (DISTANCE, CLOSE)],
        [(CARD, "return"), (DISTANCE, "6", "return", "escape"), (CARD, "escape")],
    ],
)
def test_cancelling_saves_nothing(folder, script):
    assert calibrate(window(*script), folder) is None
    assert not folder.calibrations.exists()


def test_the_card_cannot_be_made_absurd(folder):
    screen = window((CARD, *["down"] * 100, "return"), (DISTANCE, "return"))
    assert calibrate(screen, folder).px_per_cm == pytest.approx(5, abs=0.1)


@pytest.mark.parametrize("change", [{"screen": "other"}, {"width_px": 1920}])
def test_a_stored_calibration_is_used_only_for_its_screen_and_resolution(folder, change):
    screen = window((CARD, "escape"))
    save_calibration(folder, replace(calibration_for(), **{"screen": screen.screen} | change))
    assert ensure_calibration(screen, folder) is None


@pytest.mark.parametrize("size_px", [(800, 600), (1366, 768), (3440, 900), (1080, 1920)])
def test_the_assumed_calibration_fits_any_screen(size_px):
    calibration = assumed_calibration(window(size_px=size_px))
    assert calibration.assumed
    assert calibration.misfit(load_settings()) is None


def test_each_patients_distance_is_asked_and_the_card_keeps_its_scale_and_date(folder):
    stored = replace(calibration_for(), screen=window().screen)
    save_calibration(folder, stored)
    nearer = ensure_calibration(window(("distance", "4", "5", "return")), folder)
    assert nearer == replace(stored, distance_cm=45)
    for cancelled in ("escape", CLOSE):
        assert ensure_calibration(window(("distance", "up", cancelled)), folder) is None
    assert ensure_calibration(window(("distance", "return")), folder) == nearer


def test_a_stored_distance_that_no_longer_fits_cannot_be_confirmed(folder):
    save_calibration(folder, replace(calibration_for(), screen=window().screen, distance_cm=99))
    screen = window(("distance", "return"), ("distance", "f", "return"))
    assert ensure_calibration(screen, folder).distance_cm == 72


def test_the_examiners_window_is_painted_before_any_calibration():
    assert "Setting up" in FakeWindow(load_settings(), second=True).examiner.pages[0].words
