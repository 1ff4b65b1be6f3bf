"""The model's precomputed order of tests, and which of them are run together."""

from bedside_app.domain.names import FIELDS, Slot, Verdict, contralesional_field
from bedside_app.engine.state import State

# One task's open tests: in both fields when they are mixed, and otherwise in one.
Block = tuple[Slot, ...]


def precomputed_order(state: State) -> list[Slot]:
    """The model's order, then any tests that it lacks.

    With mixed fields or no lesion side, a task's two tests both take the rank of the earlier one.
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
    return {slot: state.verdict(slot) for slot in precomputed_order(state)}


def open_blocks(state: State) -> list[Block]:
    """The blocks that still have open tests, in the precomputed order."""
    blocks: dict[str | Slot, Block] = {}
    for slot in precomputed_order(state):
        if not state.tests[slot].closed:
            key = slot.task if state.info.mixed else slot
            blocks[key] = (*blocks.get(key, ()), slot)
    return list(blocks.values())


def trials_in(state: State, block: Block) -> int:
    return sum(state.tests[slot].trials for slot in block)
