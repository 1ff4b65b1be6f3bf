import json

import pytest

from bedside_app.domain.names import CANNOT_SEE
from bedside_app.domain.voids import VoidCause
from bedside_app.scoring.summary import percent
from tests.support.patients import answer, guessing_when, raised, start, steady, wrong
from tests.support.stored import clinic_model
from tests.support.ward import PROTOCOLS


def result(respond, count=10_000, **options):
    session = start(**{"protocol": "screen"} | options)
    answer(session, respond, count)
    session.stop()
    return session.result()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_result_has_a_conclusion_at_every_moment_and_it_leads(protocol):
    session, given = start(protocol=protocol), 0
    for _ in range(12):
        result_json = json.loads(json.dumps(session.result().to_dict()))
        assert result_json["conclusion"].keys() >= {
            "code",
            "headline",
            "ratio",
            "low",
            "high",
            "tasks",
        }
        assert result_json["reliability"] == {
            "grade": "good" if given >= 30 else None,
            "reasons": [],
        }
        assert result_json["summary"][0] == result_json["conclusion"]["headline"]
        assert result_json["conclusion"]["code"] in ("undecided", "alike_so_far", "fields_alike")
        given += len(answer(session, steady, 7))


@pytest.mark.parametrize(
    ("side", "left", "right", "code", "check_side"),
    [
        ("right", 4, 1, "left_worse", False),
        ("left", 1, 4, "right_worse", False),
        ("left", 4, 1, "left_worse", True),
        ("unknown", 1, 4, "right_worse", False),
    ],
)
def test_the_worse_field_is_named_and_the_ratio_is_left_over_right(
    side, left, right, code, check_side
):
    found = result(raised(left, right), side=side)
    assert (found.conclusion.code, found.ending) == (code, "settled")
    assert found.conclusion.low > 1 if left > right else found.conclusion.high < 1
    assert "severe" not in found.conclusion.headline  # the easiest level was never failed
    assert ("check the side" in found.conclusion.headline) == check_side
    assert (found.prediction is None) == (check_side or side == "unknown")
    worse = found.fields["left" if left > right else "right"]
    assert (worse.state, set(worse.parts.values())) == ("impaired", {"seen"})


def test_a_field_that_fails_the_easiest_level_reads_as_severe():
    found = result(guessing_when(lambda t: (t.field, t.kind) == ("left", "test"), 1))
    assert "severe" in found.conclusion.headline
    assert (found.conclusion.code, found.fields["left"].state) == ("left_worse", "severe")


def test_a_field_is_never_called_impaired_before_it_is_known_to_be_seen():
    session = start(protocol="screen")
    respond = guessing_when(lambda trial: trial.field == "left", 1)
    while answer(session, respond, 1):
        assert session.result().conclusion.code in ("undecided", "not_testable")
    assert session.result().not_testable_cause == "unseen"


def test_both_fields_raised_says_against_what():
    with_norms = result(raised(3.5, 3.5), model=clinic_model()).conclusion
    assert with_norms.code == "both_raised"
    assert "above the clinic's norms" in with_norms.headline
    assert result(raised(4.5, 4.5)).conclusion.code == "undecided"
    without = result(raised(30, 30)).conclusion
    assert without.code == "both_raised"
    assert "no norms" in without.headline


def test_few_answers_are_never_reassurance():
    found = result(steady, 22)
    assert found.conclusion.code in ("undecided", "alike_so_far")
    assert sum(found.prediction.probabilities.values()) == pytest.approx(1)
    said = " ".join([*found.summary, *(finding.label for finding in found.prediction.findings)])
    assert "no motion deficit" not in said.lower()
    assert "frontal" not in said
    assert result(steady).prediction.findings[0].label.startswith("No motion deficit")


@pytest.mark.parametrize(
    ("reason", "voids_each", "grade"),
    [
        (VoidCause.FIXATION_BREAK, 0.02, "good"),
        (VoidCause.FIXATION_BREAK, 0.2, "doubtful"),
        (VoidCause.FIXATION_BREAK, 1, "poor"),
        (VoidCause.TIMING_FAILURE, 0.25, "doubtful"),
        ("a nurse came in", 0.25, "doubtful"),
    ],
)
def test_voids_weigh_on_reliability(reason, voids_each, grade):
    session = start(protocol="paper")
    for trial in range(1, 101):
        if int(trial * voids_each) > int((trial - 1) * voids_each):
            session.void(reason)
        answer(session, steady, 1)
    found = session.result()
    assert (found.reliability.grade, bool(found.alerts)) == (grade, grade != "good")
    assert (found.conclusion.code == "not_testable") == (grade == "poor")


