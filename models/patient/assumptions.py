"""What healthy people and deficits are assumed to be like, as `assumptions.yaml` explains it."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import Field

from models.lesion.cohort import USUAL_LEARNING_LEFT
from models.lesion.stored import Stored

ASSUMPTIONS_PATH = Path(__file__).with_name("assumptions.yaml")
BOUNDS_PATH = Path(__file__).with_name("bounds.json")

_Sd = Annotated[float, Field(ge=0, le=3)]
_Chance = Annotated[float, Field(gt=0, lt=1)]
_Odds = Annotated[float, Field(gt=0)]
# A discrete distribution, which maps each value to its probability.
_Table = Annotated[dict[float, _Odds], Field(min_length=1, max_length=20)]


class Bounds(Stored):
    """The posterior odds at which each finding is given. `scripts/bounds.py` sets them."""

    worse: _Odds
    worse_in_battery: _Odds  # higher, as a longer session has more chances to pass it by luck
    raised_by_norms: _Odds
    raised_by_assumption: _Odds
    changed: _Odds


class NormalLevel(Stored):
    """A task's log10 threshold in healthy people, and how far that figure may be wrong."""

    log_level: float
    error_sd: _Sd
    from_norms: bool = False


class DeficitChances(Stored):
    contralesional: _Chance
    ipsilesional: _Chance
    both_on_some_tasks: _Chance
    both: _Chance


class OmissionChances(Stored):
    contralesional: _Chance
    ipsilesional: _Chance
    recorded: _Chance


class Assumptions(Stored):
    """One session's assumptions. They are stored with it, so a later release cannot change them."""

    version: Literal[1]
    normal: dict[str, NormalLevel]  # by task
    level_error_sd: _Sd
    person_sd: _Sd
    person_task_sd: _Sd
    asymmetry_sd: _Sd
    task_asymmetry_sd: _Sd
    mixed_run_sd: _Sd
    blocked_run_sd: _Sd
    order_sd: _Sd
    day_sd: _Sd
    shared_learning: _Sd
    task_learning: _Sd
    learning_trials: _Odds
    retest_practice: _Sd
    slope: _Odds
    looking_share: _Chance
    omission_rates: _Table
    one_sided_omission_rates: _Table
    one_sided_omission_chances: OmissionChances
    deficit_chances: DeficitChances
    deficit_sizes: _Table
    deficit_extents: _Table
    extents_in_both: _Table
    clearing_odds: _Odds
    residual_chance: _Chance
    level_clearing_odds: _Odds
    omission_flag_chance: _Chance
    bounds: Bounds

    @classmethod
    def shipped(cls, log_levels: Mapping[str, float], *, interval_s: float = 1) -> Self:
        """The shipped assumptions. `log_levels` are the normal levels for dots of one second."""
        figures = dict(shipped_figures())
        del figures["normal_levels"], figures["lesion_groups"]
        rise = -figures.pop("duration_exponent") * math.log10(min(interval_s, 1))
        error_sd = figures.pop("task_level_error_sd")
        normal = {
            task: NormalLevel(log_level=level + rise, error_sd=error_sd)
            for task, level in log_levels.items()
        }
        return cls(normal=normal, **figures)

    def learning(self, session_trials: float, task_trials: float) -> float:
        """How far unfinished learning still raises a threshold after these trials, in log10."""
        shared = self.shared_learning * math.exp(-session_trials / self.learning_trials)
        return shared + self.task_learning * math.exp(-task_trials / self.learning_trials)

    @property
    def learning_in_a_full_test(self) -> float:
        """Roughly how far unfinished learning raises the log threshold that a full test gives."""
        return USUAL_LEARNING_LEFT * self.total_learning

    def run_sd(self, *, mixed: bool) -> float:
        return self.mixed_run_sd if mixed else self.blocked_run_sd

    @property
    def shared_wander_sd(self) -> float:
        """The SD by which attention moves both fields together, over the time of one task."""
        return math.sqrt(max(self.blocked_run_sd**2 - self.mixed_run_sd**2, 0))

    @property
    def total_learning(self) -> float:
        return self.shared_learning + self.task_learning


@cache
def shipped_sources() -> dict[str, Any]:
    """The shipped file as it is written, with each figure's `value` and `source`."""
    content: dict[str, Any] = yaml.safe_load(ASSUMPTIONS_PATH.read_bytes())
    return content


@cache
def shipped_figures() -> Mapping[str, Any]:
    """Each shipped figure's value, and the bounds."""
    figures = {
        name: entry["value"] if isinstance(entry, dict) else entry
        for name, entry in shipped_sources().items()
    }
    return figures | {"bounds": json.loads(BOUNDS_PATH.read_bytes())}
