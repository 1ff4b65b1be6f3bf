"""What the examiner needs to decide whether to go on."""

from dataclasses import dataclass, replace
from statistics import median

from bedside_app.domain.events import Answered, answers
from bedside_app.domain.names import FINISHED, Slot, can_go_on
from bedside_app.engine.lesion_belief import predicts
from bedside_app.engine.order import verdicts
from bedside_app.engine.plans import plan_for
from bedside_app.engine.plans.battery import CHECK_MINUTES
from bedside_app.engine.state import State

# A level this far above a test's threshold is one that the patient passes with ease.
_EASY_MARGIN_LOG10 = 0.3
_MIN_TIMED_ANSWERS = 20


@dataclass(frozen=True, kw_only=True)
class Outlook:
    tests_left: int
    tests_begun: int  # of those that are left
    minutes_left: float  # for a typical patient
    longest_minutes_left: float
    enough: bool  # the model's recommended length is reached, and tests remain
    fatigue: str | None  # a sentence, when there are signs
    pairing_test: str | None  # when no task is done in both fields, the test that would do it
    can_go_on: bool  # the session has ended, and `go_on` would take it up again


def outlook(state: State) -> Outlook:
    open_count, pairing = len(state.open_tests()), pairing_test(state)
    over = not can_go_on(state.ending, open_count)
    finished = sum(state.verdict(slot).status in FINISHED for slot in state.tests)
    recommended = predicts(state) and finished >= state.info.model.recommended_length
    return Outlook(
        tests_left=0 if over else open_count,
        tests_begun=0 if over else sum(state.tests[s].trials > 0 for s in state.open_tests()),
        minutes_left=0 if over else minutes_left(state),
        longest_minutes_left=0 if over else minutes_left(state, longest=True),
        enough=recommended and not over,
        fatigue=None if over else _fatigue(state),
        pairing_test=pairing.name(state.side) if pairing else None,
        can_go_on=state.ending is not None and not over,
    )


def pairing_test(state: State) -> Slot | None:
    """With no task scored in both fields, the first test that would complete a pair."""
    waiting = state.open_tests()
    done = [slot for slot, verdict in verdicts(state).items() if verdict.scored]
    if any(slot.partner in done for slot in done) or not can_go_on(state.ending, len(waiting)):
        return None
    return next((slot.partner for slot in done if slot.partner in waiting), None)


def minutes_left(state: State, *, longest: bool = False) -> float:
    """The time still to come or, if the session has ended, the time that going on would take."""
    if state.ending:
        state = replace(state, overridden_endings=state.overridden_endings | {state.ending})
    plan = plan_for(state)
    needed = plan.longest_minutes_left() if longest else plan.usual_minutes_left()
    allowed = plan.time_limit_min + (CHECK_MINUTES if longest else 0) - state.time.minutes
    return max(min(needed, allowed), 0)


def _fatigue(state: State) -> str | None:
    rules, given = state.settings.fatigue, _since_learning(answers(state.log))
    earlier, recent = given[: -rules.recent_trials], given[-rules.recent_trials :]
    # Errors in a blind field, or on a task not understood, are no sign of tiring.
    errors = [
        answer
        for answer in recent
        if not answer.correct
        and state.verdict(answer.trial.serves).status not in ("not_seen", "not_understood")
    ]
    signs = []
    if sum(answer.trial.kind == "control" for answer in errors) >= rules.control_errors:
        signs.append("errors on control trials")
    if sum(_was_easy(state, answer) for answer in errors) >= rules.easy_errors:
        signs.append("errors at easy levels")
    before, now = (
        [answer.response_s for answer in part if answer.trial.kind == "test" and answer.response_s]
        for part in (earlier, recent)
    )
    timed = min(len(before), len(now)) >= _MIN_TIMED_ANSWERS
    if timed and median(now) > rules.slowing * median(before):
        signs.append("slower answers")
    return f"Signs of fatigue: {', '.join(signs)}. Offer a rest, or stop." if signs else None


def _since_learning(given: list[Answered]) -> list[Answered]:
    """Drops each task's answers before its first test trial, when errors are part of learning."""
    learnt, kept = set(), []
    for answer in given:
        if answer.trial.kind == "test":
            learnt.add(answer.trial.task)
        if answer.trial.task in learnt:
            kept.append(answer)
    return kept


def _was_easy(state: State, answer: Answered) -> bool:
    trial, test = answer.trial, state.tests[answer.trial.serves]
    if trial.kind != "test":
        return trial.kind == "practice"
    return test.fit.scale.to_log(trial.level) > test.estimate.median + _EASY_MARGIN_LOG10
