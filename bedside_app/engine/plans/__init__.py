"""A plan says which task comes next, where its trials go, and when the session has its answer.

There is one module for each value of a protocol's `stop` setting.
"""

from bedside_app.domain.settings import Protocol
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
    """The plan that applies now. It is the protocol's, unless the examiner has asked for more."""
    plan, protocol = _protocol_plan(state)
    if state.requested_test:
        return Battery(state, protocol)
    if state.overridden_endings & plan.completing_endings:
        whole_profile = {"order": "precomputed", "field_checks": "first"}
        return Battery(state, protocol.model_copy(update=whole_profile))
    return plan(state, protocol)


def _protocol_plan(state: State) -> tuple[type[Battery], Protocol]:
    protocol = state.info.protocol_settings
    plan = _PLANS[protocol.stop]
    if plan is not LesionGroup:
        return plan, protocol
    in_screen_order = protocol.model_copy(update={"order": "screen"})
    if not predicts(state):
        # With no group to settle there is still a conclusion, if both fields are tested together.
        return (Screen, in_screen_order) if state.info.mixed else (Battery, protocol)
    if state.info.mixed and state.info.model.follows_assumptions:
        return ShortScreen, in_screen_order
    return LesionGroup, protocol
