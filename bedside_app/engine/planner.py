"""Which test comes next, and when the session has its answer."""

import math

from bedside_app.domain.events import BlockBegan, Ended
from bedside_app.domain.names import FIELDS, Slot, Verdict, contralesional_field
from bedside_app.domain.settings import Protocol
from bedside_app.engine.state import State
from bedside_app.scoring.evidence import FieldEvidence, weigh
from bedside_app.scoring.prediction import stimulus_mismatch
from models.lesion.belief import Belief, Curve, normal_on_grid
from models.lesion.information import bits_about_group
from models.thresholds.placement import most_informative_level, most_telling_level

# Time left for the checks that a result may need, when a limit ends the test trials.
CHECK_MINUTES = 1
# With less than this left after teaching, the screen goes on with a task that it has taught.
_WORTH_TEACHING_MINUTES = 1.5
# In each test under way, before the screen may end: fewer would only call for needless checks.
_TRIALS_TO_SETTLE = 8
_LEANING_Z = 0.8
_TYPICAL_CONFIDENCE = 0.48


def predicts(state: State) -> bool:
    stimulus = state.settings.stimulus_signature()
    known = contralesional_field(state.side) is not None
    return known and not stimulus_mismatch(state.info.model, stimulus)


def levers(state: State) -> Protocol:
    """The protocol as it applies now."""
    protocol = state.info.levers
    if protocol.stop == "settled" and not predicts(state):
        # With no group to settle there is still a conclusion, if both fields are tested together.
        screen = {"order": "screen", "stop": "conclusion"}
        protocol = protocol.model_copy(update=screen if state.info.mixed else {"stop": "battery"})
    if state.last_test:
        return protocol.model_copy(update={"stop": "battery"})
    # Going on from a protocol's own end asks for the whole profile. Time is one end of a screen.
    own_ends = {"settled", "budget"} if protocol.stop == "conclusion" else {"settled"}
    if state.waived & own_ends:
        profile = {"order": "precomputed", "stop": "battery", "field_checks": "first"}
        return protocol.model_copy(update=profile)
    return protocol


def time_limit_min(state: State, protocol: Protocol) -> float:
    """When test trials end. Checks may take `CHECK_MINUTES` more."""
    if "budget" in state.waived or state.last_test:
        return math.inf
    screen_min = state.settings.screen.longest_min - CHECK_MINUTES
    return min(
        protocol.budget_min or math.inf, screen_min if protocol.stop == "conclusion" else math.inf
    )


def order(state: State) -> list[Slot]:
    """The model's order, then any tests that it lacks.

    With mixed fields or no lesion side, each task stands where its first test does.
    """
    ranks = {test: rank for rank, test in enumerate(state.info.model.order)}
    known = contralesional_field(state.side) is not None
    tasks = list(state.settings.tasks)

    def rank(slot: Slot) -> tuple[int, ...]:
        first = min(ranks.get(slot.name(side), len(ranks)) for side in FIELDS)
        own = ranks.get(slot.name(state.side), len(ranks))
        return (own,) if known and not state.info.mixed else (first, tasks.index(slot.task), own)

    return sorted(state.tests, key=rank)


def verdicts(state: State) -> dict[Slot, Verdict]:
    return {slot: state.verdict(slot) for slot in order(state)}


def provisional_evidence(state: State, *, final: bool) -> FieldEvidence:
    """What the answers say if every check that is still owed is passed."""
    fits = {
        slot: test.fit
        for slot, test in state.tests.items()
        if test.trials and (test.closed is None or test.closed.scored)
    }
    return weigh(state.info, state.side, fits, final=final)


def conclusion_settled(state: State) -> bool:
    if any(state.tests[slot].trials < _TRIALS_TO_SETTLE for slot in state.under_way()):
        return False
    if any(sight.unseen for sight in state.sight.values()):
        return any(state.tests[slot].trials >= _TRIALS_TO_SETTLE for slot in state.open_tests())
    return provisional_evidence(state, final=False).code != "undecided"


def next_block(state: State, protocol: Protocol) -> BlockBegan | Ended:
    waiting = [slot for slot in order(state) if not state.tests[slot].closed]
    if not waiting:
        return Ended("nothing_seen" if all(s.unseen for s in state.sight.values()) else "finished")
    if state.last_test:
        done = state.tests[state.last_test].closed
        return Ended("stopped") if done else BlockBegan(_together(state, waiting, state.last_test))
    if protocol.stop == "conclusion" and conclusion_settled(state):
        return Ended("settled")
    if state.time.minutes >= time_limit_min(state, protocol):
        return Ended("budget")
    blocks = list(dict.fromkeys(_together(state, waiting, slot) for slot in waiting))
    if (protocol.stop == "settled" or protocol.order == "adaptive") and predicts(state):
        belief = _belief(state)
        known = [block for block in blocks if any(_column(state, s) is not None for s in block)]
        rates = {block: _bits_per_minute(state, belief, block) for block in known}
        if protocol.stop == "settled" and _group_settled(state, belief, list(rates.values())):
            return Ended("settled")
        if protocol.order == "adaptive" and rates:
            return BlockBegan(max(rates, key=rates.__getitem__), state.settings.rapid.block_trials)
    if protocol.order == "screen":
        return _next_in_screen(state, protocol, blocks)
    return BlockBegan(blocks[0])


