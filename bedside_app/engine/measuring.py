"""One test's trials: where the next goes, when there are enough, and what they amount to."""

import math

from bedside_app.domain.names import Slot, Verdict
from bedside_app.domain.settings import CheckSettings, Settings, TaskSettings
from models.thresholds.placement import most_informative_level
from models.thresholds.psychometric import CRITERION, Array, Fit
from models.thresholds.staircase import Staircase

UNCHECKED = Verdict("unreliable", "stopped before the answers could be told from guessing")


def log_odds_able(correct: bool, able_p: float, guess_rate: float) -> float:
    """What one answer adds to the odds that the patient can do it, against guessing."""
    return math.log(able_p / guess_rate if correct else (1 - able_p) / (1 - guess_rate))


def raised_above(task: TaskSettings, checks: CheckSettings) -> float:
    """The log threshold past which a test needs a recheck."""
    return task.scale.to_log(task.assumed_normal) + math.log10(checks.raised_factor)


class Run:
    """A test as it proceeds. An adaptive order may leave it and come back."""

    def __init__(self, slot: Slot, settings: Settings, *, bayesian: bool) -> None:
        task, self._rules = settings.tasks[slot.task], settings.staircase
        self.slot = slot
        self.scale = task.scale
        self.fit = Fit(self.scale)
        self.estimate = self.fit.estimate()
        self.closed: Verdict | None = None
        self.rechecked = False
        # For "answers at threshold" against "guesses", since the patient last proved able.
        self.unproven_log_odds = 0.0
        # The same with a ceiling, so that a good start cannot vouch for a patient who fades.
        self._recent_log_odds = 0.0
        self._checks = settings.checks
        self._raised_above = raised_above(task, settings.checks)
        self._staircase = None if bayesian else Staircase(self.scale, self._rules.steps_log10)

    def next_level(self, expected: Array | None) -> float:
        if self._staircase:
            return self._staircase.level
        return most_informative_level(self.fit, expected)

    def add(self, level: float, correct: bool) -> None:
        self.fit.add(level, correct)
        self.estimate = self.fit.estimate()
        step = log_odds_able(correct, CRITERION, self.scale.guess_rate)
        self.unproven_log_odds += step
        ceiling = math.log(self._checks.recheck_odds)
        self._recent_log_odds = min(self._recent_log_odds + step, ceiling)
        if self._staircase:
            self._staircase.update(correct)

    @property
    def has_enough(self) -> bool:
        estimate, rules = self.estimate, self._rules
        outside = max(estimate.p_above_range, estimate.p_below_range) >= rules.out_of_range_p
        known = outside or estimate.sd <= rules.target_sd_log10
        return self.fit.trials >= (rules.min_trials if known else rules.max_trials)

    @property
    def beyond_range(self) -> bool:
        return self.estimate.median > self.scale.top

    @property
    def raised(self) -> bool:
        return self.beyond_range or self.estimate.median > self._raised_above

    @property
    def _may_be_guessing(self) -> bool:
        return self.raised and self._recent_log_odds < 0

    @property
    def recheck_due(self) -> bool:
        """Raised for long enough that the recheck should not wait for the test's end."""
        settled_in = self.fit.trials >= self._checks.recheck_after and not self.beyond_range
        return self.raised and settled_in and not self.rechecked

    @property
    def needs_recheck(self) -> bool:
        """At the end of a block: raised, and lacking a recheck or good answers since."""
        return self.raised and (self._may_be_guessing or self.beyond_range or not self.rechecked)

    @property
    def verdict(self) -> Verdict:
        """What the test counts as, were the session to stop now."""
        if self.closed:
            return self.closed
        if not self.fit.trials:
            return Verdict("not_reached")
        unchecked = self.recheck_due or (self.beyond_range and not self.rechecked)
        return UNCHECKED if self._may_be_guessing or unchecked else Verdict("partial")

    def vouch(self) -> None:
        """The patient has just proved able, so the trials so far were not guesses."""
        self.unproven_log_odds = 0
        self._recent_log_odds = max(self._recent_log_odds, 0)

    def finish(self) -> None:
        self.closed = Verdict("beyond_range" if self.beyond_range else "complete")
