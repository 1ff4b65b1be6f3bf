"""Easy trials that ask whether the patient can see, understand and still do the task.

Each check is a sequential test, so a patient who is able gets through it quickly.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bedside_app.domain.events import Answered, Check, CheckPurpose
from bedside_app.domain.names import PARTS, Field, Part, Slot
from bedside_app.engine.state import State
from bedside_app.scoring.evidence import field_number
from bedside_app.scoring.sight import log_odds_able, log_odds_seen, part_states

# After this many trials, a threshold beyond the range has its field checked at once.
_TRIALS_TO_SUSPECT_FIELD = 6
# A field is checked after this many answers of "I saw nothing", and as many more for each pass.
_SAW_NOTHING_TO_SUSPECT_FIELD = 2
# A block ends with a recheck if its latest answers favour guessing by these log odds.
_GUESSING_LOG_ODDS = 2
# Extra still figures are shown in a field while inattention there is at least this probable.
# The second value applies if the field looks impaired, since inattention could be the cause.
_OMISSION_CHANCE_TO_SURVEY, _OMISSION_CHANCE_BESIDE_A_DEFICIT = 0.42, 0.2
_MOST_SURVEY_FIGURES_IN_A_PART = 12


def outcome(state: State, check: Check) -> bool | None:
    """Passed, failed, or None while more trials are needed."""
    parts = _part_outcomes(state, check).values()
    return False if False in parts else None if None in parts else True


def next_part(state: State, check: Check) -> Part | None:
    return next(part for part, found in _part_outcomes(state, check).items() if found is None)


def _part_outcomes(state: State, check: Check) -> dict[Part | None, bool | None]:
    """The outcome in each part of the field. Each must pass, since field loss is often partial."""
    whole = check.kind == "control" and check.part is None
    parts: Sequence[Part | None] = PARTS if whole else [check.part]
    given = state.checks[check]
    return {p: _decide(state, check, [a for a in given if a.trial.part == p]) for p in parts}


def _decide(state: State, check: Check, given: Sequence[Answered]) -> bool | None:
    settings, rules = state.settings, state.settings.checks
    if given and (check.purpose == "survey" or (check.purpose == "spot" and given[0].correct)):
        return given[0].correct
    if check.purpose == "long_field":  # a failure can give the field up, so it needs more evidence
        log_odds = log_odds_seen(given, settings)
        fail_odds, max_trials = 10 * rules.fail_odds, 2 * rules.max_trials
    else:
        guess_rate = settings.tasks[check.task].scale.guess_rate
        log_odds = sum(log_odds_able(a.correct, rules.able_p, guess_rate) for a in given)
        fail_odds, max_trials = rules.fail_odds, rules.max_trials
    undecided = -math.log(fail_odds) < log_odds < math.log(_pass_odds(state, check))
    return None if undecided and len(given) < max_trials else log_odds > 0


def _pass_odds(state: State, check: Check) -> float:
    rules = state.settings.checks
    if check.purpose == "practice":
        # Practice is shorter once another task was done well. If it is then passed by luck, the
        # threshold will look raised, and the recheck that this triggers will fail.
        short = state.info.protocol_settings.field_checks == "when_needed" and state.ability_shown
        return min(rules.later_practice_odds, rules.practice_odds) if short else rules.practice_odds
    if check.purpose == "long_field":
        return rules.practice_odds
    return rules.control_odds if check.kind == "control" else rules.recheck_odds


def field_check(state: State, serves: Slot, field: Field, *, long: bool = False) -> Check:
    purpose: CheckPurpose = "long_field" if long or state.sight[field].suspect else "field"
    return Check(purpose, serves.task, field, serves)


def recheck(state: State, serves: Slot) -> Check:
    return Check("recheck", serves.task, state.practice_passed.get(serves.task, "centre"), serves)


class Stakes(NamedTuple):
    """What depends on a test at this moment, which decides the checks that it needs."""

    leaving: bool  # its block is about to end
    relied_on: bool  # it is leaving, and its own threshold will then be a finding
    impaired: bool  # the conclusion would call its field impaired


def figures_due(state: State, slot: Slot, stakes: Stakes, *, routine: bool) -> Check | None:
    """The still figures that an open test's field needs now, if any.

    `routine` asks for them before and during every test.
    """
    leaving, relied_on, impaired = stakes
    test, sight, rules = state.tests[slot], state.sight[slot.field], state.settings.checks
    if not sight.passes and (routine or sight.suspect):
        return field_check(state, slot, slot.field)
    failing = test.failing and (leaving or test.trials >= _TRIALS_TO_SUSPECT_FIELD)
    not_yet_seen = not sight.appears_seen and (leaving or test.trials >= rules.recheck_after)
    may_be_blindness = test.raised and (relied_on or failing or not_yet_seen)
    if (may_be_blindness or impaired) and not sight.confirmed_for(test):
        return field_check(state, slot, slot.field, long=True)
    # A field that has passed a long check gets another only if most of its trials go unseen.
    may_repeat = not sight.passed_long_check or 2 * sight.saw_nothing > sight.trials_since_check
    if may_repeat and sight.saw_nothing >= _SAW_NOTHING_TO_SUSPECT_FIELD * (sight.passes + 1):
        return field_check(state, slot, slot.field, long=True)
    if routine and not leaving and sight.trials_since_check >= rules.control_every:
        return Check("spot", slot.task, slot.field, slot, PARTS[sight.spot_checks % len(PARTS)])
    return None


def omissions_check_due(state: State, slot: Slot, *, impaired: bool) -> Check | None:
    """Still figures, while it is unclear whether this field's errors come from inattention."""
    findings, number = state.findings, field_number(slot.field)
    least = _OMISSION_CHANCE_BESIDE_A_DEFICIT if impaired else _OMISSION_CHANCE_TO_SURVEY
    unlikely = findings.posterior.inattention_chance(number) < least
    if unlikely or not findings.paired or findings.has_omissions(number):
        return None
    if not state.sight[slot.field].passed_long_check:  # a deficit would need this one anyway
        return field_check(state, slot, slot.field, long=True)
    return _survey(state, slot, PARTS)


