"""What the tests so far say of the lesion group, and how much each further block would add."""

from dataclasses import replace

import numpy as np

from bedside_app.domain.names import Slot, contralesional_field
from bedside_app.engine.order import Block
from bedside_app.engine.state import State
from bedside_app.scoring.prediction import stimulus_mismatch
from bedside_app.scoring.session_prediction import corrected_curve
from models.lesion.belief import Belief, Curve, normal_on_grid
from models.lesion.information import bits_about_group
from models.lesion.reference import belief_under
from models.thresholds.psychometric import Array


def predicts(state: State) -> bool:
    """Whether this session can have a lesion group at all."""
    stimulus = state.settings.stimulus_signature()
    known = contralesional_field(state.side) is not None
    return known and not stimulus_mismatch(state.info.model, stimulus)


def scored_columns(state: State) -> dict[Slot, int]:
    """Each scored test that the model knows, with its place among the model's tests."""
    seen = (slot for slot in state.tests if not state.sight[slot.field].unseen)
    columns = {slot: _column(state, slot) for slot in seen if state.verdict(slot).scored}
    return {slot: column for slot, column in columns.items() if column is not None}


def known_columns(state: State, block: Block) -> list[int]:
    """The places, among the model's tests, of those in this block."""
    return [column for slot in block if (column := _column(state, slot)) is not None]


def belief_so_far(state: State, without: Slot | None = None) -> Belief:
    info = state.info
    belief = belief_under(info.model, info.assumptions, mixed=info.mixed)
    for slot, column in scored_columns(state).items():
        if slot != without:
            belief = belief.observe(column, _curve(state, slot))
    return belief


def expected_threshold(state: State, slot: Slot) -> Array | None:
    """A prior over the test's grid of thresholds, from what the other tests imply."""
    if (column := _column(state, slot)) is None or not predicts(state):
        return None
    belief = _as_measured_now(state, belief_so_far(state, without=slot), slot.task)
    by_pattern = normal_on_grid(state.tests[slot].fit.grid, *belief.marginal(column))
    return np.asarray(state.info.model.pattern_probabilities(belief) @ by_pattern)


def bits_per_minute(state: State, blocks: list[Block]) -> dict[Block, float]:
    """The information about the group, for each block in which the model knows a test."""
    settings, belief, rates = state.settings, belief_so_far(state), {}
    trials = settings.rapid.block_trials
    for block in blocks:
        task = block[0].task
        if columns := known_columns(state, block):
            practice = 0 if task in state.practice_passed else settings.minutes.practice_trials
            after = state.time.plus(settings, task, trials * len(block) + practice)
            scale, now = settings.tasks[task].scale, _as_measured_now(state, belief, task)
            bits = bits_about_group(state.info.model, now, columns, scale, trials)
            rates[block] = bits / (after.minutes - state.time.minutes)
    return rates


def _as_measured_now(state: State, belief: Belief, task: str) -> Belief:
    """Adds unfinished learning, which the reference model's thresholds leave out."""
    if not state.info.model.follows_assumptions:
        return belief
    return replace(belief, mean=belief.mean + state.evidence.learning(task))


def _curve(state: State, slot: Slot) -> Curve:
    if state.info.model.follows_assumptions:
        return corrected_curve(state.findings, slot)
    return Curve.from_fit(state.tests[slot].fit)


def _column(state: State, slot: Slot) -> int | None:
    name, trained = slot.name(state.side), state.info.model.trained_tests
    return trained.index(name) if name in trained else None
