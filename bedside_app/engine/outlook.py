"""What the examiner needs to decide whether to go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from bedside_app.domain.events import Event, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import RESUMABLE
from bedside_app.engine.state import State

# A level this far above a test's threshold is one that the patient passes with ease.
_EASY_MARGIN_LOG10 = 0.3
_MIN_TIMED_ANSWERS = 20


@dataclass(frozen=True, kw_only=True)
class Outlook:
    tests_left: int
    minutes_left: float
    enough: bool  # the model's recommended length is reached, and tests remain
    fatigue: str | None  # a sentence, when there are signs
    pairing_test: str | None  # when no task is done in both fields, the test that would do it
    can_go_on: bool  # the session has ended, and `go_on` would take it up again


def outlook(info: SessionInfo, state: State, events: Sequence[Event]) -> Outlook:
    planner = state.procedure.planner
    over = state.ending not in RESUMABLE
    waiting, pairing = [] if over else planner.open_tests(), state.pairing_test()
    finished = sum(v.status in ("complete", "beyond_range") for v in state.verdicts().values())
    return Outlook(
        tests_left=len(waiting),
        minutes_left=0 if over else _minutes_left(info, state),
        enough=planner.predicts and bool(waiting) and finished >= info.model.recommended_length,
        fatigue=None if over else _fatigue(info, state, answers(events)),
        pairing_test=pairing.name(info.lesion_side) if pairing else None,
        can_go_on=state.ending is not None and bool(waiting),
    )


def _minutes_left(info: SessionInfo, state: State) -> float:
    settings, procedure = info.settings, state.procedure
    minutes, waiting = settings.minutes, procedure.planner.open_tests()
    if procedure.last_test in waiting:
        waiting = [procedure.last_test]
    seconds = minutes.teach_s * len({slot.task for slot in waiting} - set(procedure.passed))
    for slot in waiting:
        trials = max(minutes.typical_trials - procedure.runs[slot].fit.trials, 5)
        with_controls = trials * (1 + 1 / settings.checks.control_every)
        seconds += with_controls * settings.tasks[slot.task].trial_s + minutes.change_s
    protocol, ends_at_min = settings.protocol(info.protocol), []
    if state.ending is None and not procedure.last_test:
        settles = protocol.stop == "settled" and procedure.planner.predicts
        if settles and "settled" not in procedure.waived:
            ends_at_min.append(max(settings.rapid.typical_min, state.spent_s / 60 + 1))
        if protocol.budget_min and "budget" not in procedure.waived:
            ends_at_min.append(protocol.budget_min)
    return max(min([seconds / 60, *(end - state.spent_s / 60 for end in ends_at_min)]), 0)


def _fatigue(info: SessionInfo, state: State, given: Sequence[Event]) -> str | None:
    rules, runs = info.settings.fatigue, state.procedure.runs
    earlier, recent = given[: -rules.recent_trials], given[-rules.recent_trials :]
    # Errors in a blind field, or on a task not understood, are no sign of tiring.
    errors = [
        (event, runs[event.serves])
        for event in recent
        if not event.correct
        and runs[event.serves].verdict.status not in ("not_seen", "not_understood")
    ]
    signs = []
    if sum(event.kind == "control" for event, _ in errors) >= rules.control_errors:
        signs.append("errors on control trials")
    easy_errors = sum(
        event.kind == "practice"
        or run.scale.to_log(event.level) > run.estimate.median + _EASY_MARGIN_LOG10
        for event, run in errors
        if event.kind != "control"
    )
    if easy_errors >= rules.easy_errors:
        signs.append("errors at easy levels")
    before, now = (
        [event.response_s for event in part if event.kind == "test" and event.response_s]
        for part in (earlier, recent)
    )
    timed = min(len(before), len(now)) >= _MIN_TIMED_ANSWERS
    if timed and median(now) > rules.slowing * median(before):
        signs.append("slower answers")
    return f"Signs of fatigue: {', '.join(signs)}. Offer a rest, or stop." if signs else None
