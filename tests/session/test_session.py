import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bedside_app import BedsideError
from bedside_app.domain.names import CANNOT_SEE
from bedside_app.domain.voids import VoidCause
from bedside_app.scoring.summary import describe_score
from models.lesion.model import reference_model
from tests.support.patients import SETTINGS, answer, attentive, result_of, start, steady, wrong


def names_of(shown):
    return list(dict.fromkeys(trial.test for trial in shown if trial.kind == "test"))


def into_first_test(trials):
    session = start(protocol="paper")
    answer(session, steady, until=lambda trial: trial.kind == "test")
    answer(session, steady, trials)
    return session


@pytest.mark.parametrize(("side", "contra"), [("right", "left"), ("left", "right")])
def test_paper_runs_the_models_order_with_contra_opposite_the_lesion(side, contra):
    session = start(side=side, protocol="paper")
    shown = answer(session, steady)
    assert names_of(shown) == reference_model().order
    assert {t.field for t in shown if t.kind == "test" and "contra" in t.test} == {contra}
    assert [trial.index for trial in shown] == list(range(len(shown)))
    result = json.loads(json.dumps(session.result().to_dict()))
    for test in result["tests"]:
        assert test["trials"] == sum(t.test == test["test"] and t.kind == "test" for t in shown)
        assert test["low"] < SETTINGS.tasks[test["task"]].assumed_normal < test["high"]
    assert [step["test"] for step in result["prediction"]["history"]] == reference_model().order


@pytest.mark.parametrize("side", ["bilateral", "unknown", "none"])
def test_with_no_single_side_fields_are_named_and_paired_and_no_group_is_predicted(side):
    session = start(side=side, protocol="paper")
    names = names_of(answer(session, steady))
    assert names[:4] == [
        "discontinuity_left",
        "discontinuity_right",
        "direction_left",
        "direction_right",
    ]
    assert session.result().prediction is None


def test_no_data_gives_no_prediction_and_a_little_gives_a_weak_one():
    assert into_first_test(0).result().prediction is None
    for trials, words in ((1, "too few trials to say, partial"), (6, "or better, partial")):
        session = into_first_test(0)
        answer(session, lambda trial: trial.correct_choice, trials)
        first = session.result().tests[0]
        assert describe_score(first, SETTINGS.tasks[first.task]).endswith(words)
    session = into_first_test(3)
    session.stop("tired")
    result = session.result()
    assert session.next_trial() is None
    assert [test.status for test in result.tests] == ["partial"] + ["not_reached"] * 11
    assert len(result.prediction.likely) >= 3
    assert result.summary[-1].startswith("The results point to no lesion group")


def test_a_short_flawless_run_claims_no_more_than_its_interval():
    session = into_first_test(0)
    answer(session, lambda trial: trial.correct_choice, 12)
    first = session.result().tests[0]
    task = SETTINGS.tasks[first.task]
    assert first.threshold == task.hardest < first.high < first.person_high
    assert describe_score(first, task) == f"{task.format(first.person_high)} or better, partial"


def test_answers_are_balanced_and_history_does_not_give_them_away():
    runs = []
    for seed in range(4):
        shown = [
            t
            for t in answer(start(seed), attentive(seed))
            if t.kind == "test" and len(t.choices) == 2
        ]
        runs += [
            [t.choices.index(t.correct_choice) for t in shown if t.test == name]
            for name in names_of(shown)
        ]
    assert max(abs(2 * sum(run) - len(run)) for run in runs) <= SETTINGS.checks.max_imbalance
    repeats = np.mean([a == b for run in runs for a, b in pairwise(run)])
    rarer_one = np.mean([run[n] == (2 * sum(run[:n]) < n) for run in runs for n in range(len(run))])
    # The cap on imbalance moves both from 0.5, to about 0.47 and 0.53, with an SD of about 0.012.
    assert 0.42 < repeats < 0.54
    assert rarer_one < 0.58


@settings(max_examples=12)
@given(st.sampled_from(["standard", "paper"]), st.sets(st.integers(0, 70), max_size=3))
def test_a_slip_that_is_undone_brings_new_dots_and_leaves_the_scores_alone(protocol, slips):
    session, unbroken = start(protocol=protocol), start(protocol=protocol)
    for _ in range(80):
        if (trial := session.next_trial()) is None:
            break
        if trial.index in slips:
            session.answer(wrong(trial))
            session.undo()
            again = session.next_trial()
            assert (again.test, again.level) == (trial.test, trial.level)
            assert again.seed != trial.seed
        answer(session, steady, 1)
        answer(unbroken, steady, 1)
    assert session.result().tests == unbroken.result().tests
    assert session.minutes_spent == pytest.approx(unbroken.minutes_spent + len(slips) * 3 / 60)


def test_a_voided_trial_comes_again_with_new_dots_and_is_counted_but_not_scored():
    session = into_first_test(6)
    before, shown = session.result().tests[0], [session.next_trial()]
    for reason in [VoidCause.FIXATION_BREAK] * 9 + [VoidCause.TIMING_FAILURE]:
        session.void(reason)
        shown.append(session.next_trial())
    assert len({(trial.index, trial.test, trial.level) for trial in shown}) == 1
    assert len({trial.seed for trial in shown}) == 11
    assert len({trial.correct_choice for trial in shown}) == 2
    counts = {"fixation_breaks": 9, "repeated_trials": 1}
    assert session.result().tests[0] == before.model_copy(update=counts)


