"""One task's controls as sums that pool exactly, and what they lead one to expect of a new person.

That is Crawford and Howell's t distribution or, once the controls allow an adjustment for age,
Crawford and Garthwaite's regression form of it.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field, model_validator
from scipy.special import stdtrit

from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, USUAL_LEARNING_LEFT
from models.lesion.stored import Stored

MIN_CONTROLS = 5
MIN_CONTROLS_FOR_AGE = 15
MIN_AGE_SD_YEARS = 5
# Below this, as with a handful of very short runs, the controls' scatter is as good as unknown.
_MIN_DEGREES_OF_FREEDOM = 1
_NO_VARIANCE = 1e-10

_Sum = Annotated[float, Field(ge=-1e12, le=1e12)]
_PositiveSum = Annotated[float, Field(ge=0, le=1e12)]
_Age = Annotated[float, Field(ge=0, le=120)]


@dataclass(frozen=True, kw_only=True)
class Expected:
    """A t distribution: a new healthy person's log10 threshold in one field, from a full test."""

    mean: float
    controls_sd: float  # how the controls scatter about it
    leverage: float  # the variance of that mean, as a share of the controls' variance
    learning_left: float  # the share of their learning that was still to come as they were tested
    degrees_of_freedom: float
    controls: int
    age_adjusted: bool
    outside_ages: bool  # the patient is older, or younger, than every control

    @property
    def sd(self) -> float:
        """The scale of the t distribution."""
        return self.controls_sd * math.sqrt(1 + self.leverage)

    def quantile(self, share: float) -> float:
        """The log threshold that this share of healthy people is expected to beat."""
        return self.mean + float(stdtrit(self.degrees_of_freedom, share)) * self.sd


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
    extra_learning_left: _Sum = 0  # beyond `USUAL_LEARNING_LEFT`

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1e-6 * self.controls <= self.weight <= self.controls * (1 + 1e-6):
            raise ValueError("its weight does not match its number of controls")
        if abs(self.level) > 10 * self.weight or self.level_squared > 100 * self.weight:
            raise ValueError("its levels cannot be log thresholds")
        if abs(self.extra_learning_left) > self.weight:
            raise ValueError("its share of learning is impossible")
        if self.age_times_level**2 > self.age_squared * self.level_squared * (1 + 1e-6):
            raise ValueError("its ages do not match its levels")
        return self

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: value + getattr(other, name) for name, value in self})

    @property
    def age_scatter(self) -> float:
        return self.age_squared - self.age**2 / self.weight

    def expected(self, age: float | None, *, outside_ages: bool) -> Expected | None:
        """By weighted least squares, on age if one is given. None with too few controls."""
        if self.controls < MIN_CONTROLS:
            return None
        mean, leverage = self.level / self.weight, 1 / self.weight
        scatter, residual_df = self.level_squared - self.level * mean, self.controls - 1
        if age is not None:
            slope = (self.age_times_level - self.age * mean) / self.age_scatter
            years = age - self.age / self.weight
            mean, leverage = mean + slope * years, leverage + years**2 / self.age_scatter
            scatter, residual_df = scatter - slope**2 * self.age_scatter, residual_df - 1
        observed = scatter * self.controls / residual_df / self.weight
        # However much error short runs explain, people scatter by a full test's error at least.
        variance = max(
            observed - self.short_run_variance / self.weight,
            min(observed, FULL_STAIRCASE_SD_LOG10**2),
        )
        degrees_of_freedom = residual_df * (self.weight / self.controls) ** 2
        if variance < _NO_VARIANCE or degrees_of_freedom < _MIN_DEGREES_OF_FREEDOM:
            return None
        return Expected(
            mean=mean,
            leverage=leverage,
            controls_sd=math.sqrt(variance),
            learning_left=USUAL_LEARNING_LEFT + self.extra_learning_left / self.weight,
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

    def __add__(self, other: Self) -> Self:
        ages = [*(self.ages or ()), *(other.ages or ())]
        return type(self)(
            with_age=self.with_age + other.with_age,
            without_age=self.without_age + other.without_age,
            ages=(min(ages), max(ages)) if ages else None,
        )

    @property
    def controls(self) -> int:
        return self.with_age.controls + self.without_age.controls

    @property
    def does_not_vary(self) -> bool:
        """Whether there are enough controls, but all with the same threshold."""
        sums = self.with_age + self.without_age
        return (
            sums.controls >= MIN_CONTROLS
            and sums.level_squared / sums.weight - (sums.level / sums.weight) ** 2 < _NO_VARIANCE
        )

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
