"""A session's state and the policy that chooses its next step: no database, window or clock.

`apply(state, event)` takes in any logged event, and `choose(state)` proposes what comes next.

The words used throughout:

test        one task in one field. A `Slot` names it, and its partner is the other field's
block       a stretch of one task's trials, in one field or in both
figure      a still shape made of dots, which a control trial shows to learn if a field is seen
check       a run of easy trials that tests sight, understanding or alertness
able        answering better than by guessing. A patient who stops being able has faded
raised      of a threshold: so far above normal that it counts only after checks
closed      of a test: given its verdict, so that it gets no more trials
given up    of a field: found to be unseen, so that its motion is no longer tested
"""

from bedside_app.engine.applying import apply, replay
from bedside_app.engine.choosing import choose
from bedside_app.engine.state import State

__all__ = ["State", "apply", "choose", "replay"]
