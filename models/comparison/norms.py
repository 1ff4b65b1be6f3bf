"""A clinic's controls as norms, and one patient against them: Crawford and Howell's t."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, Measurement, Visit
from models.lesion.model import Norm
from models.thresholds.scale import Scale

MIN_CONTROLS = 5


@dataclass(frozen=True)
class Standing:
    t: float
    p: float  # one-sided: the share of healthy people expected to do worse
    bound: bool  # beyond the range, so t is at least this and p at most
    worse: bool


def control_norms(controls: Sequence[Visit], scales: Mapping[str, Scale]) -> dict[str, Norm]:
    """From complete tests alone, in either field. Each control counts once."""
    task_scales = {test.rpartition("_")[0]: scale for test, scale in scales.items()}
    norms = {}
    for task, scale in task_scales.items():
        found = sorted(
            (visit.patient, scale.to_log(measurement.threshold))
            for visit in controls
            for test, measurement in visit.measurements.items()
            if test.rpartition("_")[0] == task
            and measurement.status == "complete"
            and measurement.threshold is not None
        )
        runs = Counter(patient for patient, _ in found)
        if len(runs) < MIN_CONTROLS:
            continue
        values = np.array([value for _, value in found])
        weights = np.array([1 / runs[patient] for patient, _ in found])
        mean = float(np.average(values, weights=weights))
        sd = float(np.sqrt(weights @ (values - mean) ** 2 / (len(runs) - 1)))
        if sd > 1e-6:
            norms[task] = Norm(mean=round(mean, 6), sd=round(sd, 6), controls=len(runs))
    return norms


def against_controls(test: Measurement, norm: Norm, scale: Scale, *, alpha: float) -> Standing:
    """`alpha` is this one test's chance of a false flag."""
    variance = _new_person_variance(norm)
    value = scale.top if test.threshold is None else scale.to_log(test.threshold)
    if test.status == "partial" and test.low is not None:
        # The controls' scatter holds the error of a full test. A short run has more.
        error = (value - scale.to_log(test.low)) / 1.96
        variance += max(error**2 - FULL_STAIRCASE_SD_LOG10**2, 0)
    t = (value - norm.mean) / math.sqrt(variance)
    p = float(stdtr(norm.controls - 1, -t))
    return Standing(t, p, bound=test.threshold is None, worse=p < alpha)


def control_range(norm: Norm) -> tuple[float, float]:
    """The log thresholds between which 95% of healthy people are expected to lie."""
    reach = float(stdtrit(norm.controls - 1, 0.975)) * math.sqrt(_new_person_variance(norm))
    return norm.mean - reach, norm.mean + reach


def _new_person_variance(norm: Norm) -> float:
    return norm.sd**2 * (1 + 1 / norm.controls)
