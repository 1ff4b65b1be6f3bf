from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bedside_app import BedsideError
from bedside_app.domain.events import Answered
from bedside_app.domain.names import CANNOT_SEE
from bedside_app.domain.voids import VoidCause
from bedside_app.engine import apply, choose, replay
from bedside_app.records.event_rows import from_row, to_row
from bedside_app.session import Rest, Teaching
from models.lesion.model import reference_model
from models.thresholds.identity import TestName
from tests.support.patients import answer, attentive, raised, start, steady, wrong
from tests.support.ward import PROTOCOLS

ACTIONS = {
    "steady": lambda session: answer(session, steady, 25),
    "wrong": lambda session: answer(session, wrong, 9),
    "nothing": lambda session: session.saw_nothing(),
    "void": lambda session: session.void(),
    "undo": lambda session: session.undo(),
    "void last": lambda session: session.void_last_answer(),
    "skip": lambda session: session.skip("glare"),
    "skip task": lambda session: session.skip(whole_task=True),
    "unseen": lambda session: session.skip(CANNOT_SEE),
    "stop": lambda session: session.stop(),
    "go on": lambda session: session.go_on(),
    "pair": lambda session: session.complete_pair(),
    "acknowledge": lambda session: session.acknowledge(),
}


@settings(max_examples=120)
@given(
    st.sampled_from(PROTOCOLS),
    st.sampled_from([None, ["form"], ["speed", "coherence"]]),
    st.lists(st.sampled_from([*ACTIONS, "steady", "wrong"]), min_size=3, max_size=16),
)
def test_after_anything_the_stored_log_replays_to_the_same_step(protocol, tasks, actions):
    session = start(protocol=protocol, tasks=tasks)
    for action in actions:
        try:
            ACTIONS[action](session)
        except BedsideError as error:
            assert any(words in str(error) for words in ("ended", "undo", "is over", "No single"))
    log = [from_row(to_row(event)) for event in session.log]
    assert log == session.log
    assert choose(replay(session.info, log)) == session.next_step()
    found = session.result()
    assert found.minutes == pytest.approx(session.minutes_spent, abs=0.01)
    assert (found.ending is None) == (session.next_trial() is not None)


def test_apply_leaves_its_state_alone_and_takes_a_trial_that_was_never_chosen():
    session = start()
    answer(session, steady, 30)
    state = replay(session.info, session.log)
    step = choose(state)
    other = replace(step, task="radial", level=37.5, serves=step.serves._replace(task="radial"))
    after = apply(state, Answered("", other.shown(), other.correct_choice))
    assert (after.tests[other.serves].trials, state.tests[other.serves].trials) == (1, 0)
    assert choose(state) == step


def test_standard_takes_tasks_in_the_models_order_with_sides_that_cannot_be_foreseen():
    sides = []
    for seed in range(3):
        respond = attentive(seed, contra=2, scatter=False)
        shown = [t for t in answer(start(seed), respond) if t.kind == "test"]
        ordered = [TestName.parse(test).task for test in reference_model().order]
        assert [a.task for a, b in pairwise([*shown, None]) if not b or a.task != b.task] == list(
            dict.fromkeys(ordered)
        )
        sides += [trial.field == "left" for trial in shown]
    repeats = [a == b for a, b in pairwise(sides)]
    after_a_run = [repeats[n + 2] for n in range(len(repeats) - 2) if all(repeats[n : n + 2])]
    assert np.mean(repeats) == pytest.approx(0.5, abs=0.04)
    assert np.mean(after_a_run) == pytest.approx(0.5, abs=0.08)


def test_the_side_is_drawn_afresh_after_a_fixation_break_alone():
    session = start()
    answer(session, steady, 30)
    for reason, count in ((VoidCause.TIMING_FAILURE, 1), (VoidCause.FIXATION_BREAK, 2)):
        fields = set()
        for _ in range(10):
            session.void(reason)
            fields.add(session.next_trial().field)
        assert len(fields) == count


