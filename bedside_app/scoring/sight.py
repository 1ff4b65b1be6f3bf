"""Where the patient saw the dots, by the still figures of the control trials."""

import math
from collections.abc import Sequence

from bedside_app.domain.events import Answered, CheckEnded, Event
from bedside_app.domain.names import FIELDS, PARTS, Field, Part
from bedside_app.domain.result import PartState, Score
from bedside_app.domain.settings import Settings


def log_odds_able(correct: bool, able_p: float, guess_rate: float) -> float:
    """What one answer adds to the odds that the patient can do it, against guessing."""
    return math.log(able_p / guess_rate if correct else (1 - able_p) / (1 - guess_rate))


def unseen_fields(tests: Sequence[Score]) -> list[Field]:
    return [f for f in FIELDS if any(t.field == f and t.status == "not_seen" for t in tests)]


def telling_controls(
    field: Field, tests: Sequence[Score], given: Sequence[Answered]
) -> list[Answered]:
    """A field's control trials, without those of a task whose figures may not have been clear."""
    tasks = {t.task for t in tests if t.field == field and (t.scored or t.status == "not_seen")}
    return [
        answer
        for answer in given
        if answer.trial.kind == "control"
        and answer.trial.field == field
        and answer.trial.task in tasks
    ]


def parts_seen(
    field: Field, settings: Settings, tests: Sequence[Score], log: Sequence[Event]
) -> dict[Part, PartState]:
    """`log` holds the events that stand."""
    ended = [event for event in log if isinstance(event, CheckEnded) and event.check.place == field]
    outcomes = [each.passed for each in ended if each.check.purpose in ("field", "long_field")]
    if outcomes and outcomes[-1] and field not in unseen_fields(tests):
        return dict.fromkeys(PARTS, "seen")
    given = [event for event in log if isinstance(event, Answered)]
    checks, log_odds = settings.checks, dict.fromkeys(PARTS, 0.0)
    for answer in telling_controls(field, tests, given):
        if answer.trial.part:
            guess_rate = settings.tasks[answer.trial.task].scale.guess_rate
            log_odds[answer.trial.part] += log_odds_able(answer.correct, checks.able_p, guess_rate)
    # In a field that was given up, a lucky answer or two must not pass for sight.
    enough = math.log(checks.practice_odds) if field in unseen_fields(tests) else 0
    missed = -math.log(checks.practice_odds)
    return {
        part: "seen" if odds > enough else "missed" if odds < missed else "unchecked"
        for part, odds in log_odds.items()
    }
