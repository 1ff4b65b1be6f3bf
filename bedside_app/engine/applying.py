"""`apply` takes in any logged event, whichever trial it was and whichever version chose it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

from bedside_app.domain import events
from bedside_app.domain.events import Answered, Check, Event, Shown, after_undos
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Field, Slot, Verdict
from bedside_app.engine.progress import TestProgress
from bedside_app.engine.state import Sight, State
from bedside_app.scoring.evidence import prior_for
from bedside_app.scoring.sight import log_odds_able
from models.thresholds.psychometric import CRITERION

REPORTED_UNSEEN = Verdict("not_seen", "the examiner found that the dots were not seen")
# New values for some of a state's fields.
Changes = dict[str, Any]


def replay(info: SessionInfo, log: Iterable[Event]) -> State:
    return reduce(apply, log, State.before_testing(info))


def apply(state: State, event: Event) -> State:
    if isinstance(event, events.Undone):
        before = replay(state.info, after_undos((*state.log, event)))
        return replace(before, shown=state.shown, time=state.time)
    return replace(state, log=(*state.log, event), **_changes(state, event))


def _changes(state: State, event: Event) -> Changes:
    match event:
        case Answered():
            return _shown(state, event) | _answered(state, event)
        case events.Voided(cause=cause):
            breaks = state.fixation_breaks + (cause == "fixation_break")
            return _shown(state, event) | {"fixation_breaks": breaks}
        case events.Skipped():
            return _skipped(state, event)
        case events.Stopped():
            return {"ending": "stopped"}
        case events.WentOn():
            return _reopened(state) | _prior_after(state, event)
        case events.PairRequested(test=test):
            return _reopened(state) | {"requested_test": test, "block": None, "checks": {}}
        case events.SideCorrected(side=side):
            return {"side": side, "prior": prior_for(state.info, side, state.log)}
        case events.Resumed(response_mode=mode):
            return {"response_mode": mode or state.response_mode, "explained": ()}
        case events.Taught(task=task):
            return _explained(state, task) | {"may_rest": False}
        case events.Rested():
            return {"rested_at_s": state.time.seconds, "may_rest": False}
        case events.CheckBegan(check=check):
            return {"checks": {**state.checks, check: ()}}
        case events.CheckEnded(check=check, passed=passed):
            checks = {other: given for other, given in state.checks.items() if other != check}
            return _check_ended(state, check, passed) | {"checks": checks}
        case events.PracticeWithdrawn(task=task):
            return {
                "practice_passed": {
                    t: place for t, place in state.practice_passed.items() if t != task
                }
            }
        case events.BlockBegan():
            return {"block": event, "block_trials": 0, "may_rest": True}
        case events.TestClosed(test=test, verdict=verdict):
            return _closed(state, [test], verdict)
        case events.FieldGivenUp(field=field):
            return _sight(state, field, unseen=True) | {"reported_unseen": None}
        case events.Ended(ending=ending):
            nothing_under_way: Changes = {"requested_test": None, "block": None, "checks": {}}
            return {"ending": ending} | nothing_under_way | _prior_after(state, event)
    raise TypeError(event)


def _skipped(state: State, skip: events.Skipped) -> Changes:
    """A test that has closed stays as it is, but a check that still serves it ends."""
    waiting = [slot for slot in skip.tests if not state.tests[slot].closed]
    verdict = REPORTED_UNSEEN if skip.cannot_see else Verdict("skipped", skip.reason)
    changes = _closed(state, waiting, verdict) | {
        "checks": {c: given for c, given in state.checks.items() if c.serves not in skip.tests},
        "reported_unseen": skip.tests[0] if skip.cannot_see else None,
        "shown": state.shown + 1,  # the patient may have seen the skipped trial's dots
    }
    if skip.cannot_see:
        changes |= _sight(state, skip.tests[0].field, reported_unseen=True)
    return changes


def _reopened(state: State) -> Changes:
    ending = {state.ending} if state.ending else set()
    return {"ending": None, "overridden_endings": state.overridden_endings | ending}


def _prior_after(state: State, event: Event) -> Changes:
    """Ending or going on can change the bound for a deficit, which the prior holds."""
    return {"prior": prior_for(state.info, state.side, (*state.log, event))}


def _shown(state: State, event: Answered | events.Voided) -> Changes:
    return _explained(state, event.trial.task) | {
        "shown": state.shown + 1,
        "time": state.time.after(state.settings, event),
        "may_rest": False,
    }


def _explained(state: State, task: str) -> Changes:
    return {"explained": (*(other for other in state.explained if other != task), task)}


def _answered(state: State, answer: Answered) -> Changes:
    trial, counts = answer.trial, state.correct_choice_counts
    key = trial.task, trial.field, trial.kind, trial.correct_choice
    changes: Changes = {
        "answered": state.answered + 1,
        "evidence": state.evidence.after(answer),
        "correct_choice_counts": {**counts, key: counts.get(key, 0) + 1},
    }
    if trial.kind == "test":
        return changes | _after_test_trial(state, answer)
    if trial.kind == "control" and trial.field != "centre":
        figures = (*state.sight[trial.field].figures, answer)
        changes |= _sight(state, trial.field, figures=figures)
    if check := next((check for check in state.checks if _is_part_of(trial, check)), None):
        return changes | {"checks": {**state.checks, check: (*state.checks[check], answer)}}
    if trial.kind == "practice" and trial.field != "centre":
        changes["side_practice"] = (*state.side_practice, trial.field)
    return changes


def _is_part_of(trial: Shown, check: Check) -> bool:
    return (trial.kind, trial.task, trial.field) == (check.kind, check.task, check.place)


def _after_test_trial(state: State, answer: Answered) -> Changes:
    slot, settings = answer.trial.serves, state.settings
    learning = state.evidence.learning(slot.task)
    test = state.tests[slot].after(answer.trial.level, answer.correct, settings, learning)
    sight = state.sight[slot.field]
    changes = {"tests": {**state.tests, slot: test}, "block_trials": state.block_trials + 1}
    changes |= _sight(
        state,
        slot.field,
        trials_since_check=sight.trials_since_check + 1,
        saw_nothing=sight.saw_nothing + answer.saw_nothing,
        log_odds_answering=sight.log_odds_answering
        + log_odds_able(answer.correct, CRITERION, test.fit.scale.guess_rate),
    )
    # Good answers in either field show that the patient is still at the task, as a recheck would.
    if test.log_odds_answering >= math.log(settings.checks.recheck_odds):
        return changes | {
            "tests": _after_showing_ability({**state.tests, slot: test}),
            "ability_shown": state.ability_shown | {slot.task},
        }
    return changes


def _after_showing_ability(tests: Mapping[Slot, TestProgress]) -> dict[Slot, TestProgress]:
    """Records the ability in each test that has had trials since the patient last showed it."""
    return {
        slot: test.after_showing_ability() if test.log_odds_answering else test
        for slot, test in tests.items()
    }


def _check_ended(state: State, check: Check, passed: bool) -> Changes:
    if check.purpose == "practice":
        return (
            {"practice_passed": {**state.practice_passed, check.task: check.place}}
            if passed
            else {}
        )
    if check.purpose == "survey":
        return {}
    if check.kind == "control" and check.place != "centre":
        sight = _sight_after(state.sight[check.place], check, passed)
        return {"sight": {**state.sight, check.place: sight}}
    if passed:
        return {"tests": _after_showing_ability(state.tests)}
    # Figures missed by a patient who then fails the task itself say nothing of a field.
    task = {check.task}
    return {
        "sight": {f: s._replace(missed_with=s.missed_with - task) for f, s in state.sight.items()}
    }


def _sight_after(sight: Sight, check: Check, passed: bool) -> Sight:
    long, sight = check.purpose == "long_field", sight._replace(trials_since_check=0)
    if not passed:
        missed = sight.missed_with | {check.task} if long else sight.missed_with
        return sight._replace(passes=0, suspect=True, missed_with=missed)
    if check.purpose == "spot":
        return sight._replace(spot_checks=sight.spot_checks + 1)
    return sight._replace(
        passes=sight.passes + 1,
        passed_long_check=sight.passed_long_check or long,
        passed_with=sight.passed_with | {check.task},
        missed_with=frozenset(),
        saw_nothing=0,
    )


def _sight(state: State, field: Field, **changes: Any) -> Changes:
    return {"sight": {**state.sight, field: state.sight[field]._replace(**changes)}}


def _closed(state: State, slots: Iterable[Slot], verdict: Verdict) -> Changes:
    closed = {slot: replace(state.tests[slot], closed=verdict) for slot in slots}
    return {
        "tests": {**state.tests, **closed},
        "checks": {c: given for c, given in state.checks.items() if c.serves not in closed},
    }