def test_teaching_and_rests_are_steps_and_do_not_come_at_every_change_of_test():
    session, steps = start(protocol="paper"), []
    while step := session.next_step():
        if isinstance(step, Teaching | Rest):
            steps.append(step)
            session.acknowledge()
        else:
            session.answer(steady(step))
    lessons = [step.task for step in steps if isinstance(step, Teaching) and not step.reminder]
    progress = [step.progress for step in steps if isinstance(step, Rest)]
    assert sorted(lessons) == sorted(session.settings.tasks)
    assert 3 <= len(progress) <= 7
    assert progress == sorted(progress)
    unacknowledged = start(protocol="paper")
    answer(unacknowledged, steady)
    assert unacknowledged.result() == session.result()


def test_voided_trials_take_time_and_a_limit_still_holds():
    session = start(config={"protocols": {"standard": {"budget_min": 3}}})
    answer(session, steady, 25)
    while session.next_trial():
        session.void(VoidCause.TIMING_FAILURE)
    assert (session.result().ending, round(session.minutes_spent)) == ("budget", 3)


def test_the_trial_just_answered_can_be_voided():
    session = start(protocol="paper")
    answer(session, steady, 20)
    before = session.result().tests[0]
    session.void_last_answer()
    after = session.result().tests[0]
    assert (after.trials, after.fixation_breaks) == (before.trials - 1, 1)


@pytest.mark.parametrize(("protocol", "side"), [("screen", "right"), ("rapid", "unknown")])
def test_the_screen_opens_with_coherence_and_going_on_repeats_no_trial(protocol, side):
    session = start(protocol=protocol, side=side)
    screened = answer(session, steady)
    assert (screened[0].task, session.result().ending) == ("coherence", "settled")
    assert "control" not in {trial.kind for trial in screened}  # good answers prove sight
    assert session.minutes_spent < 10
    session.go_on()
    shown = screened + answer(session, steady)
    assert len({trial.seed for trial in shown}) == len(shown)
    for test in session.result().tests:
        own = sum(trial.test == test.test and trial.kind == "test" for trial in shown)
        assert (test.status, test.trials) == ("complete", own)


def test_an_undecided_screen_ends_by_twenty_minutes():
    def runs_out_of_time(seed):
        session = start(seed, protocol="screen")
        answer(session, attentive(seed, contra=4, ipsi=4))
        assert session.minutes_spent <= 20
        return session.result().ending == "budget" and session.minutes_spent > 18

    assert any(map(runs_out_of_time, range(40)))


def test_a_subset_of_tasks_is_all_that_is_run():
    session = start(tasks=["speed", "form"])
    assert {trial.task for trial in answer(session, steady)} == {"speed", "form"}
    assert [test.status for test in session.result().tests] == ["complete"] * 4


def test_seeing_nothing_gives_a_blind_field_up_sooner_and_biases_no_threshold():
    def sit(seed, nothing):
        session, respond = start(seed, tasks=["form"]), attentive(seed, scatter=False)
        rng = np.random.default_rng(seed)
        while trial := session.next_trial():
            if trial.kind == "test" and trial.level < 12:  # too faint to see: a guess at best
                session.saw_nothing() if nothing else session.answer(rng.choice(trial.choices))
            else:
                session.answer(respond(trial))
        return [np.log10(test.threshold) for test in session.result().tests if test.scored]

    means = [np.mean([x for s in range(30) for x in sit(s, nothing)]) for nothing in (False, True)]
    assert means[0] == pytest.approx(means[1], abs=0.05)
    blind = start(protocol="screen")
    while blind.minutes_spent < 3 and (trial := blind.next_trial()):
        blind.saw_nothing() if trial.field == "left" else blind.answer(steady(trial))
    assert blind.result().fields["left"].state == "unseen"


@pytest.mark.parametrize("protocol", ["screen", "rapid"])
def test_completing_a_pair_in_the_middle_of_a_check_ends_with_a_stop(protocol):
    session, respond = start(protocol=protocol), raised(left=100)
    answer(session, respond, until=lambda trial: trial.kind == "control")
    session.complete_pair()
    answer(session, respond)
    assert (session.result().ending, session.result().conclusion.code) == ("stopped", "left_worse")


def test_a_skipped_trials_dots_never_come_back():
    session = start()
    skipped = session.next_trial()
    session.skip()
    assert session.next_trial().seed != skipped.seed
