"""What volunteers say about one trait, such as an SD, as a likelihood that pools by addition."""

import math
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field

from models.lesion.stored import Stored
from models.thresholds.psychometric import Array

# The values that a trait may take, in log10. They are part of the format of a norms file.
GRID = np.linspace(0, 1.1, 45) ** 2
_FINE_GRID = np.linspace(0, 1.1, 881) ** 2
# A shipped value is taken to be right within this factor, two times in three.
USUAL_PRIOR_FACTOR = 1.8
_INTERVAL_DROP = 1.96**2 / 2  # of the log likelihood, at the ends of a 95% interval


class Measured(NamedTuple):
    """The likeliest value, and the 95% interval by the likelihood ratio. No prior enters."""

    value: float
    low: float
    high: float


class Likelihood(Stored):
    people: Annotated[int, Field(ge=1, le=10**7)]
    logs: Annotated[
        tuple[Annotated[float, Field(ge=-1e15, le=0)], ...],
        Field(min_length=len(GRID), max_length=len(GRID)),
    ]

    @classmethod
    def from_logs(cls, people: int, logs: Array) -> Self:
        """`logs` are natural logs at `GRID`, up to a constant."""
        return cls(people=people, logs=(logs - logs.max()).round(3).tolist())

    def __add__(self, other: Self) -> Self:
        return self.from_logs(self.people + other.people, np.add(self.logs, other.logs))

    def measured(self) -> Measured:
        logs = self._fine_logs()
        low, high = _FINE_GRID[logs >= -_INTERVAL_DROP][[0, -1]].tolist()
        return Measured(float(_FINE_GRID[logs.argmax()]), low, high)

    def shrunk_toward(self, shipped: float, prior_factor: float = USUAL_PRIOR_FACTOR) -> float:
        """The posterior's root mean square, under a log-normal prior about the shipped value.

        For an SD, this is the spread to expect of a new person, with its uncertainty included.
        """
        values = _FINE_GRID[1:]
        distances = np.log(values / shipped) / math.log(prior_factor)
        logs = self._fine_logs()[1:] - distances**2 / 2 + np.log(np.diff(_FINE_GRID) / values)
        return math.sqrt(np.average(values**2, weights=np.exp(logs - logs.max())))

    def _fine_logs(self) -> Array:
        """Interpolates by a parabola through three values, so that a peak may lie between two."""
        places = np.linspace(0, len(GRID) - 1, len(_FINE_GRID))
        nearest = places.round().astype(int).clip(1, len(GRID) - 2)
        before, at, after = (np.array(self.logs)[nearest + step] for step in (-1, 0, 1))
        away = places - nearest
        logs = at + away * (after - before) / 2 + away**2 * (after + before - 2 * at) / 2
        return np.asarray(logs - logs.max())
