"""Tests until the model is nearly as sure of the lesion group as every test could make it."""

from bedside_app.domain.events import BlockBegan, Ended
from bedside_app.domain.names import FIELDS
from bedside_app.engine.lesion_belief import (
    belief_so_far,
    bits_per_minute,
    known_columns,
    scored_columns,
)
from bedside_app.engine.order import Block
from bedside_app.engine.plans.battery import Battery
from bedside_app.engine.plans.screen import Screen
from bedside_app.scoring.evidence import impaired_fields
from models.lesion.reach import reachable_confidence

# Once the odds of a deficit in one field pass the first figure, the session may take the second
# figure times the usual time to settle it.
_LEANING_ODDS, _LEANING_TIME = 2, 1.5
# Clearing one task is not enough, since a deficit can spare it, or it can be cleared by luck.
_TASKS_TO_CLEAR = 2


class LesionGroup(Battery):
    completing_endings = frozenset({"settled"})

    def pick(self, blocks: list[Block]) -> BlockBegan | Ended:
        return Ended("settled") if self._is_settled(blocks) else super().pick(blocks)

    def usual_minutes_left(self) -> float:
        typical_min = self.state.settings.rapid.typical_min
        left = max(typical_min - self.state.time.minutes, typical_min / 3)
        return min(left, super().usual_minutes_left())

    def _is_settled(self, blocks: list[Block]) -> bool:
        state, rapid, model = self.state, self.state.settings.rapid, self.state.info.model
        if not any(known_columns(state, block) for block in blocks):
            return True
        if not scored_columns(state) or (model.no_deficit_groups and self._deficit_undecided()):
            return False
        belief = belief_so_far(state)
        confidence = model.by_finding(model.probabilities(belief)).max()
        # The gain required of further testing rises with elapsed time, because the patient tires.
        if reachable_confidence(model, belief) - confidence < rapid.min_gain * self._elapsed:
            return True
        if rapid.settled_p and confidence >= rapid.settled_p:
            return True
        required = rapid.min_bits_per_min * self._elapsed
        return required > 0 and max(bits_per_minute(state, blocks).values()) < required

    def _deficit_undecided(self) -> bool:
        """Whether the conclusion is still open, within the time that is allowed for settling it."""
        state, findings = self.state, self.state.findings
        unseen = any(state.sight[field].unseen for field in FIELDS)
        if not state.info.mixed or unseen or impaired_fields(findings):
            return False
        if findings.posterior.side_odds.max() > _LEANING_ODDS:
            return self._elapsed < _LEANING_TIME
        cleared = sum(map(findings.is_cleared, findings.paired))
        return cleared < _TASKS_TO_CLEAR and self._elapsed < 1

    @property
    def _elapsed(self) -> float:
        """The time spent, as a share of the usual time."""
        return self.state.time.minutes / self.state.settings.rapid.typical_min


class ShortScreen(LesionGroup, Screen):
    """The screen, ended once the group is settled.

    The reference model's groups differ only in whether and where there is a deficit, which the
    screen's own order and levels find soonest.
    """

    completing_endings = Screen.completing_endings
