"""The examiner's reasoning as one script: teach, check the field, measure, recheck.

Chance on a staircase can mean a blind field, a task not understood, a patient who has faded or
a motion deficit. Only the last may be scored, so each failure is followed by the check that
tells them apart.
"""

import math
from collections.abc import Callable, Generator

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import (
    FIELDS,
    SCORED,
    Ending,
    Place,
    Slot,
    Verdict,
    contralesional_field,
)
from bedside_app.engine.checks import Check, Checks
from bedside_app.engine.measuring import Run
from bedside_app.engine.planner import Planner
from bedside_app.engine.sight import Sight
from bedside_app.engine.trial import Request

NOT_SEEN = Verdict("not_seen", "still figures were not seen in this field")
NOT_UNDERSTOOD = Verdict("not_understood", "practice was not passed anywhere")
RECHECK_FAILED = Verdict("unreliable", "an easy level that was passed earlier now failed")
CONTROLS_FAILED = Verdict("unreliable", "control trials failed during the test")
FIGURES_FAILED = Verdict("unreliable", "this task's still figures were missed in both fields")
GUESSING = Verdict("unreliable", "the answers were no better than guessing")

Steps = Generator[Request, bool, None]


class Interrupted(Exception):
    """Thrown into the script when the examiner leaves the test under way."""


