"""The kinds of patient that a ward has, and what each one's result must be."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from tests.support.patients import answer, attentive, guessing_when, start

PROTOCOLS = ("screen", "rapid", "standard", "paper")
BATTERIES = ("standard", "paper")
FADES = {"screen": (20, 30), "rapid": (25, 45), "standard": (130, 300), "paper": (130, 300)}


class Case(NamedTuple):
    patient: Callable  # (seed, the trial at which to fade) -> responder
    holds: Callable  # (result, the trials before the fade, all trials) -> whether it is right
    protocols: tuple = PROTOCOLS


def statuses(result, field=None):
    return Counter(test.status for test in result.tests if field in (None, test.field))


def scored(result, field=None):
    return [test for test in result.tests if test.scored and field in (None, test.field)]


def guesses(condition):
    return lambda seed, fade: guessing_when(lambda trial: condition(trial, fade), seed)


def guesses_first_task(condition):
    def patient(seed, _):
        tasks = []

        def applies(trial):
            tasks.append(trial.task)
            return trial.task == tasks[0] and condition(trial)

        return guessing_when(applies, seed)

    return patient


def completes(result, _, shown):
    checks = sum(trial.kind != "test" for trial in shown)
    return statuses(result)["complete"] >= 11 and checks <= len(shown) / 5


def unseen(blind, seeing):
    def holds(result, *_):
        reassuring = result.prediction and "frontal" in result.prediction.likely
        leads = f"the {blind} field" in result.summary[0]
        all_unseen = statuses(result, blind) == {"not_seen": 6}
        return all_unseen and scored(result, seeing) and leads and not reassuring

    return holds


def ends_early(result, _, shown):
    return not result.prediction and "guessing" in result.no_prediction and len(shown) < 120


def counts_as_evidence(result, *_):
    at_least = 5 if result.ending == "finished" else 0
    beyond = statuses(result, "left")["beyond_range"] >= at_least
    return scored(result, "left") and beyond and called_occipito_parietal(result)


def nothing_scored(result, *_):
    said = "would look the same" in result.summary[0]
    return not scored(result) and statuses(result)["not_understood"] and said


def only_that_task_lost(result, _, shown):
    tasks = Counter(test.task for test in scored(result))
    return not statuses(result)["not_seen"] and (
        tasks.total() >= (9 if result.ending == "finished" else 1) and shown[0].task not in tasks
    )


def none_begun_later(result, before, _):
    return {test.task for test in scored(result)} <= {t.task for t in before if t.kind == "test"}


def unimpaired_is_likely(result, *_):
    return result.prediction and {"frontal", "occipito-temporal"} <= set(result.prediction.likely)


def called_occipito_parietal(result, *_):
    return result.prediction and result.prediction.findings[0].label == "occipito-parietal"


CASES = {
    "Attentive: 11 of 12 complete, a fifth checks at most": Case(
        lambda seed, _: attentive(seed), completes, BATTERIES
    ),
    "Blind on the left: not seen, and said first": Case(
        guesses(lambda t, _: t.field == "left"), unseen("left", "right")
    ),
    "Blind on the right: not seen, and said first": Case(
        guesses(lambda t, _: t.field == "right"), unseen("right", "left")
    ),
    "Blind in a quadrant: that field not scored": Case(
        guesses(lambda t, _: t.field == "left" and t.part in ("upper", None)),
        lambda result, *_: not scored(result, "left"),
    ),
    "Guesses: ends early, no prediction": Case(guesses(lambda *_: True), ends_early),
    "Always one key: ends early, no prediction": Case(
        lambda *_: lambda t: t.choices[0], ends_early
    ),
    "Motion-blind in one field: counts as evidence": Case(
        guesses(lambda t, _: t.field == "left" and t.kind != "control"), counts_as_evidence
    ),
    "At chance on all motion: nothing scored": Case(
        guesses(lambda t, _: t.kind != "control"), nothing_scored
    ),
    "One task not understood: only it is lost": Case(
        guesses_first_task(lambda _: True), only_that_task_lost
    ),
    "One still figure not understood: no field is given up": Case(
        guesses_first_task(lambda t: t.kind == "control"),
        lambda result, *_: scored(result) and not statuses(result)["not_seen"],
    ),
    "Fades, controls still right: no later test scored": Case(
        guesses(lambda t, fade: t.index >= fade and t.kind != "control"), none_begun_later
    ),
    "Fades altogether: no later test scored": Case(
        guesses(lambda t, fade: t.index >= fade), none_begun_later
    ),
    "Unimpaired, 1.4 times above the assumed levels: stays likely": Case(
        lambda seed, _: attentive(seed, contra=1.4, ipsi=1.4), unimpaired_is_likely
    ),
    "Unimpaired, 1.4 times below them: stays likely": Case(
        lambda seed, _: attentive(seed, contra=1 / 1.4, ipsi=1 / 1.4), unimpaired_is_likely
    ),
    "Contralesional 3 to 4 times normal: called occipito-parietal": Case(
        lambda seed, _: attentive(seed, contra=3 + seed % 3 / 2, ipsi=1 + seed % 2 / 2),
        called_occipito_parietal,
    ),
}


def sit_case(name, protocol, seed):
    """Whether the result is right, the trials in all, and those that were not test trials."""
    case, fade = CASES[name], FADES[protocol][seed % 2]
    session = start(seed, protocol=protocol)
    shown = answer(session, case.patient(seed, fade))
    checks = sum(trial.kind != "test" for trial in shown)
    return bool(case.holds(session.result(), shown[:fade], shown)), len(shown), checks
