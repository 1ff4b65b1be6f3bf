"""The posterior over the person's level, each field's omissions, and the pattern of deficit.

Given the person's level, their healthy asymmetry and their omissions, tasks are independent. So
each task gives one table over those three, and the tables are multiplied. The arrays' axes are:

persons     every combination of an omission state, a healthy asymmetry and a level
sides       where a deficit lies: LEFT, RIGHT or BOTH
sizes       how much a deficit raises the log threshold
extents     for a deficit on only some tasks, the chance that it affects each one
conditions  no deficit, and then each size on each side
"""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from models.patient.prior import BOTH, LEFT, RIGHT, Prior
from models.patient.responses import RISES, Responses, omission_rates
from models.thresholds.psychometric import Array

# A task's answers in the left and the right field. None where they do not count.
Pair = tuple[Responses | None, Responses | None]

# How often an omission is reported as "I saw nothing" rather than guessed, with the chance of each.
_REPORTED_SHARES, _REPORTED_CHANCES = np.array([0.01, 0.4, 0.95]), np.array([0.5, 0.25, 0.25])
# How often a patient who did attend says "I saw nothing", as some do when they see no motion.
_NEEDLESS_RATES, _NEEDLESS_CHANCES = np.array([0.003, 0.1, 0.35]), np.array([0.88, 0.08, 0.04])
# Keeps the product of a dozen tasks' likelihood ratios within floating point.
_LEAST_LIKELIHOOD = 1e-20


class TaskTable(NamedTuple):
    """The likelihood of one task's answers."""

    by_task_level: Array  # conditions x omission states x asymmetries x task levels
    healthy: Array  # with no deficit on this task, for each of the persons
    ratios: Array  # with a deficit, divided by `healthy`: sides x sizes x persons
    any_size: Array  # the same, averaged over sizes


@lru_cache(maxsize=64)
def _run_likelihood(prior: Prior, responses: Responses | None) -> Array:
    """One test's likelihood for omission rates x `RISES`, allowing for run-to-run scatter."""
    if responses is None:
        return np.ones((len(omission_rates(prior.assumptions)), len(RISES)))
    return np.asarray(responses.likelihood @ prior.run_scatter)


@lru_cache(maxsize=32)
def _task_table(prior: Prior, task: str, pair: Pair) -> TaskTable:
    left, right = (
        _run_likelihood(prior, responses)[states].take(cells, axis=1)
        for responses, states, cells in zip(pair, prior.omission_states, prior.cells, strict=True)
    )
    by_task_level = np.ascontiguousarray((left * right).swapaxes(0, 1))
    levels = prior.task_level_chances[task]
    table = (by_task_level.reshape(-1, len(levels)) @ levels).reshape(len(by_task_level), -1)
    table = table / table.max() + _LEAST_LIKELIHOOD
    ratios = (table[1:] / table[0]).reshape(3, len(prior.sizes), -1)
    return TaskTable(by_task_level, table[0], ratios, prior.size_chances @ ratios)


def _saw_nothing_likelihood(prior: Prior, pairs: Iterable[Pair], field: int) -> Array:
    """The likelihood of one field's "I saw nothing", for omission rates x reported shares."""
    own = [responses for pair in pairs if (responses := pair[field])]
    rates = np.array(omission_rates(prior.assumptions))[:, None, None]
    chance_of_saying = rates * _REPORTED_SHARES[:, None] + (1 - rates) * _NEEDLESS_RATES

    def log_chance(unseen: int, shown: int, chance: Array) -> Array:
        return np.asarray(unseen * np.log(chance) + (shown - unseen) * np.log1p(-chance))

    motion = sum(each.motion_unseen for each in own), sum(each.motion_trials for each in own)
    figures = sum(each.figures_unseen for each in own), sum(each.figures for each in own)
    logs = log_chance(*motion, chance_of_saying) + log_chance(*figures, chance_of_saying[..., :1])
    return np.asarray(np.exp(logs - logs.max()) @ _NEEDLESS_CHANCES)


