"""The real engine behind the real pages, with scripted keys and no screen."""

import re
from dataclasses import replace

import pytest

from bedside_app import VoidCause
from bedside_app.display.keys import Press
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import answers
from tests.display.fakes import CLOSE, STALL, calibration_for, click
from tests.display.sittings import SHORT_TESTS, STOP, type_of


def test_a_full_battery_teaches_each_task_once_and_rests_between_tests(sitting):
    sat = sitting(config=SHORT_TESTS).run()
    assert sat.session.result().ending == "finished"
    lessons = sat.names("instruction|control instruction|reminder|rest")
    assert lessons.count("instruction") == lessons.count("control instruction") == 6
    assert len(sat.window.pages("rest")) == 11
    assert "reminder" in lessons
    assert not sat.events("void")
    assert len(sat.window.pages("practice")) == 6
    practice = sum(event.trial.kind == "practice" for event in sat.events("answer"))
    assert 6 * 3 <= len(sat.window.pages("correct")) <= practice
    assert not sat.window.pages("panel")
    notes = [" ".join(page.words) for page in sat.window.pages("rest")]
    assert "recommended length" not in notes[0]
    assert "recommended length" in notes[-1] or sat.session.info.model.recommended_length == 12
    assert all("Undo answer" in note for note in notes)
    shares = [int(page.words[1].removesuffix("%")) for page in sat.window.pages("rest")]
    assert shares == sorted(shares) and 0 < shares[0] < 20 and 60 < shares[-1] < 100


def test_early_keys_and_other_keys_never_answer(sitting):
    sat = sitting().run(
        ("fixation 0", "left", "right"),
        ("dots 0", "left", "right"),
        ("answer 0", "x", "up", "space", Press("", (5, -300)), CLOSE),
    )
    assert [(type_of(event), event.reason) for event in sat.events()] == [("stop", "window closed")]


def test_a_double_press_answers_one_trial(sitting):
    sat = sitting().run(("answer 0", "left", "left", "left"), ("answer 1", CLOSE))
    assert len(sat.events("answer")) == 1


def test_nothing_times_out(sitting):
    sat = sitting()
    with pytest.raises(AssertionError, match="Stuck on answer 0"):
        sat.run(("answer 0",))
    assert not sat.events()


@pytest.mark.parametrize(
    ("mode", "action", "recorded"),
    [
        ("keys", "right", "keys"),
        ("card", "right", "card"),
        ("touch", click("right"), "touch"),
        ("keys", click("right"), "touch"),
    ],
)
def test_the_way_of_answering_is_recorded(sitting, mode, action, recorded):
    (answer,) = sitting(mode=mode).run(("answer 0", action), ("dots 1", CLOSE)).events("answer")
    assert (answer.choice, answer.mode) == ("uniform", recorded)


def test_remapped_keys_answer_and_the_old_ones_do_not(sitting):
    box = {"tasks": {"discontinuity": {"choices": {"split": {"key": 1}, "uniform": {"key": 2}}}}}
    sat = sitting(config=box).run(("answer 0", "left", "2"), ("dots 1", CLOSE))
    assert [event.choice for event in sat.events("answer")] == ["uniform"]


@pytest.mark.parametrize("moment", ["dots 2", "answer 2"])
@pytest.mark.parametrize(
    "keys",
    [
        [("p",), ("paused", "space")],
        [("e",), ("panel", "e")],
        [("escape",), ("stop", "left", "escape", "space")],
        [("s",), ("skip", "y", "space")],
    ],
)
def test_a_trial_cut_short_is_voided_and_comes_again_with_new_dots(sitting, moment, keys):
    sat = sitting().run((moment, *keys[0]), keys[1], ("dots 3", CLOSE))
    assert list(map(type_of, sat.events())) == ["answer", "answer", "void", "answer", "stop"]
    void, again = sat.events()[2:4]
    assert (void.cause, void.trial.level) == (VoidCause.INTERRUPTED, again.trial.level)
    assert void.trial.seed != again.trial.seed


def test_a_pause_is_blank_and_costs_no_trial_before_the_dots(sitting):
    sat = sitting().run(("fixation 1", "p"), ("paused", "left", "space"), ("dots 2", CLOSE))
    assert not sat.events("void")
    assert min(mark.top_px for mark in sat.window.pages("paused")[0].marks) > 650


def test_undo_takes_back_the_last_answer_and_says_when_there_is_none(sitting):
    sat = sitting().run(
        ("answer 0", "u"),
        ("paused", "space"),
        ("dots 2", "u"),
        ("paused", "space"),
        ("answer 1", CLOSE),
    )
    assert "no answer to undo" in " ".join(sat.window.pages("paused")[0].words)
    assert len(answers(sat.events())) == 1


def test_a_skip_needs_a_reason_and_a_confirmation(sitting):
    sat = sitting().run(("answer 1", "s"), ("skip", click("4")), ("skip 4", "y"), *STOP)
    skipped = sat.session.result().tests[0]
    assert (skipped.status, skipped.reason) == ("skipped", "The patient declined")
    assert not sat.events("void")


def test_a_stop_offers_the_test_that_completes_a_pair(sitting):
    sat = sitting().run(("rest", "escape"), ("stop", "return"))
    assert "Discontinuity, right field" in sat.window.words("stop")
    result = sat.session.result()
    scored = [test.test for test in result.tests if test.scored]
    assert (scored, result.ending) == (["discontinuity_contra", "discontinuity_ipsi"], "stopped")


