"""The deficits that the posterior shows or rules out, once its odds are held against the bounds.

The engine and the result both read these, so they cannot disagree.
"""

from functools import cached_property, partial

from models.patient.posterior import Posterior
from models.patient.prior import BOTH, LEFT, RIGHT
from models.patient.ratios import Difference, difference, pooled
from models.patient.responses import RISES
from models.thresholds.psychometric import Array

WHOLE_BATTERY_TASKS = 6  # as in the paper
_SIGNS = {LEFT: 1, RIGHT: -1}
# A threshold looks raised when three to twenty times normal fits better than about normal does.
_NORMAL, _RAISED, _RAISED_ODDS = abs(RISES) < 0.3, (RISES > 0.5) & (RISES < 1.3), 2


class Findings:
    """Fields are `LEFT` and `RIGHT`, and a difference is the left field's less the right's."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self._assumptions = posterior, posterior.prior.assumptions
        pairs = posterior.pairs.values()
        self._fields = [field for field in (LEFT, RIGHT) if any(pair[field] for pair in pairs)]
        # The tasks that have motion trials in both fields.
        left, right = self.tasks_done_in(LEFT), self.tasks_done_in(RIGHT)
        self.paired = [task for task in left if task in right]

    def tasks_done_in(self, field: int) -> list[str]:
        pairs = self.posterior.pairs.items()
        return [task for task, pair in pairs if (own := pair[field]) and own.motion_trials]

    @cached_property
    def difference_curves(self) -> dict[str, Array]:
        likelihood = self.posterior.threshold_likelihood
        return {t: difference(likelihood(t, LEFT), likelihood(t, RIGHT)) for t in self.paired}

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Each task's measured difference, with no allowance for run-to-run scatter."""
        run = partial(self.posterior.threshold_likelihood, without_scatter=True)
        return {
            t: Difference.from_likelihood(difference(run(t, LEFT), run(t, RIGHT)))
            for t in self.paired
        }

    def difference_over(self, tasks: list[str]) -> Difference:
        return Difference.from_likelihood(pooled([self.difference_curves[task] for task in tasks]))

    def affected_tasks(self, field: int) -> list[str]:
        """If this field has a deficit, the tasks that probably share it."""
        chances = {t: self.posterior.deficit_chances[t][field].sum() for t in self.paired}
        return [task for task, chance in chances.items() if chance >= max(chances.values()) / 2]

    def tasks_worse_in(self, field: int) -> list[str]:
        """The affected tasks on which this field is measurably worse than the other."""
        return [t for t in self.affected_tasks(field) if self.differences[t].sign == _SIGNS[field]]

    def odds_of_worse(self, field: int) -> float:
        """The posterior odds that this field is worse, or 0 if the measured ratios do not agree.

        No finding may rest on the assumptions alone.
        """
        shown = self.tasks_worse_in(field)
        agrees = shown and self.difference_over(self.affected_tasks(field)).sign == _SIGNS[field]
        return float(self.posterior.side_odds[field]) if agrees else 0

    @cached_property
    def worse_field(self) -> int | None:
        odds, bound = self.posterior.side_odds, self.posterior.prior.bound_for_worse
        field = int(odds.argmax())
        return field if odds[field] >= bound and self.odds_of_worse(field) else None

    @cached_property
    def by_norms(self) -> bool:
        """Whether every task so far is judged against a clinic's own normal level."""
        normal = self._assumptions.normal
        return bool(self.posterior.pairs) and all(
            normal[t].from_norms for t in self.posterior.pairs
        )

    @cached_property
    def odds_level_raised(self) -> float:
        """The odds that every field with answers is impaired, whether or not they differ."""
        if len(self._fields) != 1:
            return self.posterior.odds_of_loss([BOTH])
        # With answers from one field only, its deficit cannot be told from a loss in both. The
        # odds of either are rescaled to the prior of the second, so that one bound serves.
        chances = self._assumptions.deficit_chances
        both = chances.both + chances.both_on_some_tasks
        either = both + self.posterior.prior.side_chances[self._fields[0]]
        odds = self.posterior.odds_of_loss([BOTH, *self._fields])
        return float(odds * (both / (1 - both)) / (either / (1 - either)))

    @cached_property
    def weighted_odds_level_raised(self) -> float:
        """`odds_level_raised`, multiplied by the share of a whole battery that has answers.

        After a task or two, a raised level is often no more than wandering attention.
        """
        share = min(len(self.posterior.pairs) / WHOLE_BATTERY_TASKS, 1)
        return share * self.odds_level_raised

    @cached_property
    def level_raised(self) -> bool:
        bounds = self._assumptions.bounds
        bound = bounds.raised_by_norms if self.by_norms else bounds.raised_by_assumption
        return self.weighted_odds_level_raised >= bound and bool(self.tasks_raised_in_both)

    @cached_property
    def tasks_raised_in_both(self) -> list[str]:
        """The tasks whose thresholds look raised in every field that has answers."""

        def looks_raised(task: str, field: int) -> bool:
            likelihood = self.posterior.threshold_likelihood(task, field)
            return bool(likelihood[_RAISED].mean() > _RAISED_ODDS * likelihood[_NORMAL].mean())

        return [t for t in self.posterior.pairs if all(looks_raised(t, f) for f in self._fields)]

    @cached_property
    def level_cleared(self) -> bool:
        """Whether a large loss in both fields, on every task, is ruled out."""
        before, now = self._assumptions.deficit_chances.both, self.posterior.level_raised_chance
        bound = before / (1 - before) / self._assumptions.level_clearing_odds
        return not self.level_raised and now <= bound * (1 - now)

    def deficit_chance(self, task: str, sides: list[int]) -> float:
        """The probability of a deficit of threefold or more on this task, on any of `sides`."""
        by_size = self.posterior.deficit_chances[task][sides].sum(axis=0)
        return float(by_size @ self.posterior.prior.large)

    def evidence_against_deficit(self, task: str) -> float:
        """The odds by which this task's own answers favour no deficit over a fourfold one."""
        chances = self.posterior.prior.side_chances[self._fields]
        ratios = self.posterior.fourfold_likelihood_ratios(task)[self._fields]
        return float(chances.sum() / (chances @ ratios))

    def one_field_deficit_ruled_out(self, task: str, margin: float = 1) -> bool:
        """Whether a large deficit in one field is ruled out on this task.

        `margin` multiplies the odds that this takes.
        """
        assumptions = self._assumptions
        return (
            task in self.posterior.pairs
            and self.evidence_against_deficit(task) >= margin * assumptions.clearing_odds
            and self.deficit_chance(task, self._fields) <= assumptions.residual_chance
        )

    def task_deficit_ruled_out(self, task: str, margin: float = 1) -> bool:
        """The same for one field or both. A loss on every task is left to `level_cleared`."""
        in_both = self.deficit_chance(task, [BOTH]) > self._assumptions.residual_chance
        return not in_both and self.one_field_deficit_ruled_out(task, margin)

    def is_cleared(self, task: str) -> bool:
        """Whether a large deficit of any kind is ruled out on this task."""
        return task in self.paired and self.level_cleared and self.task_deficit_ruled_out(task)

    def has_omissions(self, field: int) -> bool:
        return self.posterior.inattention_chance(field) >= self._assumptions.omission_flag_chance