class Procedure:
    def __init__(self, info: SessionInfo, spent_min: Callable[[], float]) -> None:
        settings = info.settings
        protocol = settings.protocol(info.protocol)
        bayesian = protocol.placement == "bayesian"
        slots = [Slot(task, field) for task in settings.tasks for field in FIELDS]
        self.runs = {slot: Run(slot, settings, bayesian=bayesian) for slot in slots}
        self.planner = Planner(info, self.runs)
        self.passed: dict[str, Place] = {}  # where each task's practice was passed
        self.waived: set[Ending] = set()  # endings that the examiner chose to go on from
        self.last_test: Slot | None = None  # set to run this one, and then stop
        self._rules, self._checks = settings.checks, Checks(settings)
        self._spent_min = spent_min
        self._budget_min = protocol.budget_min or math.inf
        self._sight = Sight(self._checks, info.details, settings.checks.control_every)
        self._failed_tasks: set[str] = set()
        self._unproven: list[Run] = []  # tests with trials since the patient last proved able
        self._ending: Ending | None = None

    def script(self) -> Generator[Request | Ending, bool, None]:
        """Never returns: an ending is yielded too, and the examiner may go on from some."""
        while True:
            step = self._next()
            try:
                if isinstance(step, str):
                    yield step
                    self.waived.add(step)
                    self._ending = self.last_test = None
                else:
                    yield from self._block(*step)
            except Interrupted:
                self._ending = None

    def _next(self) -> tuple[Slot, int | None] | Ending:
        if self._ending:
            return self._ending
        if not self.planner.open_tests():
            return "nothing_seen" if len(self._sight.unseen) == len(FIELDS) else "finished"
        if self.last_test:
            return "stopped" if self.runs[self.last_test].closed else (self.last_test, None)
        if self._over_budget():
            return "budget"
        may_settle = "settled" not in self.waived
        block = self.planner.next_block(
            self.passed, spent_min=self._spent_min(), may_settle=may_settle
        )
        return block or "settled"

    def _over_budget(self) -> bool:
        applies = "budget" not in self.waived and not self.last_test
        return applies and self._spent_min() >= self._budget_min

    def _block(self, slot: Slot, trials: int | None) -> Steps:
        if slot.task not in self.passed and not (yield from self._teach(slot)):
            return
        if not (yield from self._sight.opens(slot, slot.field)):
            yield from self._explain_missed_figures(slot)
            return
        run = self.runs[slot]
        if not (yield from self._measure(run, trials)):
            # The next test in this field checks it afresh, with that task's own figures.
            if (yield from self._recheck(slot)):
                run.closed = CONTROLS_FAILED
            return
        if run.needs_recheck:
            if not (yield from self._recheck(slot)):
                return
            run.rechecked = True
        elif run.unproven_log_odds >= math.log(self._rules.practice_odds):
            self._proved_able()
        if run.has_enough:
            run.finish()

    def _measure(self, run: Run, trials: int | None) -> Check:
        """Test trials, with a control trial now and then. Fails only if those fail."""
        slot, expected = run.slot, self.planner.expected_threshold(run.slot)
        last = run.fit.trials + trials if trials else math.inf
        while run.fit.trials < last and not run.has_enough:
            if not (yield from self._sight.holds(slot)):
                return False
            level = run.next_level(expected)
            request = Request(
                task=slot.task, field=slot.field, kind="test", level=level, serves=slot
            )
            run.add(level, (yield request))
            if run not in self._unproven:
                self._unproven.append(run)
            if self._over_budget() or run.recheck_due:
                break
        return not run.raised or (yield from self._sight.confirms(slot))

    def _teach(self, slot: Slot) -> Check:
        """At the centre, and failing that in the field that should be the better one."""
        fields = [field for field in FIELDS if field not in self._sight.unseen]
        contra = contralesional_field(self.planner.side)
        places: list[Place] = ["centre", *([f for f in fields if f != contra] or fields)]
        for place in places:
            if (yield from self._checks.practice(slot, place)):
                self.passed[slot.task] = place
                return True
        if self.passed and not (yield from self._still_able(slot)):
            return False
        self._failed_tasks.add(slot.task)
        self._close(NOT_UNDERSTOOD, lambda run: run.slot.task == slot.task and not run.closed)
        if not self.passed and len(self._failed_tasks) >= self._rules.max_tasks_failed:
            yield from self._give_up(slot)
        return False

    def _give_up(self, slot: Slot) -> Steps:
        """No task is passed. Still figures tell whether anything at all gets through."""
        for field in FIELDS:
            if (yield from self._checks.whole_field(slot, field)):
                self._ending = "no_motion"
                return
        self._close(GUESSING, lambda run: run.closed == NOT_UNDERSTOOD)
        self._ending = "guessing"

    def _explain_missed_figures(self, slot: Slot) -> Steps:
        if not (yield from self._recheck(slot)):
            return
        if (yield from self._sight.is_lost(slot)):
            # Only a test that was done well there shows that the field was seen at the time.
            self._close(NOT_SEEN, lambda run: run.slot.field == slot.field and not _done_well(run))
        else:
            self._close(FIGURES_FAILED, lambda run: run.slot.task == slot.task and not run.closed)

    def _recheck(self, slot: Slot) -> Check:
        """Repeats this task's practice. If that fails, so does the test."""
        if (yield from self._checks.recheck(slot, slot.task, self.passed[slot.task])):
            self._proved_able()
            return True
        self.runs[slot].closed = RECHECK_FAILED
        if not any(_done_well(self.runs[Slot(slot.task, field)]) for field in FIELDS):
            del self.passed[slot.task]  # it may have been passed by luck
        if self.passed:
            yield from self._still_able(slot)
        return False

    def _still_able(self, slot: Slot) -> Check:
        """Repeats the task that the patient did best. If even that fails, they have faded."""
        task = max(self.passed, key=self._ease)
        if (yield from self._checks.recheck(slot, task, self.passed[task])):
            self._proved_able()
            return True
        doubted = [
            self.runs[slot],
            *(run for run in self._unproven if run.verdict.status in SCORED),
        ]
        self._close(RECHECK_FAILED, lambda run: run in doubted)
        self._ending = "faded"
        return False

    def _ease(self, task: str) -> float:
        """How far below the easiest level the task's better threshold surely lies."""
        runs = [self.runs[Slot(task, field)] for field in FIELDS]
        margins = [run.scale.top - run.estimate.high for run in runs if _done_well(run)]
        return max(margins, default=-math.inf)

    def _proved_able(self) -> None:
        for run in self._unproven:
            run.vouch()
        self._unproven.clear()

    def _close(self, verdict: Verdict, which: Callable[[Run], bool]) -> None:
        for run in filter(which, self.runs.values()):
            run.closed = verdict


def _done_well(run: Run) -> bool:
    return run.verdict.status in SCORED and not run.raised
