"""Where the patient saw the dots, by the still figures of the control trials."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from bedside_app.domain.events import Answered, CheckEnded, Event
from bedside_app.domain.names import FIELDS, PARTS, Field, Part
from bedside_app.domain.result import PartState, Result, Score
from bedside_app.domain.settings import Settings

# A patient with neglect can see a field, and yet miss this share of its trials. The second figure
# is the prior odds of such inattention against full attention.
_INATTENTIVE_SHARE, _INATTENTIVE_ODDS = 0.35, 0.4
# How often a patient who has missed a figure may say "I saw nothing", in place of guessing.
_SAYING_SO_SHARES = (0.01, 0.3, 0.6, 0.95)


def log_odds_able(correct: bool, able_p: float, guess_rate: float) -> float:
    """What one answer adds to the log odds that the patient is able, against guessing."""
    return math.log(able_p / guess_rate if correct else (1 - able_p) / (1 - guess_rate))


def log_odds_seen(figures: Iterable[Answered], settings: Settings) -> float:
    """The log odds that these figures were seen, at least when attended to, against unseen."""
    counts = Counter(
        (a.correct, a.saw_nothing, settings.tasks[a.trial.task].scale.guess_rate) for a in figures
    )

    def log_likelihood(seen: Callable[[float], float]) -> float:
        """`seen` gives the chance that a figure is seen, from its task's guess rate."""
        return max(
            sum(
                times * math.log(_chance_of(correct, nothing, guess, seen(guess), saying_so))
                for (correct, nothing, guess), times in counts.items()
            )
            for saying_so in _SAYING_SO_SHARES  # the share that fits best is taken
        )

    attentive = log_likelihood(lambda guess: max(settings.checks.able_p - guess, 0) / (1 - guess))
    inattentive = log_likelihood(lambda _: 1 - _INATTENTIVE_SHARE) + math.log(_INATTENTIVE_ODDS)
    return max(attentive, inattentive) - log_likelihood(lambda _: 0)


def _chance_of(correct: bool, nothing: bool, guess: float, seen: float, saying_so: float) -> float:
    """The chance of this answer, if figures are `seen` with that chance."""
    guessed = (1 - seen) * (1 - saying_so)
    if nothing:
        return (1 - seen) * saying_so
    return seen + guessed * guess if correct else guessed * (1 - guess)


def part_states(figures: Sequence[Answered], settings: Settings) -> dict[Part, PartState]:
    """What one field's figures have settled about each of its parts."""
    bound = math.log(settings.checks.practice_odds)
    odds = {p: log_odds_seen((a for a in figures if a.trial.part == p), settings) for p in PARTS}
    return {
        part: "seen" if each > bound else "missed" if each < -bound else "unchecked"
        for part, each in odds.items()
    }


def unseen_fields(tests: Sequence[Score]) -> list[Field]:
    return [f for f in FIELDS if any(t.field == f and t.status == "not_seen" for t in tests)]


def usable_tests(result: Result) -> list[Score]:
    """The scored tests that a finding may rest on: trusted, and in a field that was seen."""
    if result.not_testable_cause == "untrustworthy":
        return []
    unseen = unseen_fields(result.tests)
    return [test for test in result.tests if test.scored and test.field not in unseen]


def usable_controls(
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
    """Whether each part of the field is seen. `log` must not hold anything that was undone."""
    ended = [event for event in log if isinstance(event, CheckEnded) and event.check.place == field]
    outcomes = [each.passed for each in ended if each.check.purpose in ("field", "long_field")]
    if outcomes and outcomes[-1] and field not in unseen_fields(tests):
        return dict.fromkeys(PARTS, "seen")
    given = [event for event in log if isinstance(event, Answered)]
    return part_states(usable_controls(field, tests, given), settings)
