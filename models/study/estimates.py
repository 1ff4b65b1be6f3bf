"""Numbers with their 95% confidence intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from scipy.special import stdtrit

from models.ordering.proportions import exact_interval


@dataclass(frozen=True)
class Estimate:
    """None stands for a number that the data do not define."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def as_ratio(self) -> Estimate:
        """A difference of log10 values, as the ratio of the values themselves."""
        ends = self.value, self.low, self.high
        return Estimate(*(None if end is None else 10**end for end in ends))


@dataclass(frozen=True)
class Proportion(Estimate):
    count: int = 0
    total: int = 0

    @property
    def interval(self) -> Estimate:
        """Without the counts, for a table that gives them columns of their own."""
        return Estimate(self.value, self.low, self.high)


def proportion(count: int, total: int) -> Proportion:
    """The share `count` of `total`, with its exact (Clopper-Pearson) interval."""
    if not total:
        return Proportion()
    return Proportion(count / total, *exact_interval(count, total), count=count, total=total)


def mean_share(shares: Sequence[float]) -> Estimate:
    """The mean of people's own shares, with a t interval unless they are all the same."""
    mean, people = fmean(shares), len(shares)
    margin = float(stdtrit(people - 1, 0.975)) * stdev(shares) / people**0.5
    return Estimate(mean, max(mean - margin, 0), mean + margin) if margin else Estimate(mean)
