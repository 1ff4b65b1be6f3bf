"""Tests until the lesion group is settled, or until more testing would add little to it."""

from bedside_app.domain.events import BlockBegan, Ended
from bedside_app.domain.names import FIELDS
from bedside_app.engine.lesion_belief import belief_so_far, bits_per_minute, scored_columns
from bedside_app.engine.order import Block
from bedside_app.engine.plans.battery import CHECK_MINUTES, Battery
from bedside_app.scoring.evidence import impaired_fields

# Odds of a deficit in one field, from which it is worth more than the usual time to settle.
_LEANING_ODDS = 2
_TYPICAL_CONFIDENCE = 0.48


class LesionGroup(Battery):
    own_endings = frozenset({"settled"})

    def pick(self, blocks: list[Block]) -> BlockBegan | Ended:
        rates = list(bits_per_minute(self.state, blocks).values())
        return Ended("settled") if self._is_settled(rates) else super().pick(blocks)

    def usual_minutes_left(self) -> float:
        typical_min = self.state.settings.rapid.typical_min
        left = max(typical_min - self.state.time.minutes, typical_min / 3)
        return min(left, super().usual_minutes_left())

    def _is_settled(self, bits_per_minute: list[float]) -> bool:
        state, rapid, model = self.state, self.state.settings.rapid, self.state.info.model
        if not scored_columns(state):
            return not bits_per_minute
        if model.no_deficit_groups and bits_per_minute and self._deficit_in_doubt():
            return False
        confidence = model.pooled(model.probabilities(belief_so_far(state))).max()
        # The information required per minute rises with elapsed time, because the patient tires.
        # It is lower while no finding leads, as with weak deficits.
        lead = (confidence / _TYPICAL_CONFIDENCE) ** 3
        required = rapid.min_bits_per_min * lead * state.time.minutes / rapid.typical_min
        return bool(confidence >= rapid.settled_p or max(bits_per_minute, default=0) < required)

    def _deficit_in_doubt(self) -> bool:
        """An undecided conclusion is worth the usual time, and more if it leans to a deficit."""
        state, settings, findings = self.state, self.state.settings, self.state.findings
        too_late = state.time.minutes >= settings.screen.longest_min - CHECK_MINUTES
        unseen = any(state.sight[field].unseen for field in FIELDS)
        if not state.info.mixed or too_late or unseen or impaired_fields(findings):
            return False
        if findings.posterior.side_odds.max() > _LEANING_ODDS:
            return True
        cleared = any(map(findings.is_cleared, findings.paired))
        return not cleared and state.time.minutes < settings.rapid.typical_min
