"""Simulated patients. They share none of the fit's assumptions about slope, shape or lapses."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from statistics import NormalDist
from typing import Literal, get_args

import numpy as np

from models.lesion.model import LesionModel
from models.thresholds.psychometric import CRITERION, Array, weibull_correct
from models.thresholds.scale import Scale

Shape = Literal["weibull", "logistic", "normal"]

# Scatter of log10 thresholds within a group, 0.15 in all, by what shares it.
_SD_PATIENT, _SD_TASK, _SD_FIELD, _SD_TEST = 0.08, 0.06, 0.05, 0.10
_SEVERITY_SD_LN = 0.3
# Widths at which the other two shapes are about as steep as a Weibull of the same slope.
_LOGISTIC_GAIN, _NORMAL_GAIN = 3.3, 2.0


@dataclass(frozen=True, kw_only=True)
class SimulatedPatient:
    group: str
    log_thresholds: Mapping[str, float]  # by test
    slope: float = 2.0
    lapse: float = 0.03
    shape: Shape = "weibull"
    drift_log10_per_100_trials: float = 0.0

    @classmethod
    def draw(
        cls,
        rng: np.random.Generator,
        group: str,
        log_thresholds: Mapping[str, float],
        *,
        tiring: bool = False,
    ) -> "SimulatedPatient":
        """With a slope, lapse rate and curve shape of their own, and if `tiring`, a drift."""
        return cls(
            group=group,
            log_thresholds=log_thresholds,
            slope=float(np.clip(2 * rng.lognormal(0, 0.3), 1.3, 3.5)),
            lapse=min(float(rng.beta(1.5, 35)), 0.15),
            shape=get_args(Shape)[rng.integers(3)],
            drift_log10_per_100_trials=float(rng.uniform(0, 0.02)) if tiring else 0,
        )

    def chance_correct(self, test: str, level: float, scale: Scale, trials_done: int = 0) -> float:
        drift = self.drift_log10_per_100_trials * trials_done / 100
        above = scale.to_log(level) - self.log_thresholds[test] - drift
        if self.shape == "weibull":
            return float(weibull_correct(above, self.slope, self.lapse, scale.guess_rate))
        span = 1 - scale.guess_rate - self.lapse
        at_threshold = (CRITERION - scale.guess_rate) / span
        if self.shape == "logistic":
            odds = at_threshold / (1 - at_threshold) * math.exp(_LOGISTIC_GAIN * self.slope * above)
            return scale.guess_rate + span * odds / (1 + odds)
        z = NormalDist().inv_cdf(at_threshold) + _NORMAL_GAIN * self.slope * above
        return scale.guess_rate + span * NormalDist().cdf(z)


@dataclass(frozen=True, kw_only=True)
class Population:
    """Groups of patients. Tests are `<task>_contra`, `<task>_ipsi`, task by task."""

    tests: Sequence[str]
    normal: Array  # log10 thresholds with no deficit
    deficits: Mapping[str, Array]  # each group's rise above them, at ordinary severity

    @property
    def groups(self) -> list[str]:
        return list(self.deficits)

    def thresholds(self, rng: np.random.Generator, group: str) -> Array:
        tasks = len(self.tests) // 2
        scatter = (
            rng.normal(0, _SD_PATIENT)
            + rng.normal(0, _SD_TASK, (tasks, 1))
            + rng.normal(0, _SD_FIELD, 2)
            + rng.normal(0, _SD_TEST, (tasks, 2))
        )
        severity = rng.lognormal(-(_SEVERITY_SD_LN**2) / 2, _SEVERITY_SD_LN)
        return np.asarray(self.normal + severity * self.deficits[group] + scatter.ravel())


@dataclass(frozen=True)
class ModelPopulation:
    """Patients whose thresholds are distributed as a lesion model says that they are."""

    model: LesionModel
    normal: Mapping[str, float]  # by test; one that the model lacks is normal in every group

    @property
    def tests(self) -> Sequence[str]:
        return list(self.normal)

    @property
    def groups(self) -> list[str]:
        return self.model.groups

    def thresholds(self, rng: np.random.Generator, group: str) -> Array:
        mean = self.model.means[self.groups.index(group)]
        drawn = rng.multivariate_normal(mean, self.model.covariance, method="cholesky")
        known = dict(zip(self.model.trained_tests, drawn.tolist(), strict=True))
        return np.array(
            [known.get(test, rng.normal(x, _SD_TEST)) for test, x in self.normal.items()]
        )


def draw_patients(
    population: Population | ModelPopulation, rng: np.random.Generator, count: int
) -> list[SimulatedPatient]:
    """Patients from each group in turn, who tire as they go."""
    patients = []
    for group in islice(cycle(population.groups), count):
        thresholds = zip(population.tests, population.thresholds(rng, group).tolist(), strict=True)
        patients.append(SimulatedPatient.draw(rng, group, dict(thresholds), tiring=True))
    return patients


def invented_population(
    rng: np.random.Generator, normal: Mapping[str, float], *, look_alike: bool
) -> Population:
    """Four groups with deficits drawn at random, to try the methods on more than one world.

    With `look_alike`, two groups have no deficit. Otherwise each has a pattern of its own.
    """
    tasks = len(normal) // 2

    def deficit(contra: float, ipsi: float, affected_tasks: int) -> Array:
        by_task = rng.uniform(0.6, 1.4, tasks) * (rng.permutation(tasks) < affected_tasks)
        return np.asarray(np.outer(by_task, (contra, ipsi)).ravel() * rng.uniform(0.85, 1.15))

    few = 0 if look_alike else 2
    deficits = {
        "occipito-temporal": deficit(0.4, 0.1, few),
        "occipito-parietal": deficit(0.5, 0.1, tasks),
        "dorsal-parietal": deficit(0.3, 0.3, tasks),
        "frontal": deficit(0.2, 0.2, few),
    }
    return Population(tests=list(normal), normal=np.array(list(normal.values())), deficits=deficits)
