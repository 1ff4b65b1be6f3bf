"""Visits every task, leaves each once a deficit is ruled out there, and stops at a deficit."""

from functools import cached_property

import numpy as np

from bedside_app.domain.events import BlockBegan, Ended
from bedside_app.domain.names import FIELDS, Field, Slot
from bedside_app.engine.order import Block, open_blocks, trials_in
from bedside_app.engine.plans.battery import Battery
from bedside_app.scoring.evidence import field_number
from models.patient.findings import WHOLE_BATTERY_TASKS
from models.patient.placement import Placement, most_informative_levels
from models.patient.prior import BOTH, LEFT, RIGHT
from models.thresholds.placement import candidate_levels

# A deficit rests on at least this many trials of the affected tasks, in each field that is seen.
# In fewer, a passing lapse of attention looks too much like one.
_TRIALS_TO_SHOW_DEFICIT = 20
# A task is left after no fewer than this many in each field.
_TRIALS_TO_LEAVE = 4
# A task is left at this many times the odds that clear it. Later tasks move the evidence a little,
# and coming back to a task would take longer than this margin does.
_LEAVING_MARGIN = 1.25
# With one field unseen there is nothing to compare, and more trials than this add little.
_LONE_FIELD_TRIALS = 20
# The more informative field gets only this share of the trials, so the side stays unpredictable.
_INFORMATIVE_FIELD_SHARE = 0.6
# A task this likely to be impaired is settled before a new one is taught.
_LIKELY_DEFICIT = 0.5
# Past this many trials of one task, run-to-run scatter limits precision, so more add little.
_AMPLE_TRIALS = 90
# Such a task is then left undecided, unless a deficit is still this likely.
_CHANCE_WORTH_MORE_TRIALS = 0.15
_ANY_SIDE = [LEFT, RIGHT, BOTH]
# With less time than this left after teaching it, a new task is not begun.
_WORTH_TEACHING_MINUTES = 0.75
_MINUTES_TO_SETTLE_A_BEGUN_TASK = 1.2


class Screen(Battery):
    completing_endings = frozenset({"settled", "budget"})
    watches_posterior = True

    @property
    def longest_session_min(self) -> float:
        return self.state.settings.screen.longest_min

    def leaves_block(self) -> bool:
        return self.deficit_shown() or self._is_done(tuple(self.state.under_way()), _LEAVING_MARGIN)

    def deficit_shown(self) -> bool:
        """Whether the answers show a deficit, provided that the remaining checks are passed."""
        state, findings = self.state, self.state.findings
        seen = [field for field in FIELDS if not state.sight[field].unseen]
        if findings.worse_field is not None:
            tasks = findings.affected_tasks(findings.worse_field)
        elif findings.level_raised and (findings.paired or len(seen) == 1):
            tasks = findings.tasks_raised_in_both
        else:
            return False

        def has_enough(field: Field) -> bool:
            tests = [state.tests[Slot(task, field)] for task in tasks]
            trials = sum(test.trials for test in tests)
            return trials >= _TRIALS_TO_SHOW_DEFICIT or any(test.closed for test in tests)

        return all(map(has_enough, seen))

    def pick(self, blocks: list[Block]) -> BlockBegan | Ended:
        state, undecided = self.state, self._undecided(blocks)
        if self.deficit_shown() or not undecided:
            return Ended("settled")
        latest_min = self.time_limit_min - _WORTH_TEACHING_MINUTES
        possible = [
            block
            for block in undecided
            if block[0].task in state.time.taught
            or not state.time.taught
            or state.time.plus(state.settings, block[0].task, 0).minutes <= latest_min
        ]
        if not possible:
            return Ended("budget")
        return BlockBegan(max(possible, key=self._urgency), state.settings.screen.block_trials)

    def left_share(self) -> float:
        if self.protocol.placement == "staircase" or len(self._placements) < len(FIELDS):
            return 0.5
        left_tells_more = self._placements[LEFT].information > self._placements[RIGHT].information
        return _INFORMATIVE_FIELD_SHARE if left_tells_more else 1 - _INFORMATIVE_FIELD_SHARE

    def bayesian_level(self, slot: Slot) -> float:
        if slot.partner not in self.state.under_way():
            return super().bayesian_level(slot)
        levels = candidate_levels(self.state.settings.tasks[slot.task].scale)
        return levels[self._placements[field_number(slot.field)].level_index]

    def usual_minutes_left(self) -> float:
        new_task_min = self.state.settings.screen.typical_min / WHOLE_BATTERY_TASKS
        tasks = {block[0].task for block in self._undecided(open_blocks(self.state))}
        begun = len(tasks & self.state.time.taught)
        return begun * _MINUTES_TO_SETTLE_A_BEGUN_TASK + (len(tasks) - begun) * new_task_min

    @cached_property
    def _placements(self) -> dict[int, Placement]:
        state, task = self.state, self.state.under_way()[0].task
        scale = state.settings.tasks[task].scale
        levels = np.array([scale.to_log(level) for level in candidate_levels(scale)])
        rises = levels - state.evidence.log_normal_now(task)
        return most_informative_levels(state.findings.posterior, task, rises)

    def _undecided(self, blocks: list[Block]) -> list[Block]:
        return [block for block in self.in_screen_order(blocks) if not self._is_done(block)]

    def _is_done(self, block: Block, margin: float = 1) -> bool:
        """Whether more trials of this block would not change what the screen says of its task."""
        state, task = self.state, block[0].task
        fewest = min(state.tests[slot].trials for slot in block)
        if fewest < _TRIALS_TO_LEAVE:
            return False
        partner = state.verdict(block[0].partner)
        findings = state.findings
        if partner.closed and not partner.scored:
            return fewest >= _LONE_FIELD_TRIALS or findings.task_deficit_ruled_out(task, margin)
        if task not in findings.paired:
            return False
        ample = trials_in(state, block) >= _AMPLE_TRIALS
        unlikely = findings.deficit_chance(task, _ANY_SIDE) < _CHANCE_WORTH_MORE_TRIALS
        return (ample and unlikely) or findings.task_deficit_ruled_out(task, margin)

    def _urgency(self, block: Block) -> tuple[bool, bool, float]:
        """A probable deficit comes first, then a task not yet begun, then the least cleared."""
        findings, task, trials = self.state.findings, block[0].task, trials_in(self.state, block)
        chance = findings.deficit_chance(task, _ANY_SIDE) if trials else 0
        worth_more = task in findings.paired and trials < _AMPLE_TRIALS
        probable_deficit = worth_more and chance > _LIKELY_DEFICIT
        return probable_deficit, trials == 0, chance / (1 + trials // _AMPLE_TRIALS)
