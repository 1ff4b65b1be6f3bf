"""Simulated patients, who share none of the product's assumptions.

Their thresholds fall with learning and wander with attention, and they sometimes look at the dots.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, cycle, islice
from statistics import NormalDist
from typing import Literal, get_args

import numpy as np

from models.lesion.model import LesionModel
from models.simulation.traits import USUAL, Traits
from models.thresholds.psychometric import CRITERION, Array, weibull_correct
from models.thresholds.scale import Scale

Shape = Literal["weibull", "logistic", "normal"]

_LONGEST_SESSION_TRIALS = 2000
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
    states_log10: Sequence[float] = field(default=(0.0,), repr=False)  # at each trial
    run_offsets_log10: Mapping[str, float] = field(default_factory=dict)  # by test
    shared_learning: float = 0.0
    task_learning: float = 0.0
    learning_trials: float = 1.0
    looking_share: float = 0.0  # of all trials at the side

    @classmethod
    def draw(
        cls,
        rng: np.random.Generator,
        group: str,
        log_thresholds: Mapping[str, float],
        traits: Traits = USUAL,
    ) -> SimulatedPatient:
        """A patient with a random slope, lapse rate and curve shape, and constant thresholds."""
        return cls(
            group=group,
            log_thresholds=log_thresholds,
            slope=traits.median_slope * float(np.clip(rng.lognormal(0, 0.3), 1 / 1.6, 3 / 1.6)),
            lapse=min(float(rng.beta(*traits.lapse_beta)), 0.15),
            shape=get_args(Shape)[rng.integers(3)],
        )

    def on_a_visit(self, rng: np.random.Generator, traits: Traits = USUAL) -> SimulatedPatient:
        """The same person, with one visit's learning, looks, fatigue and wandering attention."""
        # Attention is a first-order autoregressive process.
        memory = math.exp(-1 / traits.state_trials)
        start, *draws = rng.normal(0, traits.state_sd, _LONGEST_SESSION_TRIALS).tolist()
        fresh = math.sqrt(1 - memory**2)
        states = accumulate(draws, lambda state, draw: memory * state + fresh * draw, initial=start)
        day = rng.normal(0, traits.day_sd)
        return replace(
            self,
            states_log10=list(states),
            run_offsets_log10={
                test: rng.normal(day, traits.run_sd) for test in self.log_thresholds
            },
            drift_log10_per_100_trials=rng.uniform(0, traits.most_fatigue_per_100_trials),
            shared_learning=traits.shared_learning,
            task_learning=traits.task_learning,
            learning_trials=traits.learning_trials,
            looking_share=float(rng.beta(*traits.looking_beta)),
        )

    def chance_correct(
        self, test: str, level: float, scale: Scale, trials_done: int = 0, task_trials_done: int = 0
    ) -> float:
        threshold = (
            self.log_thresholds[test]
            + self.run_offsets_log10.get(test, 0)
            + self.states_log10[trials_done % len(self.states_log10)]
            + self.drift_log10_per_100_trials * trials_done / 100
            + self.shared_learning * math.exp(-trials_done / self.learning_trials)
            + self.task_learning * math.exp(-task_trials_done / self.learning_trials)
        )
        above = scale.to_log(level) - threshold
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
    # For some groups, the chance that a patient's deficit touches each number of tasks.
    extents: Mapping[str, Mapping[int, float]] = field(default_factory=dict)

    @property
    def groups(self) -> list[str]:
        return list(self.deficits)

    def deficit(self, rng: np.random.Generator, group: str) -> Array:
        severity = rng.lognormal(-(_SEVERITY_SD_LN**2) / 2, _SEVERITY_SD_LN)
        tasks = len(self.tests) // 2
        extents = self.extents.get(group, {tasks: 1})
        affected = rng.permutation(tasks) < rng.choice(list(extents), p=list(extents.values()))
        return np.asarray(severity * self.deficits[group] * affected.repeat(2))

    def thresholds(self, rng: np.random.Generator, group: str) -> Array:
        own = individual_differences(rng, len(self.tests) // 2)
        return np.asarray(self.normal + self.deficit(rng, group) + own.ravel())


def individual_differences(rng: np.random.Generator, tasks: int, traits: Traits = USUAL) -> Array:
    """How far one healthy person's log thresholds lie from the normal ones: tasks x fields."""
    return np.asarray(
        rng.normal(0, traits.person_sd)
        + rng.normal(0, traits.person_task_sd, (tasks, 1))
        + rng.normal(0, traits.asymmetry_sd / math.sqrt(2), 2)
        + rng.normal(0, traits.task_asymmetry_sd / math.sqrt(2), (tasks, 2))
    )


@dataclass(frozen=True)
class ModelPopulation:
    """Patients whose thresholds are distributed as a clinic's model says that they are."""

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
            [known.get(test, rng.normal(x, USUAL.person_sd)) for test, x in self.normal.items()]
        )


def draw_patients(
    population: Population | ModelPopulation, rng: np.random.Generator, count: int
) -> list[SimulatedPatient]:
    """Patients from each group in turn, each as they are on one visit."""
    patients = []
    for group in islice(cycle(population.groups), count):
        thresholds = zip(population.tests, population.thresholds(rng, group).tolist(), strict=True)
        patient = SimulatedPatient.draw(rng, group, dict(thresholds))
        patients.append(patient.on_a_visit(rng))
    return patients


def invented_population(
    rng: np.random.Generator, normal: Mapping[str, float], *, look_alike: bool
) -> Population:
    """Four groups with deficits drawn at random, to try the methods on many populations.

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
