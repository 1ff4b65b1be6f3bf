"""What the computer does to the window in mid-session: the keyboard is taken, or screens change."""

import pytest

from bedside_app import BedsideError, Session, VoidCause
from bedside_app.domain.events import ScreenMeasured
from tests.display.fakes import CLOSE, KEYBOARD_AWAY, KEYBOARD_BACK, After, click


def causes(sat):
    return [event.cause for event in sat.events("void")]


@pytest.mark.parametrize(("moment", "voids"), [("fixation 1", 0), ("dots 1", 1), ("answer 1", 1)])
def test_a_lost_keyboard_voids_the_open_trial_and_pauses(sitting, moment, voids):
    sat = sitting().run(
        (moment, KEYBOARD_AWAY),
        ("paused", After(5, KEYBOARD_BACK), After(9, "space")),
        ("answer 1", CLOSE),
        second=True,
    )
    assert (causes(sat), len(sat.events("answer"))) == ([VoidCause.KEYBOARD_LOST] * voids, 1)
    assert "another program took the keyboard" in sat.window.words("paused")
    assert any("took the keyboard" in page.words[0] for page in sat.window.examiner.pages)


def test_a_click_just_after_the_keyboard_left_is_no_answer(sitting):
    sat = sitting(mode="touch").run(("answer 0", KEYBOARD_AWAY, click("left")), ("paused", CLOSE))
    assert not sat.events("answer")


def test_the_click_that_brings_the_keyboard_back_presses_no_button_and_the_next_does(sitting):
    back = After(1, KEYBOARD_BACK), After(1, click("y")), After(2, click("space"))
    sat = sitting().run(("start", "escape"), ("stop", KEYBOARD_AWAY, *back), ("answer 1", CLOSE))
    assert len(sat.events("answer")) == 1


def test_the_keyboard_may_pass_between_the_two_windows_in_either_order(sitting):
    sat = sitting()

    def panel(has_keyboard):
        return lambda _: sat.window.examiner.focus(has_keyboard)

    sat.run(
        ("dots 0", KEYBOARD_AWAY, After(0.02, panel(True))),
        ("answer 1", KEYBOARD_BACK, panel(False), click("left")),
        ("answer 2", CLOSE),
        second=True,
    )
    assert (causes(sat), len(sat.events("answer"))) == ([], 2)


def test_a_lost_keyboard_is_noticed_although_the_patients_window_never_had_it(sitting):
    sat = sitting()
    sat.run(
        ("dots 0", lambda _: sat.window.examiner.focus(True)),
        ("answer 1", lambda _: sat.window.examiner.focus(False)),
        ("paused", CLOSE),
        second=True,
    )
    assert causes(sat) == [VoidCause.KEYBOARD_LOST]


def test_the_demo_goes_on_while_another_program_has_the_keyboard(sitting):
    sat = sitting(simulated=True)
    sat.run(("dots 0", KEYBOARD_AWAY), ("answer 0", CLOSE), responder=sat.choose)
    assert not sat.window.pages("paused")


@pytest.mark.parametrize(("moment", "voids"), [("dots 1", 1), ("answer 1", 1), ("rest", 0)])
def test_a_rotated_screen_ends_the_sitting_and_the_session_resumes(sitting, moment, voids):
    sat = sitting()

    def rotate(_):
        sat.window.monitors = [(0, 0, 768, 1366)]

    with pytest.raises(BedsideError, match=r"rotated.*resume the session"):
        sat.run((moment, rotate))
    answered = len(sat.events("answer"))
    assert len(causes(sat)) == voids and (answered == 1 or moment == "rest")
    sat.session.close()
    with Session.resume(sat.session.id, data_dir=sat.folder) as resumed:
        assert resumed.next_trial().index == answered


@pytest.mark.parametrize(
    ("before", "moment"),
    [([], "dots 1"), ([("dots 1", "s")], "skip"), ([("dots 1", "escape")], "stop")],
)
def test_a_display_that_changes_but_keeps_its_size_is_measured_again(sitting, before, moment):
    sat = sitting()
    change = (moment, lambda _: sat.window.patient.change_display())
    sat.run(*before, change, ("paused", "space"), ("start", "space"), ("answer 1", CLOSE))
    assert causes(sat) == [VoidCause.TIMING_FAILURE]
    assert sum(isinstance(event, ScreenMeasured) for event in sat.session.log) == 2
