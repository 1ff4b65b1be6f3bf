"""The decisions that follow from a check's outcome.

Chance performance can mean a blind field, a task not understood, a patient who has faded or a
motion deficit. Only the last may be scored, so each failure is followed by the check that tells
them apart.
"""

import math
from collections.abc import Iterable

from bedside_app.domain.events import (
    Check,
    CheckBegan,
    CheckPurpose,
    Decision,
    Ended,
    FieldGivenUp,
    PracticeWithdrawn,
    TestClosed,
)
from bedside_app.domain.names import (
    FIELDS,
    Place,
    Slot,
    Status,
    Verdict,
    contralesional_field,
    other_field,
)
from bedside_app.engine.checks import field_check, recheck
from bedside_app.engine.state import State
from bedside_app.scoring.thresholds import levels_of

NOT_SEEN = Verdict("not_seen", "the dots were not seen in this field")
NOT_UNDERSTOOD = Verdict("not_understood", "practice was not passed anywhere")
RECHECK_FAILED = Verdict("unreliable", "an easy level that was passed earlier now failed")
FIGURES_FAILED = Verdict("unreliable", "this task's still figures were missed in both fields")
GUESSING = Verdict("unreliable", "the answers were no better than guessing")
# When a patient has faded, an earlier test also loses its score if its last answers favour
# guessing by these log odds.
_FADING_LOG_ODDS = 1


def consequences(state: State, check: Check, passed: bool) -> list[Decision]:
    """`state` is the one in which the check got its last answer."""
    slot = check.serves
    match check.purpose, passed:
        case "practice", False:
            return _after_failed_practice(state, check)
        case "best_task_after_practice", True:
            return _not_understood(state, slot)
        case "recheck", False:
            return _after_failed_recheck(state, slot)
        case "best_task" | "best_task_after_practice", False:
            return _faded(state)
        case "field" | "spot", False:
            return [CheckBegan(check._replace(purpose="long_field", part=None))]
        case "long_field", False if check.place == slot.field:
            return [CheckBegan(recheck(state, slot))]
        case "any_figure", True:
            return [Ended("no_motion")]
        case "any_figure", False if check.place == FIELDS[0]:
            return [CheckBegan(check._replace(place=FIELDS[1]))]
        case "any_figure", False:
            return [*_close(_not_understood_tests(state), GUESSING), Ended("guessing")]
    return []


def settle_failed_fields(state: State) -> list[Decision]:
    """Gives up a field whose figures failed, or begins the check that decides whether to."""
    if state.reported_unseen:
        return _give_up(state, state.reported_unseen)
    for field, sight in state.sight.items():
        if sight.unseen:
            if still_open := [slot for slot in state.open_tests() if slot.field == field]:
                return [_closed_unseen(state, slot) for slot in still_open]
            continue
        for task in sorted(sight.missed_with):
            slot = Slot(task, field)
            if not state.tests[slot].closed and (decisions := _field_or_figures(state, slot)):
                return decisions
    return []


def close_scored(state: State, slot: Slot, status: Status) -> TestClosed:
    return TestClosed(slot, Verdict(status, levels=levels_of(status, state.tests[slot].fit)))


def _field_or_figures(state: State, slot: Slot) -> list[Decision]:
    """After a field failed: is the fault the field's, or are this task's figures unclear?

    It is the field's if the figures pass in the other one, or if another task's failed too.
    """
    other = other_field(slot.field)
    sight, others = state.sight[slot.field], state.sight[other]
    if len(sight.missed_with) > 1 or slot.task in others.passed_with:
        return _give_up(state, slot)
    if others.unseen or slot.task in others.missed_with:
        return _close(state.open_tests(slot.task), FIGURES_FAILED)
    if any(check.place == other for check in state.checks):
        return []
    return [CheckBegan(field_check(state, slot, other))]


def _give_up(state: State, failed: Slot) -> list[Decision]:
    """Only a test that was done well keeps its score: the field must have been seen then."""
    decisions: list[Decision] = [FieldGivenUp(failed.field)]
    for slot, test in state.tests.items():
        if slot.field != failed.field or state.verdict(slot).status == "not_seen":
            continue
        if slot == failed:
            decisions.append(TestClosed(slot, NOT_SEEN))
        elif not (test.closed and test.done_well):
            decisions.append(_closed_unseen(state, slot))
    return decisions


def _closed_unseen(state: State, slot: Slot) -> TestClosed:
    if state.tests[slot].done_well:
        return close_scored(state, slot, "partial")
    return TestClosed(slot, NOT_SEEN)


def _after_failed_practice(state: State, check: Check) -> list[Decision]:
    """Practice that fails at the centre is tried again in the field that should be the better."""
    fields = [field for field in FIELDS if not state.sight[field].unseen]
    better = [field for field in fields if field != contralesional_field(state.side)] or fields
    places: list[Place] = ["centre", *better]
    if check.place in places[:-1]:
        return [CheckBegan(check._replace(place=places[places.index(check.place) + 1]))]
    if state.practice_passed:
        return [_best_task(state, "best_task_after_practice", check.serves, state.practice_passed)]
    return _not_understood(state, check.serves)


def _not_understood(state: State, slot: Slot) -> list[Decision]:
    decisions = _close(state.open_tests(slot.task), NOT_UNDERSTOOD)
    failed = {slot.task} | {each.task for each in _not_understood_tests(state)}
    too_many = min(state.settings.checks.max_tasks_failed, len(state.settings.tasks))
    if not state.practice_passed and len(failed) >= too_many:
        decisions.append(CheckBegan(Check("any_figure", slot.task, FIELDS[0], slot)))
    return decisions


def _not_understood_tests(state: State) -> list[Slot]:
    return [slot for slot in state.tests if state.verdict(slot).status == "not_understood"]


def _after_failed_recheck(state: State, slot: Slot) -> list[Decision]:
    decisions = _close(dict.fromkeys([slot, *state.under_way()]), RECHECK_FAILED)
    tasks = list(state.practice_passed)
    if slot.task in tasks and slot.task not in state.ability_shown:
        decisions.append(PracticeWithdrawn(slot.task))
        tasks.remove(slot.task)
    return [*decisions, _best_task(state, "best_task", slot, tasks)] if tasks else decisions


def _best_task(state: State, purpose: CheckPurpose, serves: Slot, tasks: Iterable[str]) -> Decision:
    """Begins a check on the one of these tasks that the patient did best."""

    def ease(task: str) -> float:
        """How far below the easiest level the task's better threshold surely lies."""
        tests = [state.tests[Slot(task, field)] for field in FIELDS]
        margins = [test.fit.scale.top - test.estimate.high for test in tests if test.done_well]
        return max(margins, default=-math.inf)

    task = max(tasks, key=ease)
    return CheckBegan(Check(purpose, task, state.practice_passed[task], serves))


def _faded(state: State) -> list[Decision]:
    def was_fading(slot: Slot) -> bool:
        log_odds = sum(state.log_odds_answering(slot))
        return state.verdict(slot).scored and log_odds < -_FADING_LOG_ODDS

    return [*_close(filter(was_fading, state.tests), RECHECK_FAILED), Ended("faded")]


def _close(slots: Iterable[Slot], verdict: Verdict) -> list[Decision]:
    return [TestClosed(slot, verdict) for slot in slots]
