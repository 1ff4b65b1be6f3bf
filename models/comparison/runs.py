"""Each control's tests as log thresholds with their errors: from a table, or from the trials."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from models.comparison.likelihood import GRID, Likelihood
from models.comparison.task_norm import MIN_CONTROLS
from models.lesion.cohort import (
    FULL_STAIRCASE_SD_LOG10,
    USUAL_LEARNING_LEFT,
    CohortVisit,
    Measurement,
)
from models.patient.assumptions import Assumptions
from models.patient.responses import SLIP_RATE
from models.thresholds.identity import TestName
from models.thresholds.psychometric import Array, threshold_grid, weibull_correct
from models.thresholds.scale import Scale

# A threshold less sure than this is left out: its median is mostly the prior's, and lies too low.
_LARGEST_ERROR_LOG10 = 0.2
# Roughly how healthy people's tests scatter. It weighs the answers, and need not be exact.
_WORKING_SD_LOG10 = 0.3
_ROUNDS_OF_CENTRING = 5
_FEWEST_TRIALS = 8


class Run(NamedTuple):
    """One test's log10 threshold, and the share of the learning that was still to come."""

    log_level: float
    error_sd: float
    learning_left: float = USUAL_LEARNING_LEFT


class Control(NamedTuple):
    """One visit of one healthy person."""

    visit: CohortVisit
    runs: dict[TestName, Run]
    # Whether the two fields' trials were interleaved. A table does not say, and True errs toward
    # a wider asymmetry.
    mixed: bool = True


class Trials(NamedTuple):
    """One test's trials, in order."""

    log_levels: Array
    correct: Array
    learning_left: Array  # the share of a newcomer's learning that was still to come


class Sitting(NamedTuple):
    """A control's visit with the trials of its scored tests."""

    visit: CohortVisit
    tests: Mapping[TestName, Trials]
    mixed: bool


def from_thresholds(visit: CohortVisit, scales: Mapping[str, Scale]) -> Control:
    """The visit without the thresholds that are too unsure. `scales` is by task."""
    runs = {}
    for name, measurement in visit.measurements.items():
        scale = scales.get((test := TestName.parse(name)).task)
        if scale and (error_sd := _error_sd(measurement, scale)) <= _LARGEST_ERROR_LOG10:
            runs[test] = Run(measurement.log_level(scale), error_sd)
    return Control(visit, runs)


def _error_sd(run: Measurement, scale: Scale) -> float:
    """The error of a log threshold. A short run's is read from the nearer end of its interval.

    The likelihood is nearly flat at the farther end, where a wrong answer counts as a lapse, so
    that end says little of how far the median strays.
    """
    if run.status != "partial":
        return FULL_STAIRCASE_SD_LOG10
    no_interval = run.low is None and run.high is None
    if no_interval or run.threshold is None or run.threshold == run.high:
        return _LARGEST_ERROR_LOG10
    ends = [end for end in (run.low, run.high) if end is not None and end > scale.hardest]
    distances = [abs(scale.to_log(end) - run.log_level(scale)) for end in ends]
    return min(distances, default=math.inf) / 1.96


def from_trials(
    sittings: Sequence[Sitting], scales: Mapping[str, Scale]
) -> tuple[list[Control], Likelihood | None]:
    """The controls, and what their first visits say about the size of learning.

    A short run's own median is biased, and leaving out the unsure ones would be too. So each
    threshold is first estimated with the task's other runs as its prior, and that shrinkage is
    then undone by the factor that it has on average.
    """
    shipped = Assumptions.shipped({})
    by_task: dict[str, list[tuple[int, TestName, Trials]]] = defaultdict(list)
    for number, sitting in enumerate(sittings):
        for test, trials in sitting.tests.items():
            if test.task in scales and len(trials.correct) >= _FEWEST_TRIALS:
                by_task[test.task].append((number, test, trials))
    controls = [Control(sitting.visit, {}, sitting.mixed) for sitting in sittings]
    by_learning = np.zeros((len(sittings), 3))
    for task, tests in by_task.items():
        grid = threshold_grid(scales[task])
        curves = np.array([_likelihoods(trials, scales[task], shipped) for *_, trials in tests])
        levels, error_sd = _unbiased_levels(curves[:, 1], grid)
        fits = np.log(curves @ _working_prior(grid, levels.mean()))
        for (number, test, trials), level, fit in zip(tests, levels.tolist(), fits, strict=True):
            controls[number].runs[test] = Run(level, error_sd, float(trials.learning_left.mean()))
            by_learning[number] += fit
    firsts = list(first_visits(controls))
    return controls, _learning(by_learning[firsts], shipped.total_learning)


def first_visits(controls: Sequence[Control]) -> dict[int, Control]:
    """Each person's first visit that has any run, by its place among `controls`."""
    places: dict[str, int] = {}
    for place, control in enumerate(controls):
        if control.runs:
            places.setdefault(control.visit.patient, place)
    return {place: controls[place] for place in places.values()}


def _likelihoods(trials: Trials, scale: Scale, shipped: Assumptions) -> Array:
    """The likelihood of each mean threshold, with no learning, the shipped amount, and twice it.

    Omissions and the slope are as a session assumes them, so that the levels mean the same there.
    """
    trend = shipped.total_learning * (trials.learning_left - trials.learning_left.mean())
    thresholds = threshold_grid(scale)[:, None] + np.arange(3)[:, None, None] * trend
    above = trials.log_levels - thresholds
    attended = weibull_correct(above, shipped.slope, SLIP_RATE, scale.guess_rate)
    logs = []
    for rate, chance in shipped.omission_rates.items():
        right = rate * scale.guess_rate + (1 - rate) * attended
        answers = np.log(np.where(trials.correct, right, 1 - right)).sum(axis=-1)
        logs.append(answers + math.log(chance))
    return np.asarray(np.exp(logs - np.max(logs)).sum(axis=0) + 1e-300)


def _working_prior(grid: Array, centre: float) -> Array:
    return np.exp(-0.5 * ((grid - centre) / _WORKING_SD_LOG10) ** 2)


def _unbiased_levels(curves: Array, grid: Array) -> tuple[Array, float]:
    """Each run's level, and their usual error, from likelihoods as (runs, thresholds)."""
    centre = float(np.median(grid[curves.argmax(axis=1)]))
    for _ in range(_ROUNDS_OF_CENTRING):
        posteriors = curves * _working_prior(grid, centre)
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        means = posteriors @ grid
        variance = np.mean(posteriors @ grid**2 - means**2)
        reliability = max(1 - variance / _WORKING_SD_LOG10**2, 0.2)
        levels = centre + (means - centre) / reliability
        centre = float(levels.mean())
    return levels, _WORKING_SD_LOG10 * math.sqrt(1 / reliability - 1)


def _learning(logs: Array, shipped: float) -> Likelihood | None:
    """The likelihood of the size of learning, by one Newton step from the `shipped` size.

    `logs` holds each person's log likelihood at none, one and two times that size.
    Wandering attention also makes a run drift, so the error comes from how people disagree.
    """
    slopes = (logs[:, 2] - logs[:, 0]) / 2
    curvatures = 2 * logs[:, 1] - logs[:, 0] - logs[:, 2]
    people, information = len(logs), curvatures.sum()
    if people < MIN_CONTROLS or information <= 0:
        return None
    step = slopes.sum() / information
    disagreement = np.sum((slopes - step * curvatures) ** 2) * people / (people - 1)
    variance = max(disagreement, information) / information**2
    return Likelihood.from_logs(people, -0.5 * (GRID / shipped - 1 - step) ** 2 / variance)
