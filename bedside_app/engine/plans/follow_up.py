"""Shares a fixed time among a few tasks, to measure them as precisely as that time allows.

It does not stop at a conclusion, which would make the measured deficit look larger than it is.
"""

from bedside_app.domain.events import BlockBegan, Ended
from bedside_app.domain.names import Slot
from bedside_app.engine.order import Block, trials_in
from bedside_app.engine.plans.battery import Battery
from bedside_app.engine.progress import TestProgress
from models.thresholds.placement import most_informative_level

_FEWEST_TRIALS_EACH = 10
# With a threshold this far past the easiest level, the answers are near chance at every level.
_NEAR_CHANCE_LOG10 = 0.25


class FollowUp(Battery):
    completing_endings = frozenset({"settled", "budget"})

    @property
    def longest_session_min(self) -> float:
        return self.state.settings.follow_up.longest_min

    def pick(self, blocks: list[Block]) -> BlockBegan | Ended:
        state, settings = self.state, self.state.settings
        waiting = [block for block in self.in_screen_order(blocks) if not trials_in(state, block)]
        if not waiting:
            return Ended("settled")
        block, task = waiting[0], waiting[0][0].task
        share = self.time_weight(task) / sum(self.time_weight(each[0].task) for each in waiting)
        share_min = share * (self.time_limit_min - state.time.minutes)
        taught = state.time.plus(settings, task, settings.minutes.practice_trials)
        testing_s = 60 * share_min - taught.seconds + state.time.seconds
        trials = testing_s / settings.tasks[task].trial_s
        return BlockBegan(block, max(int(trials / len(block)), _FEWEST_TRIALS_EACH))

    def time_weight(self, task: str) -> float:
        """The task's weight when the time is shared out."""
        return 1

    def closes_beyond_range(self, test: TestProgress) -> bool:
        """Only if answers are near chance. A threshold just past the range may still come down."""
        hopeless = test.estimate.low > test.fit.scale.top + _NEAR_CHANCE_LOG10
        return hopeless and super().closes_beyond_range(test)

    def bayesian_level(self, slot: Slot) -> float:
        return most_informative_level(self.state.tests[slot].fit)

    def usual_minutes_left(self) -> float:
        return self.longest_session_min - self.state.time.minutes

    longest_minutes_left = usual_minutes_left
