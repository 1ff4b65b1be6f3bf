"""The assumptions laid out on the grids over which the posterior sums.

A task's threshold in one field is the sum of the person's level, the task's own level, half of the
healthy asymmetry, any deficit, and the scatter of that run.
"""

import math
from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np

from models.patient.assumptions import Assumptions
from models.patient.responses import RISES, cell_of
from models.thresholds.psychometric import Array

LEFT, RIGHT, BOTH = range(3)  # where a deficit lies
THREEFOLD, FOURFOLD = math.log10(3), math.log10(4)

# Grids in log10 above the normal level: a person's overall level, and their level on one task.
_PERSON_LEVELS = 0.15 * np.arange(-6, 12)
_TASK_LEVELS = 0.1 * np.arange(-13, 21)
_ASYMMETRIES_IN_SDS = 1.3 * np.arange(-2, 3)
# A loss in both fields on every task is told from a high normal level only from this size on.
_SMALLEST_LOSS_IN_BOTH = 0.55


def normal_weights(offsets: Array, sd: float) -> Array:
    """A normal density at `offsets` from its mean, scaled to sum to one along the first axis."""
    weights = np.exp(-0.5 * (offsets / sd) ** 2) + 1e-12
    return np.asarray(weights / weights.sum(axis=0))


@lru_cache(maxsize=16)
def _scatter(sd: float) -> Array:
    return normal_weights(RISES[:, None] - RISES, sd)


def _values_and_chances(table: Mapping[float, float]) -> tuple[Array, Array]:
    values, weights = np.array(list(table.items())).T
    return values, weights / weights.sum()


class Prior:
    """The prior for one session. The docstring of `posterior.py` explains the arrays' axes.

    `contralesional` is None with no single lesion side, and `recorded_loss` holds the fields in
    which a field loss or neglect is known.
    """

    def __init__(
        self,
        assumptions: Assumptions,
        *,
        mixed: bool,
        contralesional: int | None,
        recorded_loss: Collection[int] = (),
        battery_under_way: bool = False,
    ) -> None:
        bounds, self.battery_under_way = assumptions.bounds, battery_under_way
        self.bound_for_worse = bounds.worse_in_battery if battery_under_way else bounds.worse
        self.assumptions, self.tasks = assumptions, list(assumptions.normal)
        self._contralesional = contralesional
        self.run_scatter = _scatter(
            math.hypot(assumptions.run_sd(mixed=mixed), assumptions.task_asymmetry_sd / 2**0.5)
        )
        self.asymmetry_sd = math.hypot(
            assumptions.asymmetry_sd, 0 if mixed else assumptions.order_sd
        )
        self._lay_out_deficits()
        self._lay_out_levels(mixed)
        self._lay_out_omissions(recorded_loss)

    def _by_field(self, contralesional: float, ipsilesional: float) -> list[float]:
        if self._contralesional is None:
            return [(contralesional + ipsilesional) / 2] * 2
        return [
            contralesional if f == self._contralesional else ipsilesional for f in (LEFT, RIGHT)
        ]

    def _lay_out_deficits(self) -> None:
        assumptions, chances = self.assumptions, self.assumptions.deficit_chances
        self.sizes, self.size_chances = _values_and_chances(assumptions.deficit_sizes)
        self.large = self.sizes >= THREEFOLD - 0.01  # the sizes that clearing a task rules out
        self.fourfold = int(np.abs(self.sizes - FOURFOLD).argmin())  # an index into `sizes`
        one_field = self._by_field(chances.contralesional, chances.ipsilesional)
        self.side_chances = np.array([*one_field, chances.both_on_some_tasks])
        self.no_deficit_chance = 1 - self.side_chances.sum()

        # A deficit on every task has one size. A selective one has a size of its own on each.
        extents, weights = _values_and_chances(assumptions.deficit_extents)
        every, some = weights[extents == 1].sum(), extents < 1
        in_both, both_weights = _values_and_chances(assumptions.extents_in_both)
        self.every_task_chances = np.outer([*one_field, 0], every * self.size_chances)
        self.extents = np.array([extents[some], extents[some], in_both])  # sides x extents
        self.all_spared = (1 - self.extents) ** len(self.tasks)
        shares = np.array([weights[some], weights[some], both_weights])
        self.selective_chances = self.side_chances[:, None] * shares / (1 - self.all_spared)

        # Conditions are no deficit, then each size on the left, on the right, and in both fields.
        # Unnoticed looks use the better field, and so make a deficit in one field seem smaller.
        apparent = self.sizes * (1 - assumptions.looking_share)
        spared = np.zeros_like(apparent)
        halves = self.asymmetry_sd * _ASYMMETRIES_IN_SDS[:, None] / 2
        left, right = np.r_[0, apparent, spared, self.sizes], np.r_[0, spared, apparent, self.sizes]
        # For each field: the threshold's place in `RISES`, by condition, asymmetry and task level.
        self.cells = [
            cell_of(deficits[:, None, None] + sign * halves + _TASK_LEVELS)
            for deficits, sign in ((left, 1), (right, -1))
        ]
        self.asymmetry_chances = normal_weights(_ASYMMETRIES_IN_SDS, 1)

    def _lay_out_levels(self, mixed: bool) -> None:
        assumptions = self.assumptions
        person_sd = math.hypot(
            assumptions.person_sd, assumptions.day_sd, assumptions.level_error_sd
        )
        losses = self.sizes >= _SMALLEST_LOSS_IN_BOTH
        raised = normal_weights(_PERSON_LEVELS[:, None] - self.sizes[losses], person_sd)
        raised = raised @ self.size_chances[losses] / self.size_chances[losses].sum()
        chance = assumptions.deficit_chances.both
        self.level_chances = (1 - chance) * normal_weights(
            _PERSON_LEVELS, person_sd
        ) + chance * raised
        self.raised_given_level = chance * raised / self.level_chances
        # With blocked fields the wandering is each run's own, and is part of `run_scatter`.
        wander_sd = assumptions.shared_wander_sd if mixed else 0
        self.task_level_chances = {
            task: normal_weights(
                _TASK_LEVELS[:, None] - _PERSON_LEVELS,
                math.hypot(assumptions.person_task_sd, wander_sd, level.error_sd, 0.05),
            )
            for task, level in assumptions.normal.items()
        }

    def _lay_out_omissions(self, recorded_loss: Collection[int]) -> None:
        """An omission state gives each field a rate, as an index into `omission_rates`.

        The states are each ordinary rate in both fields, then each one-sided rate on the left,
        and then each on the right.
        """
        assumptions, chances = self.assumptions, self.assumptions.one_sided_omission_chances
        _, ordinary = _values_and_chances(assumptions.omission_rates)
        _, one_sided = _values_and_chances(assumptions.one_sided_omission_rates)
        by_field = self._by_field(chances.contralesional, chances.ipsilesional)
        for field in recorded_loss:
            by_field[field] = chances.recorded / len(recorded_loss) ** 2
        alike, high = np.arange(len(ordinary)), len(ordinary) + np.arange(len(one_sided))
        low = np.zeros_like(high)
        self.omission_states = np.array([np.r_[alike, high, low], np.r_[alike, low, high]])
        self.inattentive = self.omission_states >= len(ordinary)  # fields x states
        self.omission_chances = np.r_[
            (1 - sum(by_field)) * ordinary, np.outer(by_field, one_sided).ravel()
        ]
