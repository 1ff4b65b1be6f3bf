"""A clinic's norms as they are stored and pooled, and one threshold against them."""

import datetime
import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field
from scipy.special import stdtr

from models.comparison.likelihood import Likelihood
from models.comparison.task_norm import Expected, Sums, TaskNorm
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, Measurement
from models.lesion.stored import Stored, StoredFile
from models.thresholds.scale import Scale

# The assumptions that need each control's own results, and so cannot be read from a task's sums.
Trait = Literal["person_task_sd", "asymmetry_sd", "task_asymmetry_sd", "learning"]


@dataclass(frozen=True)
class AgainstControls:
    """One threshold by Crawford and Howell's t test."""

    t: float
    p: float  # one-sided: the share of healthy people expected to do worse
    bound: bool  # beyond the range, so t is at least this and p at most
    worse: bool


class Norms(StoredFile):
    """A clinic's norms. They hold no control's ID or thresholds, so they can be shared."""

    format: Literal["bedside-norms"] = "bedside-norms"
    version: Literal[1, 2] = 2
    date: datetime.date
    controls: Annotated[int, Field(ge=1, le=10**7)]
    tasks: Annotated[dict[str, TaskNorm], Field(min_length=1, max_length=100)]
    traits: dict[Trait, Likelihood] = Field(default_factory=dict)  # version 1 has none
    stimulus: dict[str, float]
    stimulus_assumed: bool = False  # a table came without its stimulus settings
    # Short hashes of some of the visits, by which norms that share controls are recognised.
    fingerprints: tuple[str, ...] = ()

    def expected(self, task: str, age: float | None) -> Expected | None:
        """None if too few controls did this task."""
        return self.tasks[task].expected(age) if task in self.tasks else None

    @property
    def normed_tasks(self) -> list[str]:
        """The tasks that have enough controls."""
        return [task for task in self.tasks if self.expected(task, None)]

    @property
    def extreme_ages(self) -> list[float]:
        """The youngest and the oldest age of each task's controls."""
        return [age for task in self.tasks.values() for age in task.ages or ()]


class _EarlierNorm(Stored):
    """One task's controls, as models of versions 1 and 2 held them."""

    mean: Annotated[float, Field(ge=-8, le=8)]
    sd: Annotated[float, Field(gt=0, le=6)]
    controls: Annotated[int, Field(ge=2, le=10**7)]

    def as_task_norm(self) -> TaskNorm:
        count = self.controls
        squares = count * self.mean**2 + (count - 1) * self.sd**2
        sums = Sums(controls=count, weight=count, level=count * self.mean, level_squared=squares)
        return TaskNorm(without_age=sums)


def from_earlier_model(model: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of `Norms`, for a stored model that holds a summary of each task instead."""
    summaries = {task: _EarlierNorm.model_validate(each) for task, each in model["norms"].items()}
    return {
        "controls": max(each.controls for each in summaries.values()),
        "tasks": {task: each.as_task_norm() for task, each in summaries.items()},
        "fingerprints": [fingerprint(sorted(summaries.items()))],
        **{key: model[key] for key in ("date", "stimulus", "stimulus_assumed") if key in model},
    }


def fingerprint(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:10]


def pool(parts: Sequence[Norms]) -> Norms:
    """The norms of all these controls together. ValueError says why they cannot be pooled."""
    fingerprints = [each for part in parts for each in set(part.fingerprints)]
    if len(set(fingerprints)) < len(fingerprints):
        raise ValueError("they share controls, who would count twice")
    stimulus: dict[str, float] = {}
    tasks: dict[str, TaskNorm] = {}
    traits: dict[Trait, Likelihood] = {}
    for part in parts:
        for key, value in part.stimulus.items():
            if stimulus.setdefault(key, value) != value:
                both = f"{key} {stimulus[key]:g} against {value:g}"
                raise ValueError(f"they were measured under different stimulus settings ({both})")
        for task, norm in part.tasks.items():
            tasks[task] = tasks.get(task, TaskNorm()) + norm
        for trait, likelihood in part.traits.items():
            traits[trait] = traits[trait] + likelihood if trait in traits else likelihood
    return Norms(
        date=max(part.date for part in parts),
        controls=sum(part.controls for part in parts),
        tasks=tasks,
        traits=traits,
        stimulus=stimulus,
        stimulus_assumed=any(part.stimulus_assumed for part in parts),
        fingerprints=tuple(sorted(fingerprints)),
    )


def against_controls(
    test: Measurement, expected: Expected, scale: Scale, *, alpha: float
) -> AgainstControls:
    """`alpha` is this one test's chance of a false flag."""
    variance = expected.sd**2
    value = test.log_level(scale)
    if test.status == "partial" and test.low is not None:
        # The controls' scatter holds the error of a full test. A short run has more.
        error = (value - scale.to_log(test.low)) / 1.96
        variance += max(error**2 - FULL_STAIRCASE_SD_LOG10**2, 0)
    t = (value - expected.mean) / math.sqrt(variance)
    p = float(stdtr(expected.degrees_of_freedom, -t))
    return AgainstControls(t, p, bound=test.threshold is None, worse=p < alpha)


def control_range(expected: Expected) -> tuple[float, float]:
    """The log thresholds between which 95% of healthy people are expected to lie."""
    return expected.quantile(0.025), expected.quantile(0.975)