def test_one_void_in_five_trials_is_doubtful_however_few():
    session = start()
    answer(session, steady, 4)
    session.void()
    assert session.result().reliability.grade == "doubtful"


def test_control_errors_count_field_by_field():
    slips = iter([True, False, False, False] * 100)

    def respond(trial):
        slip = (trial.kind, trial.field) == ("control", "right") and next(slips)
        return wrong(trial) if slip else steady(trial)

    found = result(respond, protocol="standard")
    assert found.omissions["right"].figures_missed > found.omissions["left"].figures_missed == 0
    assert "right" in found.alerts[0]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_examiner_gives_a_field_up_by_the_same_rule_as_the_checks(protocol):
    session = start(protocol=protocol)
    answer(session, raised(4, 1), 22)
    session.skip(CANNOT_SEE, field="left")
    assert "left" not in {trial.field for trial in answer(session, steady, 200)}
    found = session.result()
    assert {test.status for test in found.tests if test.field == "left"} == {"not_seen"}
    assert (found.conclusion.code, found.prediction) == ("not_testable", None)


def test_a_test_done_well_in_a_field_given_up_is_not_shown_beside_unknown():
    session = start(protocol="paper")
    answer(session, steady, until=lambda trial: trial.task == "direction")
    session.skip(CANNOT_SEE)
    found = session.result()
    assert [test.status for test in found.tests[:2]] == ["complete", "not_seen"]
    assert "unknown" not in " ".join(found.summary)
    assert "could do these there: discontinuity" in found.alerts[0]
    assert found.prediction is None


def test_the_interval_that_is_read_covers_the_person_and_not_just_the_run():
    for test in result(steady, protocol="paper", count=200).tests[:2]:
        assert test.person_low < test.low < test.high < test.person_high


def test_no_probability_reads_as_near_certainty():
    assert [percent(p) for p in (0.9, 0.91, 1)] == ["90%", "over 90%", "over 90%"]


def test_the_examiners_word_gives_up_a_field_whose_test_has_closed():
    session = start(tasks=["coherence"])
    respond = raised(left=100)
    answer(session, respond, until=lambda _: session.result().tests[0].status == "beyond_range")
    session.skip(CANNOT_SEE, field="left")
    found = session.result()
    assert (found.not_testable_cause, found.prediction) == ("unseen", None)
    assert "failed" not in " ".join(found.summary)


def test_a_raised_test_that_awaits_its_checks_is_said_and_forbids_reassurance():
    session = start(protocol="screen")
    answer(session, raised(left=5), until=lambda trial: trial.part == "outer")
    session.stop()
    assert "the left field looks impaired, but the checks" in session.result().conclusion.headline
    session = start()
    answer(session, steady, until=lambda trial: trial.task == "form")
    assert session.result().conclusion.code == "alike_so_far"
    answer(session, raised(left=100), until=lambda trial: trial.kind == "test")
    answer(session, raised(left=100), 6)
    assert session.result().conclusion.tasks["form"] == "undecided"


def test_a_check_that_was_passed_stands_when_its_task_is_skipped():
    session, respond = start(protocol="screen"), raised(left=5)
    answer(session, respond, until=lambda trial: trial.part == "outer")
    answer(session, respond)
    session.go_on()
    session.skip(whole_task=True)
    answer(session, respond, 150)
    assert set(session.result().fields["left"].parts.values()) == {"seen"}


def test_tasks_not_understood_narrow_what_is_called_alike():
    found = result(lambda t: wrong(t) if t.task == "coherence" else steady(t))
    assert found.conclusion.code == "alike_so_far"
    assert "undecided: coherence" in found.conclusion.headline
    assert not found.prediction.reassures


def test_running_out_of_time_with_no_task_understood_is_not_testable():
    found = result(wrong, config={"protocols": {"screen": {"budget_min": 1.2}}})
    assert (found.ending, found.not_testable_cause) == ("budget", "not_understood")
