"""A void's cause, each trial's timing and gaze, and brief dots."""

import numpy as np
import pytest

from bedside_app import BedsideError, Session, VoidCause
from bedside_app.domain import events, movies
from bedside_app.domain.equipment import summarise_equipment
from bedside_app.domain.settings import stimulus_differences
from tests.support.patients import answer, steady


def begin(data_dir=None, **options):
    return Session.start("007", "right", data_dir=data_dir, seed=1, **options)


def answer_rightly(session, **measures):
    session.answer(session.next_trial().correct_choice, **measures)


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        *((cause, cause) for cause in VoidCause),
        ("Fixation break", VoidCause.FIXATION_BREAK),
        (" FIXATION_BREAK.", VoidCause.FIXATION_BREAK),
        ("Fixation break: looked left", VoidCause.FIXATION_BREAK),
        ("broke fixation", VoidCause.FIXATION_BREAK),
        ("Timing-failure", VoidCause.TIMING_FAILURE),
        ("not a fixation break", VoidCause.OTHER),
        ("", VoidCause.OTHER),
    ],
)
def test_a_void_counts_as_the_cause_that_it_names(reason, cause):
    session = begin()
    session.void(reason)
    assert events.voids(session.log)[0].cause == cause
    breaks = sum(test.fixation_breaks for test in session.result().tests)
    assert breaks == (cause is VoidCause.FIXATION_BREAK)


def test_timing_and_gaze_are_stored_and_summarised(tmp_path):
    with begin(tmp_path) as session:
        while session.next_trial().field == "centre":
            answer_rightly(session)
        session.record_screen(59.94)
        session.record_tracker("opengaze")
        answer_rightly(session, late_s=0.0081, gaze_deg=0.0)
        session.saw_nothing(late_s=0.002, gaze_deg=1.26)
        session.void(late_s=0.001, gaze_deg=6.5)
        session.void(VoidCause.TIMING_FAILURE, late_s=0.05)
        answer_rightly(session, late_s=0.012, gaze_deg=0.5)
        session.record_tracker_lost("It was unplugged.")
        session.undo()
        answer_rightly(session, late_s=0.004)
        log, pending = list(session.log), session.next_trial()
    with Session.resume(session.id, data_dir=tmp_path) as resumed:
        assert resumed.log[: len(log)] == log
        assert resumed.next_trial() == pending
    assert [given.gaze_deg for given in events.answers(log)[-3:]] == [0, 1.3, None]
    assert summarise_equipment(log).sentences == (
        "The eyes were tracked in 66% of counted trials at the side (2 of 3); 1 more was voided "
        "when the eyes left the cross. The tracker failed during the session. "
        "The screen refreshed at 60 Hz, and every counted step was within 8 ms of its time."
    )


@pytest.mark.parametrize(("gaze_deg", "grade"), [(0.5, "good"), (None, "poor")])
def test_breaks_that_a_tracker_caught_are_no_trouble_unless_it_then_failed(gaze_deg, grade):
    session = begin()
    for _ in range(80):
        session.void(gaze_deg=7)
        session.answer(steady(session.next_trial()), gaze_deg=gaze_deg)
    assert session.result().reliability.grade == grade


def test_what_was_not_measured_is_not_reported():
    session = begin()
    answer_rightly(session)
    summary = summarise_equipment(session.log)
    assert (summary.tracker_used, summary.refresh_hz, summary.max_late_s) == (False, None, None)
    assert summary.sentences == "No eye tracker was used."
    with pytest.raises(BedsideError, match="gaze_deg must be 0 or more degrees"):
        answer_rightly(session, gaze_deg=float("nan"))


def test_the_screen_of_an_ended_session_is_logged_only_if_it_goes_on():
    session = begin()
    session.stop()
    session.record_screen(120)
    assert summarise_equipment(session.log).refresh_hz is None
    session.go_on()
    assert summarise_equipment(session.log).refresh_hz == 120


def test_brief_dots_differ_only_in_length_and_still_move_as_asked():
    full, brief = begin(), begin(brief=True)
    assert (full.info.brief, brief.info.brief) == (False, True)
    signatures = (session.settings.stimulus_signature() for session in (full, brief))
    assert stimulus_differences(*signatures) == ["dots of 1 s against 0.3 s"]
    assert [brief.settings.tasks[name].trial_s for name in ("speed", "form")] == [3.1, 2.3]
    settings = brief.settings
    for name, task in settings.tasks.items():
        for choice in task.choices:
            still = movies.still(settings, name, choice, 1, "upper", "left")
            assert {len(interval) for interval in still.intervals} == {6}
            level = 20 if task.unit == "percent" else task.easiest
            slowest = min(
                movies.moving(settings, name, level, choice, 1).intervals,
                key=lambda dots: np.median(np.linalg.norm(np.diff(dots, axis=0), axis=2)),
            )
            steps_deg = np.linalg.norm(np.diff(slowest, axis=0), axis=2)
            signal = np.isclose(steps_deg, settings.stimulus.step_deg).mean()
            assert steps_deg.shape == (5, 157)
            assert signal == pytest.approx(0.2 if task.unit == "percent" else 1, abs=0.04)


def test_a_visit_is_compared_only_with_one_whose_dots_lasted_as_long(tmp_path):
    def visit(**options):
        with begin(tmp_path, protocol="follow_up", tasks=["coherence"], **options) as session:
            answer(session, steady, 50)
            session.stop()
            return session.result()

    full, first_brief, second_brief = visit(), visit(brief=True), visit(brief=True)
    assert full.change is None and "same kind of dots" in first_brief.change.headline
    assert "same kind of dots" not in second_brief.change.headline


@pytest.mark.parametrize(("step_s", "interval_s"), [(0.04, 0.28), (0.1, 0.3), (0.2, 0.4)])
def test_brief_dots_last_whole_steps(step_s, interval_s):
    session = begin(brief=True, config={"stimulus": {"step_s": step_s}})
    assert (session.settings.stimulus.interval_s, session.info.brief) == (interval_s, True)
