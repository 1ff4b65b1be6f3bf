"""Whole sessions with an eye tracker, and the offer of brief dots, on a simulated clock."""

import random

import pytest

from bedside_app import VoidCause
from bedside_app.domain import events
from bedside_app.domain.equipment import summarise_equipment
from tests.display.fakes import CLOSE, After, calibration_for
from tests.support.eyes import Eyes

ONE_TASK = {"protocol": "standard", "tasks": ["coherence"]}


@pytest.fixture
def sat(sitting):
    """The practice at the centre is over, so every trial is at the side."""
    made = sitting(**ONE_TASK, config={"minutes": {"rest_every_min": 99}})
    while (trial := made.session.next_trial()).field == "centre":
        made.session.answer(trial.correct_choice)
    made.first = trial.index
    return made


@pytest.fixture
def eyes():
    return Eyes(calibration_for(), noise_deg=0.3)


def look(sat, eyes, *, after_s=0.23, for_s=0.6, at_deg=7):
    return lambda _: eyes.look(at_deg, sat.window.now() + after_s, for_s)


def change(target, **values):
    return lambda _: vars(target).update(values)


def side_answers(sat):
    return events.answers(sat.session.log)[sat.first :]


def test_looks_are_voided_and_blinks_noise_and_drift_are_not(sat):
    eyes, rng, looked = Eyes(calibration_for(), blinks_per_min=20), random.Random(0), []

    def as_the_dots_come(page):
        eyes.offset_deg += 0.02 + 0.01j
        if len(looked) < 7 and rng.random() < 0.36:
            looked.append(page.name)
            look(sat, eyes, at_deg=rng.choice([-7, 7]))(page)

    script = [(r"dots \d+", as_the_dots_come)] * 60
    sat.run(*script, (r"fixation \d+", CLOSE), eyes=eyes)
    voids, answers = events.voids(sat.session.log), side_answers(sat)
    assert len(voids) == len(looked) == 7
    assert all(void.caught_by_tracker and void.gaze_deg > 2 for void in voids)
    assert len(sat.window.pages(r"answer \d+")) == len(answers)  # None was asked after a look.
    tracked = [answer.gaze_deg for answer in answers if answer.gaze_deg is not None]
    assert len(tracked) > 0.7 * len(answers) and max(tracked) <= 2
    assert not sat.window.pages("tracker")


def test_a_trial_that_the_tracker_cuts_short_is_charged_the_time_that_it_takes(sat, eyes):
    clocks = []

    def note_the_clocks(_):
        clocks.append((sat.window.now(), 60 * sat.session.minutes_spent))

    sat.run(*[(r"dots \d+", note_the_clocks, look(sat, eyes))] * 5, (r"dots \d+", CLOSE), eyes=eyes)
    (first_s, first_charged_s), *_, (last_s, last_charged_s) = clocks
    assert last_charged_s - first_charged_s == pytest.approx(last_s - first_s, rel=0.15)


def test_the_dots_wait_until_the_eyes_are_back(sat, eyes):
    began_s = []

    def note_the_time(_):
        began_s.append(sat.window.now())

    sat.run(
        (r"fixation \d+", look(sat, eyes, after_s=0, for_s=1.5), note_the_time),
        (r"dots \d+", note_the_time, CLOSE),
        eyes=eyes,
    )
    assert 1.6 < began_s[1] - began_s[0] < 2


def test_at_the_very_end_of_the_dots_a_look_is_voided_and_a_blink_is_not(sat, eyes):
    def blink(_):
        eyes.blink(sat.window.now() + 0.98, 0.2)

    sat.run(
        (r"dots \d+", blink),
        (r"answer \d+", After(0.5, sat.key)),
        (r"dots \d+", look(sat, eyes, after_s=0.85)),
        (r"answer \d+", After(0.5, sat.key)),
        (r"fixation \d+", CLOSE),
        eyes=eyes,
    )
    assert (len(side_answers(sat)), len(events.voids(sat.session.log))) == (1, 1)


def test_the_examiners_key_for_a_look_that_the_tracker_caught_voids_nothing_more(sat, eyes):
    second = f"dots {sat.first + 1}"
    sat.run((second, look(sat, eyes)), ("cross", "v"), (second, CLOSE), eyes=eyes)
    assert (len(side_answers(sat)), len(events.voids(sat.session.log))) == (1, 1)
    assert not sat.window.pages("paused")


@pytest.mark.parametrize("failure", ["unplugged", "eyes hidden"])
def test_after_a_failure_the_session_goes_on_by_eye_until_the_tracker_is_back(sat, eyes, failure):
    def fail(failing):
        def act(_):
            if failure == "unplugged":
                sat.tracker.problem = "Check the cable." if failing else None
            else:
                eyes.hidden = failing

        return act

    sat.run(
        (f"dots {sat.first + 1}", fail(True)),
        ("tracker", "p"),  # A command does not make the message go unread.
        ("paused", "space"),
        ("tracker", "space"),
        (f"dots {sat.first + 3}", fail(False)),
        (f"dots {sat.first + 5}", CLOSE),
        eyes=eyes,
    )
    assert "Watch the eyes yourself" in sat.window.words("tracker")
    tracked = [answer.gaze_deg is not None for answer in side_answers(sat)]
    assert tracked == [True, False, False, False, True]
    assert summarise_equipment(sat.session.log).tracker_failures == 1
    assert not events.voids(sat.session.log)


def test_a_tracker_that_is_far_off_can_be_switched_off(sat, eyes):
    eyes.offset_deg = 5
    sat.run(("tracker", "space"), ("tracker", "return"), (r"fixation \d+",), eyes=eyes)
    assert "do not rest on the cross" in sat.window.words("tracker")
    assert {answer.gaze_deg for answer in side_answers(sat)} == {None}
    assert sat.session.result().ending == "finished"


def test_a_tracker_that_voids_every_trial_is_questioned(sat, eyes):
    sat.run(*[(r"dots \d+", look(sat, eyes))] * 6, ("tracker", CLOSE), eyes=eyes)
    assert "6 trials in a row" in sat.window.words("tracker")


def test_the_panel_shows_the_last_trials_gaze(sat, eyes):
    sat.run((r"dots \d+", look(sat, eyes)), ("cross", "e"), ("panel", CLOSE), eyes=eyes)
    [void] = events.voids(sat.session.log)
    assert f"Gaze: up to {void.gaze_deg}°" in sat.window.words("panel")


def test_brief_dots_are_offered_when_breaks_mount_and_not_again_at_once(sat):
    breaks = [(r"answer \d+", "v")]
    sat.run(*breaks * 8, ("brief dots", "space"), *breaks * 24, ("brief dots", "return"))
    assert "32 of 32 trials" in sat.window.words("brief dots")
    assert (sat.begins_again, sat.session.result().ending) == (True, "stopped")


@pytest.mark.parametrize(("brief", "answers_between"), [(True, 0), (False, 5)])
def test_brief_dots_are_not_offered_twice_or_for_rare_breaks(sitting, brief, answers_between):
    sat = sitting(**ONE_TASK, brief=brief)
    while len(events.voids(sat.session.log)) < 9:
        for _ in range(answers_between):
            sat.session.answer(sat.choose(sat.session.next_trial()))
        if sat.session.next_trial().field == "centre":
            sat.session.answer(sat.session.next_trial().correct_choice)
        else:
            sat.session.void(VoidCause.FIXATION_BREAK)
    assert not sat.run((r"dots \d+", CLOSE)).begins_again
