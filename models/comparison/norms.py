"""Healthy controls as norms, and one patient against them.

The test is Crawford and Howell's t or, once the controls allow an adjustment for age, Crawford
and Garthwaite's regression form of it. `models.comparison.controls` builds norms from thresholds.
"""

import datetime
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from scipy.special import stdtr, stdtrit

from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, Measurement
from models.lesion.model import LesionModel
from models.lesion.stored import Stored, StoredFile
from models.thresholds.scale import Scale

MIN_CONTROLS = 5
MIN_CONTROLS_FOR_AGE = 15
MIN_AGE_SD_YEARS = 5
# Below this, as with a handful of very short runs, the controls' scatter is as good as unknown.
_MIN_DEGREES_OF_FREEDOM = 2

_Sum = Annotated[float, Field(ge=-1e12, le=1e12)]
_PositiveSum = Annotated[float, Field(ge=0, le=1e12)]
_Age = Annotated[float, Field(ge=0, le=120)]


@dataclass(frozen=True, kw_only=True)
class Expected:
    """A t distribution: a new healthy person's log10 threshold in one field, from a full test."""

    mean: float
    sd: float  # the scale of the t, which includes the doubt about the controls' mean
    degrees_of_freedom: float
    controls: int
    age_adjusted: bool
    outside_ages: bool  # the patient is older, or younger, than every control

    def quantile(self, share: float) -> float:
        """The log threshold that this share of healthy people is expected to beat."""
        return self.mean + float(stdtrit(self.degrees_of_freedom, share)) * self.sd


@dataclass(frozen=True)
class Standing:
    t: float
    p: float  # one-sided: the share of healthy people expected to do worse
    bound: bool  # beyond the range, so t is at least this and p at most
    worse: bool


class Sums(Stored):
    """Weighted sums over controls' log10 thresholds and ages. Adding two pools them exactly.

    The weights of one control, over fields and visits, add up to 1, or to less for short runs.
    """

    controls: Annotated[int, Field(ge=0, le=10**7)] = 0
    weight: _PositiveSum = 0
    level: _Sum = 0
    level_squared: _PositiveSum = 0
    short_run_variance: _PositiveSum = 0  # the error that short runs have beyond a full test's
    age: _PositiveSum = 0
    age_squared: _PositiveSum = 0
    age_times_level: _Sum = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1e-6 * self.controls <= self.weight <= self.controls * (1 + 1e-6):
            raise ValueError("its weight does not match its number of controls")
        if abs(self.level) > 10 * self.weight or self.level_squared > 100 * self.weight:
            raise ValueError("its levels are no log thresholds")
        if self.age_times_level**2 > self.age_squared * self.level_squared * (1 + 1e-6):
            raise ValueError("its ages do not match its levels")
        return self

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(**{name: value + getattr(other, name) for name, value in self})

    @property
    def age_scatter(self) -> float:
        return self.age_squared - self.age**2 / self.weight

    def expected(self, age: float | None, *, outside_ages: bool) -> Expected | None:
        """By weighted least squares, on age if one is given."""
        if self.controls < MIN_CONTROLS:
            return None
        mean, leverage = self.level / self.weight, 1 / self.weight
        scatter, spare = self.level_squared - self.level * mean, self.controls - 1
        if age is not None:
            slope = (self.age_times_level - self.age * mean) / self.age_scatter
            years = age - self.age / self.weight
            mean, leverage = mean + slope * years, leverage + years**2 / self.age_scatter
            scatter, spare = scatter - slope**2 * self.age_scatter, spare - 1
        observed = scatter * self.controls / spare / self.weight
        # However much error short runs explain, people scatter by a full test's error at least.
        variance = max(
            observed - self.short_run_variance / self.weight,
            min(observed, FULL_STAIRCASE_SD_LOG10**2),
        )
        degrees_of_freedom = spare * (self.weight / self.controls) ** 2
        if variance < 1e-10 or degrees_of_freedom < _MIN_DEGREES_OF_FREEDOM:
            return None
        return Expected(
            mean=mean,
            sd=math.sqrt(variance * (1 + leverage)),
            degrees_of_freedom=degrees_of_freedom,
            controls=self.controls,
            age_adjusted=age is not None,
            outside_ages=outside_ages,
        )


