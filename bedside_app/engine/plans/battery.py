"""The plan that runs every test to its end. The other plans override parts of it."""

import math
from dataclasses import dataclass
from typing import ClassVar

from bedside_app.domain.events import BlockBegan, Ended
from bedside_app.domain.names import Ending, Slot
from bedside_app.domain.settings import Protocol
from bedside_app.engine.lesion_belief import bits_per_minute, expected_threshold, predicts
from bedside_app.engine.order import Block, open_blocks, precomputed_order, trials_in
from bedside_app.engine.progress import TestProgress
from bedside_app.engine.state import State
from models.thresholds.placement import most_informative_level

# Time left for the checks that a result may need, when a limit ends the test trials.
CHECK_MINUTES = 1
_FEWEST_TRIALS_LEFT = 5


@dataclass(frozen=True)
class Battery:
    state: State
    protocol: Protocol

    # The endings that mean that the plan is complete. Going on from one runs the whole battery.
    completing_endings: ClassVar[frozenset[Ending]] = frozenset()
    # If true, the plan reads the posterior after every answer, and a field is checked when the
    # posterior calls it impaired. If false, every raised threshold is checked when its block ends.
    watches_posterior: ClassVar[bool] = False

    @property
    def longest_session_min(self) -> float:
        """The plan's time limit, including the checks that may follow its last test trial."""
        return math.inf

    @property
    def time_limit_min(self) -> float:
        """The minute at which test trials end. Checks may take `CHECK_MINUTES` more."""
        if "budget" in self.state.overridden_endings or self.state.requested_test:
            return math.inf
        return min(self.protocol.budget_min or math.inf, self.longest_session_min - CHECK_MINUTES)

    def leaves_block(self) -> bool:
        """Whether to end the present block before its trials are used up."""
        return False

    def closes_beyond_range(self, test: TestProgress) -> bool:
        """Whether to close a test as beyond the range, while its partner goes on."""
        return test.has_enough and test.beyond_range and test.errors_at_easiest > 1

    def left_share(self) -> float:
        """The left field's share of the test trials, while both fields are being tested."""
        return 0.5

    def level(self, slot: Slot) -> float:
        if self.protocol.placement == "staircase":
            return self.state.tests[slot].staircase.level
        return self.bayesian_level(slot)

    def bayesian_level(self, slot: Slot) -> float:
        """The next level under Bayesian placement."""
        fit = self.state.tests[slot].fit
        return most_informative_level(fit, expected_threshold(self.state, slot))

    def next_block(self) -> BlockBegan | Ended:
        state, blocks = self.state, open_blocks(self.state)
        if not blocks:
            blind = all(sight.unseen for sight in state.sight.values())
            return Ended("nothing_seen" if blind else "finished")
        if state.requested_test:
            asked = (BlockBegan(block) for block in blocks if state.requested_test in block)
            return next(asked, Ended("stopped"))
        found = self.pick(blocks)
        out_of_time = state.time.minutes >= self.time_limit_min
        return Ended("budget") if out_of_time and isinstance(found, BlockBegan) else found

    def pick(self, blocks: list[Block]) -> BlockBegan | Ended:
        """Chooses among the open `blocks`, which are in the precomputed order, by `order`."""
        state, settings = self.state, self.state.settings
        if self.protocol.order == "screen":
            each, ranked = settings.screen.block_trials, self.in_screen_order(blocks)
            fewest_rounds = min(ranked, key=lambda b: trials_in(state, b) // (len(b) * each))
            return BlockBegan(fewest_rounds, each)
        adaptive = self.protocol.order == "adaptive" and predicts(state)
        if adaptive and (rates := bits_per_minute(state, blocks)):
            return BlockBegan(max(rates, key=rates.__getitem__), settings.rapid.block_trials)
        return BlockBegan(blocks[0])

    def in_screen_order(self, blocks: list[Block]) -> list[Block]:
        """The blocks in the screen's order if the protocol asks for it, and otherwise unchanged."""
        tasks = self.state.settings.screen.tasks if self.protocol.order == "screen" else []
        ranks = {task: rank for rank, task in enumerate(tasks)}
        return sorted(blocks, key=lambda block: ranks.get(block[0].task, len(ranks)))

    def usual_minutes_left(self) -> float:
        """The time that a typical patient would still need, with no time limit."""
        minutes = self.state.settings.minutes
        partner = minutes.partner_trials if self.state.info.mixed else 0
        return self._minutes_to_finish(minutes.typical_trials + partner)

    def longest_minutes_left(self) -> float:
        """The time needed if every open test took its most trials, with no time limit."""
        return self._minutes_to_finish(self.state.settings.staircase.max_trials)

    def _minutes_to_finish(self, trials_each: int) -> float:
        state, settings, time = self.state, self.state.settings, self.state.time
        for slot in precomputed_order(state):
            if not state.tests[slot].closed and state.requested_test in (None, slot):
                trials = max(trials_each - state.tests[slot].trials, _FEWEST_TRIALS_LEFT)
                practice = 0 if slot.task in time.taught else settings.minutes.practice_trials
                figures = trials / settings.checks.control_every
                time = time.plus(settings, slot.task, trials + practice + figures)
        return time.minutes - state.time.minutes
