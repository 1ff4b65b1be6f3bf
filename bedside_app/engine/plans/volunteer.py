"""Shares a fixed time among all the tasks, so that one sitting adds to every task's norm.

It never stops at a conclusion, which would leave out the people whom norms most need to include.
"""

from bedside_app.engine.plans.battery import CHECK_MINUTES
from bedside_app.engine.plans.follow_up import FollowUp

_USUAL_BUDGET_MIN = 24


class Volunteer(FollowUp):
    @property
    def own_longest_min(self) -> float:
        return (self.levers.budget_min or _USUAL_BUDGET_MIN) + CHECK_MINUTES
