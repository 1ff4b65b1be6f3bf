"""Shares a fixed time among all the tasks, so that one sitting adds to every task's norm.

It never stops at a conclusion, which would leave out the people whom norms most need to include.
"""

from bedside_app.domain.names import Slot
from bedside_app.engine.plans.battery import CHECK_MINUTES
from bedside_app.engine.plans.follow_up import FollowUp
from models.patient.prior import bell
from models.thresholds.placement import most_informative_level

_USUAL_BUDGET_MIN = 24
# Trials begin about the assumed normal level. That only steers them, and enters no estimate.
_HEALTHY_SD_LOG10 = 0.35


class Volunteer(FollowUp):
    @property
    def own_longest_min(self) -> float:
        return (self.levers.budget_min or _USUAL_BUDGET_MIN) + CHECK_MINUTES

    def time_needed(self, task: str) -> float:
        """A trial tells less when its answer is easier to guess, so such a task gets more."""
        own = self.state.settings.tasks[task]
        return own.trial_s / (1 - own.scale.guess_rate)

    def placed_level(self, slot: Slot) -> float:
        fit, normal = self.state.tests[slot].fit, self.state.evidence.log_normal_now(slot.task)
        return most_informative_level(fit, bell(fit.grid - normal, _HEALTHY_SD_LOG10))