def mapping_due(state: State, slot: Slot) -> Check | None:
    """A figure to map a field that was given up, in a part not yet known to be seen or lost."""
    sight = state.sight[slot.field]
    if sight.reported_unseen:
        return None
    states = part_states(sight.figures, state.settings)
    return _survey(state, slot, [part for part in PARTS if states[part] == "unchecked"])


def _survey(state: State, slot: Slot, parts: Sequence[Part]) -> Check | None:
    shown = Counter(answer.trial.part for answer in state.sight[slot.field].figures)
    wanted = [part for part in parts if shown[part] < _MOST_SURVEY_FIGURES_IN_A_PART]
    part = min(wanted, key=lambda each: shown[each], default=None)
    return part and Check("survey", slot.task, slot.field, slot, part)


def recheck_due(state: State, leaving: Sequence[Slot], relied_on: Sequence[Slot]) -> Check | None:
    """A recheck, when no test under way shows that the patient is still at the task.

    `leaving` are the tests whose block is about to end. `relied_on` are those of them whose
    threshold will be a finding. A rise in one of those always needs a recheck. A rise in any
    other needs none if the latest answers are better than guessing.
    """
    slots = state.under_way()
    best = max(state.tests[slot].log_odds_answering for slot in slots)
    limit = _GUESSING_LOG_ODDS if leaving else math.log(state.settings.checks.fail_odds)
    risen = [
        slot
        for slot in leaving
        if state.tests[slot].rose_since_ability_shown
        and (slot in relied_on or state.fatigue_not_excluded(slot))
    ]
    return recheck(state, (risen or slots)[0]) if risen or best <= -limit else None
