"""`apply` and `choose` in turn, until there is something for the patient to do."""

from collections.abc import Sequence

from bedside_app.domain.events import Event
from bedside_app.engine.applying import apply
from bedside_app.engine.choosing import choose
from bedside_app.engine.state import State
from bedside_app.engine.steps import Step


def advance(state: State, happened: Sequence[Event]) -> tuple[State, list[Event], Step | None]:
    """The new state, these events with the decisions that followed, and the next step."""
    added: list[Event] = []
    pending = happened
    while True:
        for event in pending:
            state = apply(state, event)
        added += pending
        if not isinstance(step := choose(state), list):
            return state, added, step
        pending = step