def test_the_panel_shows_the_thresholds_and_the_prediction_with_its_basis(sitting):
    sat = sitting().run(("rest", "e"), ("panel", "escape"), ("stop", "y"))
    result, words = sat.session.result(), sat.window.pages("panel")[0].words
    assert any(word.startswith(f"{result.tests[0].threshold:.0f}% (") for word in words)
    assert {result.prediction.basis, result.prediction.findings[0].label} <= set(words)
    assert any(
        re.fullmatch(r"11 tests not begun: about \d+ min, \d+ at most", word) for word in words
    )
    assert words[2:4] == [result.conclusion.headline, "Testing conditions: good."]


def test_the_panel_of_a_screen_counts_minutes_and_not_tests(sitting):
    sat = sitting(protocol="screen").run(("start", "e"), ("panel", CLOSE))
    assert re.fullmatch(r"About \d+ min left, \d+ at most", sat.window.pages("panel")[0].words[1])


def test_the_examiner_can_go_on_after_the_session_ends_itself(sitting):
    config = {"protocols": {"paper": {"budget_min": 1}}}
    sat = sitting(config=config).run(("done", "return"), ("rest", "space"), (r"dots \d+", CLOSE))
    assert "time budget" in sat.window.words("done")
    assert [type_of(event) for event in sat.events()][-2:] == ["go_on", "stop"]


def test_trials_can_wait_for_the_examiner(sitting):
    sat = sitting(config={"display": {"advance": "examiner"}})
    sat.run(("ready 0", "left", "space"), ("ready 1", CLOSE))
    assert sat.names(r"(ready|dots) \d+") == ["ready 0", "dots 0", "ready 1"]


def test_failed_timing_is_never_scored_and_only_a_run_of_it_halts(sitting):
    sat = sitting()
    with pytest.raises(BedsideError, match="could not keep time in 5 trials"):
        sat.run(*[("dots 0", STALL)] * 4, *[("dots 1", STALL)] * 5)
    late = VoidCause.TIMING_FAILURE
    assert [getattr(e, "cause", None) for e in sat.events()] == [late] * 4 + [None] + [late] * 5
    assert len({event.trial.seed for event in sat.events()}) == 10
    assert sat.session.next_trial().index == 1


@pytest.mark.parametrize("page", ["start", "instruction", "practice", "correct", "rest"])
def test_closing_the_window_on_any_page_stops_the_session(sitting, page):
    assert sitting().run((page, CLOSE)).session.result().ending == "stopped"


def test_the_second_screen_is_live_but_never_drawn_during_the_dots(sitting):
    window = sitting().run(*STOP, second=True).window
    behind = {name.split()[0] for name in window.pages_during_panel_updates}
    assert behind == {"starting", "start", "fixation", "rest"}
    assert len({tuple(page.words) for page in window.examiner.pages}) > 20


def test_notices_come_before_the_first_trial(sitting):
    sat = sitting(config={"stimulus": {"dot_deg": 0.2}}).run(("start", CLOSE))
    assert sat.session.notices[0] in sat.window.pages("start")[0].words


def test_the_demo_runs_by_itself_and_says_on_every_page_that_it_is_simulated(sitting):
    sat = sitting(simulated=True, config=SHORT_TESTS)
    sat.run(responder=sat.choose, calibration=replace(calibration_for(), assumed=True))
    assert sat.session.result().ending == "finished"
    assert len(sat.window.pages("panel")) == 12
    assert all("simulated patient" in page.words[0] for page in sat.window.pages("(?!starting).*"))
    assert sat.window.time_s < 240


def test_escape_ends_the_demo(sitting):
    sat = sitting(simulated=True)
    sat.run(("dots 0", "escape"), ("stop", "y"), responder=sat.choose)
    assert sat.session.result().ending == "stopped"


@pytest.mark.parametrize(
    ("change", "cause"), [({"assumed": True}, "calibrated"), ({"distance_cm": 200}, "do not fit")]
)
def test_a_real_session_refuses_a_calibration_that_it_cannot_trust(sitting, change, cause):
    with pytest.raises(BedsideError, match=cause):
        sitting().run(calibration=replace(calibration_for(), **change))


@pytest.mark.parametrize(
    ("size_px", "mode"), [((1024, 768), "keys"), ((1366, 768), "touch"), ((2560, 1600), "keys")]
)
def test_every_page_stays_on_the_screen(sitting, size_px, mode):
    config = {"staircase": {"min_trials": 2, "max_trials": 2}}
    sat = sitting(mode=mode, config=config).run(
        ("rest", "s"),
        ("skip", "space"),
        ("rest", "escape"),
        ("stop", "space"),
        ("done", "e"),
        ("panel", CLOSE),
        size_px=size_px,
    )
    for page in sat.window.patient.pages:
        for mark in page.marks:
            width, height = mark.sprite.coverage.size
            assert 0 <= mark.left_px <= size_px[0] - width, page.name
            assert 0 <= mark.top_px <= size_px[1] - height, page.name


def test_the_pages_of_a_trial_look_the_same_whatever_its_answer(sitting):
    sat = sitting().run(*STOP)
    assert len({event.trial.correct_choice for event in sat.events("answer")}) == 2
    for name in ("fixation", "dots", "answer"):
        assert len({tuple(page.marks) for page in sat.window.pages(rf"{name} \d+")}) == 1