def next_level(state: State, slot: Slot, protocol: Protocol) -> float:
    test, column = state.tests[slot], _column(state, slot)
    if protocol.placement == "staircase":
        return test.staircase.level
    if protocol.stop == "conclusion" and slot.partner in state.under_way():
        normal = state.settings.tasks[slot.task].assumed_log_normal
        return most_telling_level(test.fit, state.tests[slot.partner].fit, normal)
    if column is None or not predicts(state):
        return most_informative_level(test.fit)
    belief = _belief(state, without=slot)
    by_pattern = normal_on_grid(test.fit.grid, *belief.marginal(column))
    expected = state.info.model.pattern_probabilities(belief) @ by_pattern
    return most_informative_level(test.fit, expected)


def _together(state: State, waiting: list[Slot], slot: Slot) -> tuple[Slot, ...]:
    return tuple(s for s in waiting if s == slot or (state.info.mixed and s.task == slot.task))


def _next_in_screen(
    state: State, protocol: Protocol, blocks: list[tuple[Slot, ...]]
) -> BlockBegan | Ended:
    rules = state.settings.screen
    ranks = {task: rank for rank, task in enumerate(rules.tasks)}
    latest_min = time_limit_min(state, protocol) - _WORTH_TEACHING_MINUTES
    possible = [
        block
        for block in blocks
        if block[0].task in state.time.taught
        or state.time.plus(state.settings, block[0].task, 0).minutes <= latest_min
        or not state.time.taught
    ]
    if not possible:
        return Ended("budget")

    def turn(block: tuple[Slot, ...]) -> tuple[bool, int, int]:
        """A test with no partner to compare it with comes last, and then the most tested."""
        lone = len(block) == 1 and not state.verdict(block[0].partner).scored
        trials = sum(state.tests[slot].trials for slot in block)
        rounds = trials // (len(block) * rules.block_trials)
        return lone, rounds, ranks.get(block[0].task, len(ranks))

    return BlockBegan(min(possible, key=turn), rules.block_trials)


def _group_settled(state: State, belief: Belief, bits_per_minute: list[float]) -> bool:
    if not _scored_columns(state):
        return not bits_per_minute
    rapid, model = state.settings.rapid, state.info.model
    if model.no_deficit_groups and bits_per_minute and _deficit_in_doubt(state):
        return False
    confidence = model.pooled(model.probabilities(belief)).max()
    # A tiring patient's later minutes cost more, so they must tell more. While no finding leads,
    # as with weak deficits, less is asked of them.
    lead = (confidence / _TYPICAL_CONFIDENCE) ** 3
    worth = rapid.min_bits_per_min * lead * state.time.minutes / rapid.typical_min
    return bool(confidence >= rapid.settled_p or max(bits_per_minute, default=0) < worth)


def _deficit_in_doubt(state: State) -> bool:
    """An undecided conclusion is worth the usual time, and more if it leans to a deficit."""
    minutes, settings = state.time.minutes, state.settings
    if not state.info.mixed or minutes >= settings.screen.longest_min - CHECK_MINUTES:
        return False
    difference = provisional_evidence(state, final=False).difference
    leans = difference is not None and difference.overall.z > _LEANING_Z
    return (leans or minutes < settings.rapid.typical_min) and not conclusion_settled(state)


def _column(state: State, slot: Slot) -> int | None:
    name, trained = slot.name(state.side), state.info.model.trained_tests
    return trained.index(name) if name in trained else None


def _scored_columns(state: State) -> dict[Slot, int]:
    columns = {slot: _column(state, slot) for slot in state.tests if state.verdict(slot).scored}
    return {slot: column for slot, column in columns.items() if column is not None}


def _belief(state: State, without: Slot | None = None) -> Belief:
    belief = state.info.model.belief(blocked=not state.info.mixed)
    for slot, column in _scored_columns(state).items():
        if slot != without:
            belief = belief.observe(column, Curve.of(state.tests[slot].fit))
    return belief


def _bits_per_minute(state: State, belief: Belief, block: tuple[Slot, ...]) -> float:
    settings, task, trials = state.settings, block[0].task, state.settings.rapid.block_trials
    shown = trials * len(block) + settings.minutes.practice_trials * (task not in state.passed)
    minutes = state.time.plus(settings, task, shown).minutes - state.time.minutes
    columns = [column for slot in block if (column := _column(state, slot)) is not None]
    scale = settings.tasks[task].scale
    return bits_about_group(state.info.model, belief, columns, scale, trials) / minutes
