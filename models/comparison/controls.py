"""From controls' thresholds to norms."""

import datetime
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from models.comparison.norms import Norms, Sums, TaskNorm, fingerprint
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, CohortVisit, Measurement
from models.thresholds.identity import TestName
from models.thresholds.scale import Scale

# Assumed scatter of healthy people. It only weighs short runs against full tests.
_WORKING_SD_LOG10 = 0.25
# A run less sure than this is left out: its median is mostly the prior's, and lies too low.
_LARGEST_ERROR_LOG10 = 0.2
_FINGERPRINTS = 32


def build_norms(
    controls: Sequence[CohortVisit],
    scales: Mapping[str, Scale],
    *,
    stimulus: Mapping[str, float],
    stimulus_assumed: bool = False,
) -> Norms | None:
    """`scales` is by task. None if no control has a test that says anything.

    A control's fields and visits share that person's state, so together they count as one.
    """
    found: dict[str, list[tuple[CohortVisit, Measurement]]] = defaultdict(list)
    for visit in controls:
        for test, measurement in visit.measurements.items():
            task = TestName.parse(test).task
            if task in scales and _error(measurement, scales[task]) <= _LARGEST_ERROR_LOG10:
                found[task].append((visit, measurement))
    tasks = {task: _task_norm(found[task], scales[task]) for task in scales if task in found}
    if not tasks:
        return None
    tested = [visit for visit in controls if visit.measurements]
    return Norms(
        date=datetime.date.today(),
        controls=len({visit.patient for visit in tested}),
        tasks=tasks,
        stimulus=dict(stimulus),
        stimulus_assumed=stimulus_assumed,
        fingerprints=tuple(sorted(set(map(_visit_fingerprint, tested)))[:_FINGERPRINTS]),
    )


def _visit_fingerprint(visit: CohortVisit) -> str:
    levels = sorted(float(each.threshold or 0) for each in visit.measurements.values())
    return fingerprint((visit.patient, levels))


def _error(run: Measurement, scale: Scale) -> float:
    """A short run's, from the nearer end of its interval.

    The farther end lies on a long, low shelf of the likelihood, where an error counts as a lapse.
    It says little of how far the median strays.
    """
    if run.status != "partial":
        return FULL_STAIRCASE_SD_LOG10
    if run.threshold in (None, run.high) or run.low is run.high is None:
        return _LARGEST_ERROR_LOG10  # typed without an interval
    ends = [end for end in (run.low, run.high) if end is not None and end > scale.hardest]
    reaches = [abs(scale.to_log(end) - run.log_level(scale)) for end in ends]
    return min(reaches, default=math.inf) / 1.96


def _task_norm(found: Sequence[tuple[CohortVisit, Measurement]], scale: Scale) -> TaskNorm:
    level = np.array([measurement.log_level(scale) for _, measurement in found])
    error = np.array([_error(measurement, scale) for _, measurement in found])
    extra = np.maximum(error**2 - FULL_STAIRCASE_SD_LOG10**2, 0)
    _, person = np.unique([visit.patient for visit, _ in found], return_inverse=True)
    weight = _WORKING_SD_LOG10**2 / (_WORKING_SD_LOG10**2 + extra) / np.bincount(person)[person]
    age = np.array([np.nan if visit.age is None else visit.age for visit, _ in found])
    aged = ~np.isin(person, person[np.isnan(age)])
    age = np.where(aged, age, 0)

    def sums(chosen: np.typing.NDArray[np.bool_]) -> Sums:
        weights = weight * chosen
        return Sums(
            controls=len(set(person[chosen])),
            weight=weights.sum(),
            level=weights @ level,
            level_squared=weights @ level**2,
            short_run_variance=weights @ extra,
            age=weights @ age,
            age_squared=weights @ age**2,
            age_times_level=weights @ (age * level),
        )

    ages = (age[aged].min(), age[aged].max()) if aged.any() else None
    return TaskNorm(with_age=sums(aged), without_age=sums(~aged), ages=ages)
