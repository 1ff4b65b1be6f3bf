"""From controls' thresholds to norms."""

import datetime
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from models.comparison.norms import Norms, Sums, TaskNorm, fingerprint
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, CohortVisit, Measurement, Readings
from models.thresholds.identity import TestName
from models.thresholds.scale import Scale

# Assumed scatter of healthy people. It only weighs short runs against full tests.
_WORKING_SD_LOG10 = 0.25
_FINGERPRINTS = 32


def build_norms(
    controls: Sequence[CohortVisit],
    scales: Mapping[str, Scale],
    *,
    stimulus: Mapping[str, float],
    stimulus_assumed: bool = False,
) -> Norms | None:
    """`scales` is by task. None if no control has a scored test.

    A control's fields and visits share that person's state, so together they count as one.
    """
    found: dict[str, list[tuple[CohortVisit, Measurement]]] = defaultdict(list)
    for visit in controls:
        for test, measurement in visit.measurements.items():
            found[TestName.parse(test).task].append((visit, measurement))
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


def _task_norm(found: Sequence[tuple[CohortVisit, Measurement]], scale: Scale) -> TaskNorm:
    readings = Readings.of([{"": measurement} for _, measurement in found], {"": scale})
    level = readings.value[:, 0]
    short = np.array([measurement.status == "partial" for _, measurement in found])
    extra = short * np.maximum(readings.sd[:, 0] ** 2 - FULL_STAIRCASE_SD_LOG10**2, 0)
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