class Posterior:
    """`pairs` holds the tasks that have any answers which count."""

    def __init__(self, prior: Prior, pairs: Mapping[str, Pair]) -> None:
        self.prior, self.pairs = prior, pairs
        self.tables = {
            task: _task_table(prior, task, pairs.get(task, (None, None))) for task in prior.tasks
        }
        left, right = (
            _saw_nothing_likelihood(prior, pairs.values(), field)[states]
            for field, states in enumerate(prior.omission_states)
        )
        omissions = prior.omission_chances * ((left * right) @ _REPORTED_CHANCES + 1e-30)
        persons = omissions[:, None, None] * np.outer(prior.asymmetry_chances, prior.level_chances)
        self._shape = persons.shape
        healthy, every_task = persons.ravel(), prior.every_task_chances[..., None]
        for table in self.tables.values():
            healthy, every_task = healthy * table.healthy, every_task * table.ratios
        # The posterior over persons if no task had a deficit. The arrays below are relative to it.
        self.if_healthy: Array = healthy / healthy.sum()
        self._every_task = every_task  # sides x sizes x persons

        # A selective deficit affects each task independently. The product over tasks includes the
        # case in which it spares them all, which is no deficit, and so is taken off again.
        extents = prior.extents[..., None]
        any_size = np.array([table.any_size for table in self.tables.values()])[:, :, None]
        self._task_terms = 1 - extents + extents * any_size  # tasks x sides x extents x persons
        self._selective = prior.selective_chances[..., None] * self._task_terms.prod(axis=0)
        unaffected = (prior.selective_chances * prior.all_spared).sum(axis=1, keepdims=True)
        by_side = every_task.sum(axis=1) + self._selective.sum(axis=1) - unaffected
        self._by_side = by_side.clip(0) * self.if_healthy
        self._persons = self._by_side.sum(axis=0) + prior.no_deficit_chance * self.if_healthy
        self._total = self._persons.sum()

    @cached_property
    def side_odds(self) -> Array:
        """The odds of a deficit on some task in the left field, and of one in the right."""
        masses, none = self._by_side.sum(axis=1), self.prior.no_deficit_chance
        return np.asarray(masses[:BOTH] / (none + masses[BOTH] + masses[[RIGHT, LEFT]]))

    @cached_property
    def level_raised_chance(self) -> float:
        """The probability of a loss in both fields on every task."""
        levels = self._persons.reshape(self._shape).sum(axis=(0, 1))
        return float(levels @ self.prior.raised_given_level / self._total)

    def odds_of_loss(self, sides: list[int]) -> float:
        """The odds of a raised level, or of a deficit on some task on any of these sides."""
        without = self._persons - self._by_side[sides].sum(axis=0)
        levels = without.reshape(self._shape).sum(axis=(0, 1))
        normal = float(levels @ (1 - self.prior.raised_given_level))
        return float(self._total - normal) / max(normal, 1e-300)

    @cached_property
    def deficit_chances(self) -> dict[str, Array]:
        """Each task's probability of a deficit, as sides x sizes. A raised level is not counted."""
        prior, weights = self.prior, self.if_healthy / self._total
        affected = (self._selective * prior.extents[..., None] / self._task_terms).sum(axis=2)
        every_task = self._every_task @ weights
        return {
            task: every_task
            + prior.size_chances * (table.ratios @ (own * weights)[..., None])[..., 0]
            for (task, table), own in zip(self.tables.items(), affected, strict=True)
        }

    def fourfold_likelihood_ratios(self, task: str) -> Array:
        """How much better a fourfold deficit on this task alone fits than none: left, right."""
        return np.asarray(self.tables[task].ratios[:BOTH, self.prior.fourfold] @ self.if_healthy)

    @cached_property
    def _omission_states(self) -> Array:
        return np.asarray(self._persons.reshape(self._shape).sum(axis=(1, 2)) / self._total)

    def inattention_chance(self, field: int) -> float:
        """The probability that this field has far more omissions than the other."""
        return float(self._omission_states @ self.prior.inattentive[field])

    def omission_rate_chances(self, field: int) -> Array:
        """The probability that this field has each of `omission_rates`."""
        return np.bincount(self.prior.omission_states[field], self._omission_states)

    def omission_rate(self, field: int) -> float:
        return float(self.omission_rate_chances(field) @ omission_rates(self.prior.assumptions))

    def threshold_likelihood(
        self, task: str, field: int, *, without_scatter: bool = False, attentive: bool = False
    ) -> Array:
        """The likelihood of each of `RISES` as the person's threshold, from one test's answers.

        With `without_scatter` it is that run's threshold, with no allowance for run-to-run scatter.
        `attentive` leaves out the rates of one-sided inattention.
        """
        responses = self.pairs[task][field]
        if without_scatter and responses:
            by_rate = responses.likelihood + 1e-300
        else:
            by_rate = _run_likelihood(self.prior, responses) + 1e-300
        scaled = by_rate / by_rate.max(axis=1, keepdims=True)
        rates = slice(len(self.prior.assumptions.omission_rates) if attentive else None)
        return np.asarray(self.omission_rate_chances(field)[rates] @ scaled[rates])

    def thresholds_if(self, task: str, conditions: Array) -> Array:
        """The posterior over conditions x asymmetries x task levels, up to a constant.

        `conditions` gives each condition's prior weight. Other tasks are taken to have no deficit.
        """
        table, levels = self.tables[task], self.prior.task_level_chances[task]
        others = (self.if_healthy / table.healthy).reshape(self._shape) @ levels.T
        return np.asarray(conditions[:, None, None] * (table.by_task_level * others).sum(axis=1))
