from collections import Counter
from functools import cache
from itertools import count

import pytest

from bedside_app.domain.names import PARTS
from bedside_app.research.simulation.screening import DEFICITS, Scenario, sit_scenario
from tests.support.patients import SETTINGS, answer, raised, start, steady, wrong
from tests.support.rates import happens_at_usual_rate


def screened(respond, **options):
    session = start(protocol="screen", **options)
    return session, answer(session, respond)


def test_a_healthy_patient_is_shown_every_task_in_order_and_cleared_on_each():
    session, shown = screened(steady)
    assert list(dict.fromkeys(trial.task for trial in shown)) == SETTINGS.screen.tasks
    result = session.result()
    assert (result.conclusion.code, result.ending) == ("fields_alike", "settled")
    assert result.conclusion.tasks == dict.fromkeys(SETTINGS.tasks, "alike")
    assert result.minutes < 12


def test_a_screen_that_is_stopped_names_what_is_cleared_and_what_was_not_reached():
    session = start(protocol="screen")
    answer(session, steady, until=lambda trial: trial.task == "discontinuity")
    session.stop()
    conclusion = session.result().conclusion
    assert conclusion.code == "alike_so_far"
    assert set(conclusion.tasks_with("alike")) == {"coherence", "direction"}
    assert "not tested: speed, discontinuity, form from motion and radial" in conclusion.headline


@pytest.mark.parametrize("task", ["direction", "discontinuity", "speed"])
def test_a_deficit_on_one_task_is_found_there_and_ends_the_screen(task):
    impaired = raised(left=8)
    session, _ = screened(lambda trial: impaired(trial) if trial.task == task else steady(trial))
    conclusion = session.result().conclusion
    assert (conclusion.code, conclusion.tasks_with("left_worse")) == ("left_worse", [task])
    later = SETTINGS.screen.tasks[SETTINGS.screen.tasks.index(task) + 1 :]
    assert set(conclusion.tasks_with("not_done")) == set(later)


def test_fewer_than_six_tasks_are_named():
    session, _ = screened(steady, tasks=["coherence", "form"])
    conclusion = session.result().conclusion
    assert conclusion.code == "fields_alike"
    assert "coherence and form from motion (the only tasks given)" in conclusion.headline


def test_a_task_whose_easiest_motion_is_failed_is_not_cleared():
    session, _ = screened(
        lambda t: wrong(t) if (t.task, t.kind != "control") == ("form", True) else steady(t)
    )
    conclusion = session.result().conclusion
    assert (conclusion.code, conclusion.tasks["form"]) == ("alike_so_far", "undecided")


def test_going_on_takes_the_batterys_bound_and_repeats_no_trial():
    session, shown = screened(steady)
    bounds = session.info.assumptions.bounds
    assert session._state.prior.bound_for_worse == bounds.worse < bounds.worse_in_battery
    session.go_on()
    assert session._state.prior.bound_for_worse == bounds.worse_in_battery
    shown += answer(session, steady, 60)
    counts = Counter((trial.task, trial.field) for trial in shown if trial.kind == "test")
    assert {(test.task, test.field): test.trials for test in session.result().tests} == counts


def test_going_on_after_completing_a_pair_gives_a_trial():
    protocol_settings = {"protocols": {"screen": {"fields": "blocked", "budget_min": 2}}}
    session, _ = screened(steady, config=protocol_settings)
    session.complete_pair()
    answer(session, steady)
    session.go_on()
    assert session.next_trial()


@pytest.mark.parametrize("lost", [PARTS, ("upper",), ("lower",)])
def test_a_lost_field_is_mapped_part_by_part_and_the_seeing_field_is_screened(lost):
    session = start(protocol="screen")
    while trial := session.next_trial():
        if trial.field == "left" and trial.part in (*lost, None):
            session.saw_nothing()
        else:
            session.answer(steady(trial))
    result = session.result()
    assert result.fields["left"].parts == {p: "missed" if p in lost else "seen" for p in PARTS}
    assert result.conclusion.headline.startswith("The patient did not see the dots")
    assert all(test.scored for test in result.tests if test.field == "right")
    assert result.fields["right"].cleared_tasks
    assert "on every task" not in result.conclusion.headline


@pytest.mark.parametrize("says_so", [True, False])
def test_two_in_five_trials_missed_on_one_side_is_neither_blindness_nor_a_deficit(says_so):
    session, on_left, guesses = start(protocol="screen"), 0, count()
    while trial := session.next_trial():
        on_left += trial.field == "left"
        if trial.field != "left" or on_left % 5 > 1:
            session.answer(steady(trial))
        elif says_so:
            session.saw_nothing()
        else:
            lucky = next(guesses) % len(trial.choices) == 0
            session.answer(trial.correct_choice if lucky else wrong(trial))
    result = session.result()
    assert [result.omissions[field].flagged for field in ("left", "right")] == [True, False]
    assert result.conclusion.code not in (*DEFICITS, "not_testable")
    assert "Examine for neglect" in result.alerts[0]


@pytest.mark.parametrize(
    ("deficit", "codes", "usual", "broken"),
    [(1, DEFICITS, 0.05, 0.35), (1, ["fields_alike"], 0.55, 0.1), (3, ["left_worse"], 0.85, 0.4)],
)
def test_simulated_people_are_sorted_at_about_the_benchmarks_rates(deficit, codes, usual, broken):
    def is_given_the_code(seed):
        result = screened_person(deficit, seed)
        assert result.minutes <= 20
        return result.conclusion.code in codes

    assert happens_at_usual_rate(is_given_the_code, usual=usual, broken=broken)


@cache
def screened_person(deficit, seed):
    return sit_scenario(Scenario(left=deficit), SETTINGS, (5, seed)).result()
