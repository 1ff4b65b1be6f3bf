"""A plan says which task comes next, where its trials go, and when the session has its answer.

There is one module for each value of a protocol's `stop` lever.
"""

from bedside_app.engine.lesion_belief import predicts
from bedside_app.engine.plans.battery import Battery
from bedside_app.engine.plans.follow_up import FollowUp
from bedside_app.engine.plans.lesion_group import LesionGroup, ShortScreen
from bedside_app.engine.plans.screen import Screen
from bedside_app.engine.plans.volunteer import Volunteer
from bedside_app.engine.state import State

_PLANS: dict[str, type[Battery]] = {
    "battery": Battery,
    "settled": LesionGroup,
    "conclusion": Screen,
    "change": FollowUp,
    "time": Volunteer,
}


def plan_for(state: State) -> Battery:
    """The session's protocol, as it applies now."""
    levers = state.info.levers
    kind = _PLANS[levers.stop]
    if kind is LesionGroup and not predicts(state):
        # With no group to settle there is still a conclusion, if both fields are tested together.
        kind = Screen if state.info.mixed else Battery
        levers = levers.model_copy(update={"order": "screen"}) if state.info.mixed else levers
    elif kind is LesionGroup and state.info.mixed and state.info.model.follows_assumptions:
        kind, levers = ShortScreen, levers.model_copy(update={"order": "screen"})
    if state.last_test:
        return Battery(state, levers)
    if state.waived & kind.own_endings:  # going on from there asks for the whole profile
        profile = {"order": "precomputed", "field_checks": "first"}
        return Battery(state, levers.model_copy(update=profile))
    return kind(state, levers)