def test_skip_leaves_the_test_unscored_and_undo_takes_it_back():
    session = into_first_test(6)
    session.skip("glare")
    first = session.result().tests[0]
    assert (first.status, first.reason, first.threshold) == ("skipped", "glare", None)
    assert session.next_trial().test == "direction_contra"
    session.undo()
    assert session.result().tests == into_first_test(5).result().tests


def test_a_skip_because_the_dots_are_not_seen_is_never_reassuring():
    session = start()
    session.skip(CANNOT_SEE)
    answer(session, steady)
    result = session.result()
    assert (result.tests[0].status, result.prediction) == ("not_seen", None)
    assert "did not see the dots in the left field" in result.summary[0]


def test_a_stop_without_a_pair_offers_the_one_test_that_completes_it():
    session = start(protocol="paper")
    answer(session, steady, until=lambda trial: trial.task == "direction")
    assert session.outlook().pairing_test == "discontinuity_ipsi"
    session.stop("tired")
    session.complete_pair()
    assert names_of(answer(session, steady)) == ["discontinuity_ipsi"]
    assert (session.result().ending, session.outlook().pairing_test) == ("stopped", None)
    session.go_on()
    assert session.next_trial().test == "direction_contra"


def test_outlook_counts_down_and_says_when_the_recommended_length_is_reached():
    session, respond = start(protocol="paper"), attentive(2)
    expected_min, length = session.outlook().minutes_left, reference_model().recommended_length
    answer(session, respond, until=lambda trial: trial.test == reference_model().order[length - 1])
    assert not session.outlook().enough
    answer(session, respond, until=lambda trial: trial.test == reference_model().order[length])
    assert (session.outlook().enough, session.outlook().tests_left) == (True, 12 - length)
    answer(session, respond)
    assert session.minutes_spent == pytest.approx(expected_min, rel=0.25)


def test_errors_while_learning_are_no_sign_of_fatigue():
    session = start()
    answer(session, wrong, 5)
    assert session.outlook().fatigue is None


def test_slowing_and_control_errors_are_signs_of_fatigue():
    session = start()
    for response_s, sign in ((0.8, None), (2.0, "slower answers")):
        for _ in range(70):
            session.answer(steady(session.next_trial()), response_s)
        assert sign in session.outlook().fatigue if sign else session.outlook().fatigue is None
    for _ in range(2):
        answer(session, steady, until=lambda trial: trial.kind == "control")
        answer(session, wrong, 1)
    assert "control trials" in session.outlook().fatigue


def test_a_model_for_other_stimuli_measures_but_predicts_nothing_and_says_so_first():
    session = start(config={"stimulus": {"speed_deg_s": 4}}, protocol="rapid")
    assert "speed_deg_s 3 against 4" in session.notices[0]
    answer(session, steady, 100)
    result = session.result()
    assert any(test.scored for test in result.tests)
    assert (result.prediction, result.no_prediction in session.notices[0]) == (None, True)


def test_rapid_stops_itself_and_can_go_on_to_fill_in_the_profile():
    session = start(protocol="rapid")
    shown = answer(session, steady)
    assert session.result().ending == "settled"
    assert 2 <= len({trial.task for trial in shown}) < 6
    session.go_on()
    answer(session, steady)
    assert {test.status for test in session.result().tests} == {"complete"}


def test_rapid_thresholds_rest_on_their_own_trials():
    """These patients are far better than the model expects, yet the intervals hold them."""
    covered = []
    for seed in range(10):
        result = result_of(
            attentive(seed, contra=0.4, ipsi=0.4, scatter=False), seed, protocol="rapid"
        )
        for test in filter(lambda test: test.scored, result.tests):
            scale, task = SETTINGS.tasks[test.task].scale, SETTINGS.tasks[test.task]
            true = scale.to_level(scale.to_log(task.assumed_normal) + np.log10(0.4))
            covered.append(test.low <= true <= (test.high or np.inf))
    assert np.mean(covered) >= 0.9


def test_levers_work_alone_and_a_time_budget_ends_the_session():
    protocol_settings = {
        "placement": "bayesian",
        "order": "precomputed",
        "stop": "battery",
        "budget_min": 9,
    }
    session = start(protocol="mine", config={"protocols": {"mine": protocol_settings}})
    names = names_of(answer(session, attentive(3)))
    assert names == reference_model().order[: len(names)]
    assert session.result().ending == "budget"
    assert 9 <= session.minutes_spent < 10


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: start(side="rigth"), "lesion side must be one of"),
        (lambda: start(protocol="quick"), "screen, follow_up, .*rapid, standard, paper"),
        (lambda: start(tasks=["colour"]), "tasks must be one or more of direction"),
        (lambda: start(tasks=[]), "tasks must be one or more of direction"),
        (lambda: start(norms="nowhere.json"), "Cannot read the norms"),
        (lambda: start(patient=" "), "patient ID needs"),
        (lambda: start(patient=7), "must be text"),
        (lambda: start(patient="a\nb"), "line break"),
        (lambda: start(details={"age": 300}), "age"),
        (lambda: start(model="nowhere.json"), "Cannot read the model nowhere.json"),
        (lambda: start().answer("up"), "one of split, uniform"),
        (lambda: start().answer("split", float("nan")), "response_s"),
        (lambda: start().undo(), "no answer to undo"),
        (lambda: start().complete_pair(), "No single test"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(BedsideError, match=cause):
        mistake()