class TaskNorm(Stored):
    """One task's controls, both fields together."""

    with_age: Sums = Sums()
    without_age: Sums = Sums()
    ages: tuple[_Age, _Age] | None = None  # the youngest and the oldest

    def __add__(self, other: "TaskNorm") -> "TaskNorm":
        ages = [*(self.ages or ()), *(other.ages or ())]
        return TaskNorm(
            with_age=self.with_age + other.with_age,
            without_age=self.without_age + other.without_age,
            ages=(min(ages), max(ages)) if ages else None,
        )

    @property
    def controls(self) -> int:
        return self.with_age.controls + self.without_age.controls

    @property
    def adjusts_for_age(self) -> bool:
        """Decided by the ages alone: choosing by the slope's p value would add false flags."""
        aged = self.with_age
        return (
            aged.controls >= MIN_CONTROLS_FOR_AGE
            and aged.age_scatter >= aged.weight * MIN_AGE_SD_YEARS**2
        )

    def expected(self, age: float | None) -> Expected | None:
        outside = bool(age is not None and self.ages and not self.ages[0] <= age <= self.ages[1])
        adjusts = age is not None and self.adjusts_for_age
        adjusted = self.with_age.expected(age, outside_ages=outside) if adjusts else None
        return adjusted or (self.with_age + self.without_age).expected(None, outside_ages=outside)


class Norms(StoredFile):
    """A clinic's norms. They hold no control's ID or thresholds, so they can be shared."""

    format: Literal["bedside-norms"] = "bedside-norms"
    version: Literal[1] = 1
    date: datetime.date
    controls: Annotated[int, Field(ge=1, le=10**7)]
    tasks: Annotated[dict[str, TaskNorm], Field(min_length=1, max_length=100)]
    stimulus: dict[str, float]
    stimulus_assumed: bool = False  # a table came without its stimulus settings
    # Short hashes of some of the visits, by which norms that share controls are recognised.
    fingerprints: tuple[str, ...] = ()

    def expected(self, task: str, age: float | None) -> Expected | None:
        """None if too few controls did this task."""
        return self.tasks[task].expected(age) if task in self.tasks else None

    @classmethod
    def from_model(cls, model: LesionModel) -> "Norms | None":
        """The norms inside a clinic's model, if it holds any. They have no ages."""
        if model.basis != "clinic" or not model.norms:
            return None
        sums = {
            task: Sums(
                controls=norm.controls,
                weight=norm.controls,
                level=norm.controls * norm.mean,
                level_squared=norm.controls * norm.mean**2 + (norm.controls - 1) * norm.sd**2,
            )
            for task, norm in model.norms.items()
        }
        return cls(
            date=model.date,
            controls=max(each.controls for each in sums.values()),
            tasks={task: TaskNorm(without_age=each) for task, each in sums.items()},
            stimulus=model.stimulus,
            stimulus_assumed=model.stimulus_assumed,
            fingerprints=(fingerprint(sorted(model.norms.items())),),
        )


def fingerprint(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:10]


def pool(parts: Sequence[Norms]) -> Norms:
    """The norms of all these controls together. ValueError says why they cannot be pooled."""
    fingerprints = [each for part in parts for each in set(part.fingerprints)]
    if len(set(fingerprints)) < len(fingerprints):
        raise ValueError("they share controls, who would count twice")
    stimulus: dict[str, float] = {}
    tasks: dict[str, TaskNorm] = {}
    for part in parts:
        for key, value in part.stimulus.items():
            if stimulus.setdefault(key, value) != value:
                both = f"{key} {stimulus[key]:g} against {value:g}"
                raise ValueError(f"they were measured under different stimulus settings ({both})")
        for task, norm in part.tasks.items():
            tasks[task] = tasks.get(task, TaskNorm()) + norm
    return Norms(
        date=max(part.date for part in parts),
        controls=sum(part.controls for part in parts),
        tasks=tasks,
        stimulus=stimulus,
        stimulus_assumed=any(part.stimulus_assumed for part in parts),
        fingerprints=tuple(sorted(fingerprints)),
    )


def against_controls(
    test: Measurement, expected: Expected, scale: Scale, *, alpha: float
) -> Standing:
    """`alpha` is this one test's chance of a false flag."""
    variance = expected.sd**2
    value = test.log_level(scale)
    if test.status == "partial" and test.low is not None:
        # The controls' scatter holds the error of a full test. A short run has more.
        error = (value - scale.to_log(test.low)) / 1.96
        variance += max(error**2 - FULL_STAIRCASE_SD_LOG10**2, 0)
    t = (value - expected.mean) / math.sqrt(variance)
    p = float(stdtr(expected.degrees_of_freedom, -t))
    return Standing(t, p, bound=test.threshold is None, worse=p < alpha)


def control_range(expected: Expected) -> tuple[float, float]:
    """The log thresholds between which 95% of healthy people are expected to lie."""
    return expected.quantile(0.025), expected.quantile(0.975)
