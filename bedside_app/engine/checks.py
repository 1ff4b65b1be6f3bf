"""Easy trials that ask whether the patient can see, understand and still do the task.

Each check is a sequential test, so a patient who is able gets through it quickly.
"""

import math
from collections.abc import Sequence

from bedside_app.domain.events import Answered, Check, CheckPurpose
from bedside_app.domain.names import PARTS, Field, Part, Slot
from bedside_app.domain.settings import Settings
from bedside_app.engine.state import State
from bedside_app.scoring.sight import log_odds_able

# A test this long whose threshold lies beyond the range has its field checked at once.
_TRIALS_TO_SUSPECT_FIELD = 4
_SAW_NOTHING_TO_SUSPECT_FIELD = 2
# The latest answers of a block that is ending need a recheck if they favour guessing by this much.
_GUESSING_LOG_ODDS = 2


def outcome(check: Check, given: Sequence[Answered], settings: Settings) -> bool | None:
    """Passed, failed, or None while more trials are needed."""
    parts = _part_outcomes(check, given, settings).values()
    return False if False in parts else None if None in parts else True


def next_part(check: Check, given: Sequence[Answered], settings: Settings) -> Part | None:
    return next(p for p, found in _part_outcomes(check, given, settings).items() if found is None)


def _part_outcomes(
    check: Check, given: Sequence[Answered], settings: Settings
) -> dict[Part | None, bool | None]:
    """Every part must pass on its own, since field loss is often partial."""
    whole = check.kind == "control" and check.part is None
    parts: Sequence[Part | None] = PARTS if whole else [check.part]
    return {
        part: _decide(check, [a.correct for a in given if a.trial.part == part], settings)
        for part in parts
    }


def _decide(check: Check, answers: Sequence[bool], settings: Settings) -> bool | None:
    rules, guess_rate = settings.checks, settings.tasks[check.task].scale.guess_rate
    if check.purpose == "spot" and answers and answers[0]:
        return True
    log_odds = sum(log_odds_able(correct, rules.able_p, guess_rate) for correct in answers)
    if check.purpose in ("practice", "long_field"):
        pass_odds = rules.practice_odds
    else:
        pass_odds = rules.control_odds if check.kind == "control" else rules.recheck_odds
    fail_odds, max_trials = rules.fail_odds, rules.max_trials
    if check.purpose == "long_field":  # failing it can cost a whole field, so slips must not
        fail_odds, max_trials = 10 * fail_odds, 2 * max_trials
    undecided = -math.log(fail_odds) < log_odds < math.log(pass_odds)
    return None if undecided and len(answers) < max_trials else log_odds > 0


def field_check(state: State, serves: Slot, field: Field, *, long: bool = False) -> Check:
    purpose: CheckPurpose = "long_field" if long or state.sight[field].suspect else "field"
    return Check(purpose, serves.task, field, serves)


def recheck(state: State, serves: Slot) -> Check:
    return Check("recheck", serves.task, state.passed.get(serves.task, "centre"), serves)


def figures_due(
    state: State, slot: Slot, *, routine: bool, closing: bool, impaired: bool
) -> Check | None:
    """The still figures that an open test's field needs now, if any.

    `routine` asks for them before and during every test. `closing` says that the test is about
    to be left, and `impaired` that the conclusion would then call its field impaired.
    """
    test, sight, rules = state.tests[slot], state.sight[slot.field], state.settings.checks
    if not sight.passes and (routine or sight.suspect):
        return field_check(state, slot, slot.field)
    failing = test.beyond_range and test.trials >= _TRIALS_TO_SUSPECT_FIELD
    long_run = test.trials >= rules.recheck_after
    raised = test.raised and (closing or failing or (long_run and not sight.passes))
    if (raised or impaired) and not sight.confirmed_for(test):
        return field_check(state, slot, slot.field, long=True)
    if sight.saw_nothing >= _SAW_NOTHING_TO_SUSPECT_FIELD * (sight.passes + 1):
        return field_check(state, slot, slot.field, long=True)
    if routine and not closing and sight.trials_since_check >= rules.control_every:
        return Check("spot", slot.task, slot.field, slot, PARTS[sight.spot_checks % len(PARTS)])
    return None


def recheck_due(state: State, closing: Sequence[Slot]) -> Check | None:
    """A recheck, when no test under way shows that the patient is still at the task."""
    slots = state.under_way()
    best = max(state.tests[slot].log_odds_answering for slot in slots)
    limit = _GUESSING_LOG_ODDS if closing else math.log(state.settings.checks.fail_odds)
    doubted = [slot for slot in closing if state.tests[slot].may_be_fatigue]
    return recheck(state, (doubted or slots)[0]) if doubted or best <= -limit else None
