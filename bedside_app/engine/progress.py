"""One test as it proceeds: its fit, whether it has enough trials, and whether they count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bedside_app.domain.names import Verdict
from bedside_app.domain.settings import Settings, TaskSettings
from bedside_app.scoring.sight import log_odds_able
from models.thresholds.psychometric import CRITERION, Estimate, Fit
from models.thresholds.staircase import Staircase

# A threshold that has risen by more than this since the patient last showed ability may be fatigue.
_RISE_SINCE_ABLE_LOG10 = 0.2
# A test is failing once its threshold lies beyond the range with this probability.
_FAILING_P = 0.8


@dataclass(frozen=True, kw_only=True)
class TestProgress:
    fit: Fit
    estimate: Estimate
    staircase: Staircase
    raised_above: float  # the log threshold past which the test counts only after checks
    learning: float = 0  # by how much a healthy newcomer's log threshold would still be raised
    closed: Verdict | None = None
    has_enough: bool = False
    errors_at_easiest: int = 0
    # The log odds that the patient is answering and not guessing, since they last showed ability.
    log_odds_answering: float = 0
    # The estimate when they last showed ability. Up to this value, fatigue is not the cause.
    log_threshold_when_able: float = -math.inf

    @classmethod
    def untested(cls, task: TaskSettings, settings: Settings, raised_above: float) -> Self:
        fit = Fit(task.scale)
        return cls(
            fit=fit,
            estimate=fit.estimate(),
            staircase=Staircase(task.scale, settings.staircase.steps_log10),
            raised_above=raised_above,
        )

    def after(self, level: float, correct: bool, settings: Settings, learning: float = 0) -> Self:
        fit, rules = self.fit.after(level, correct), settings.staircase
        estimate = fit.estimate()
        outside = max(estimate.p_above_range, estimate.p_below_range) >= rules.out_of_range_p
        precise = estimate.sd <= rules.target_sd_log10 and fit.trials >= rules.min_complete_trials
        enough = fit.trials >= (rules.min_trials if outside or precise else rules.max_trials)
        return replace(
            self,
            fit=fit,
            estimate=estimate,
            learning=learning,
            errors_at_easiest=self.errors_at_easiest + (not correct and level >= fit.scale.easiest),
            staircase=self.staircase.after(level, correct),
            has_enough=enough or (self.has_enough and not self.beyond_range),
            log_odds_answering=self.log_odds_answering
            + log_odds_able(correct, CRITERION, fit.scale.guess_rate),
        )

    def after_showing_ability(self) -> Self:
        """Records that a recheck, or answers as good as one, have ruled out fatigue so far."""
        return replace(self, log_odds_answering=0, log_threshold_when_able=self._estimate_in_range)

    @property
    def trials(self) -> int:
        return self.fit.trials

    @property
    def beyond_range(self) -> bool:
        return self.estimate.median > self.fit.scale.top

    @property
    def failing(self) -> bool:
        """Whether the threshold is beyond the range by more than a slip or two can explain."""
        return self.estimate.p_above_range >= _FAILING_P

    @property
    def raised(self) -> bool:
        bound = min(self.raised_above + self.learning, self.fit.scale.top)
        return self.trials > 0 and self.estimate.median > bound

    @property
    def rose_since_ability_shown(self) -> bool:
        """Whether the threshold is high, and has become so since the patient last showed ability.

        Unlike `raised`, this makes no allowance for learning.
        """
        high = self.trials > 0 and self.estimate.median > self.raised_above
        rise_limit = self.log_threshold_when_able + _RISE_SINCE_ABLE_LOG10
        return high and self._estimate_in_range > rise_limit

    @property
    def done_well(self) -> bool:
        """Whether the answers alone prove that the field was seen and the task understood."""
        if self.closed:
            return self.closed.scored and not self.raised
        return self.trials > 0 and self.estimate.high <= self.raised_above

    @property
    def _estimate_in_range(self) -> float:
        return min(self.estimate.median, self.fit.scale.top)


def enough_together(tests: Sequence[TestProgress], settings: Settings) -> bool:
    """Tests run together end together, once each has enough or their mean variance is on target."""
    rules = settings.staircase
    variance = sum(test.estimate.sd**2 for test in tests) / len(tests)
    long_enough = all(test.trials >= rules.min_complete_trials for test in tests)
    on_average = long_enough and variance <= rules.target_sd_log10**2
    return on_average or all(test.has_enough for test in tests)
