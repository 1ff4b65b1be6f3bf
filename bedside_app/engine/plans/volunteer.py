"""Shares a fixed time among all the tasks, so that one sitting adds to every task's norm.

It never stops at a conclusion, which would leave out the people whom norms most need to include.
"""

from bedside_app.domain.names import Slot
from bedside_app.engine.plans.battery import CHECK_MINUTES
from bedside_app.engine.plans.follow_up import FollowUp
from models.patient.prior import normal_weights
from models.thresholds.placement import most_informative_level

_USUAL_BUDGET_MIN = 24
# The SD of a prior around the assumed normal level. It only places trials, and enters no estimate.
_HEALTHY_SD_LOG10 = 0.35


class Volunteer(FollowUp):
    @property
    def longest_session_min(self) -> float:
        return (self.protocol.budget_min or _USUAL_BUDGET_MIN) + CHECK_MINUTES

    def time_weight(self, task: str) -> float:
        """A trial tells less when its answer is easier to guess, so such a task gets more."""
        settings = self.state.settings.tasks[task]
        return settings.trial_s / (1 - settings.scale.guess_rate)

    def bayesian_level(self, slot: Slot) -> float:
        fit, normal = self.state.tests[slot].fit, self.state.evidence.log_normal_now(slot.task)
        return most_informative_level(fit, normal_weights(fit.grid - normal, _HEALTHY_SD_LOG10))
