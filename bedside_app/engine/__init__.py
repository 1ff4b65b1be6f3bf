"""A session's state and the policy that chooses its next step: no database, window or clock.

`apply(state, event)` takes in any logged event, and `choose(state)` proposes what comes next.
"""

from bedside_app.engine.applying import apply, replay
from bedside_app.engine.choosing import choose
from bedside_app.engine.state import State

__all__ = ["State", "apply", "choose", "replay"]
