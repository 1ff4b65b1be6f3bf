"""From healthy controls to norms."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from models.comparison.likelihood import Likelihood
from models.comparison.norms import Norms, fingerprint
from models.comparison.runs import Control, Run, Sitting, from_thresholds, from_trials
from models.comparison.task_norm import Sums, TaskNorm
from models.comparison.traits import trait_likelihoods
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10, USUAL_LEARNING_LEFT, CohortVisit
from models.thresholds.scale import Scale

# Assumed scatter of healthy people. It only weighs short runs against full tests.
_WORKING_SD_LOG10 = 0.25
_MOST_FINGERPRINTS = 32


def build_norms(
    visits: Sequence[CohortVisit],
    scales: Mapping[str, Scale],
    *,
    stimulus: Mapping[str, float],
    stimulus_assumed: bool = False,
) -> Norms | None:
    """Norms from thresholds alone, or None if none is precise enough. `scales` is by task."""
    controls = [from_thresholds(visit, scales) for visit in visits]
    return _norms(controls, scales, stimulus, stimulus_assumed=stimulus_assumed)


def norms_from_trials(
    sittings: Sequence[Sitting], scales: Mapping[str, Scale], *, stimulus: Mapping[str, float]
) -> Norms | None:
    """Norms that also measure learning, and count short runs. The oldest sitting comes first."""
    controls, learning = from_trials(sittings, scales)
    return _norms(controls, scales, stimulus, learning=learning)


def visit_fingerprint(visit: CohortVisit) -> str:
    levels = sorted(float(each.threshold or 0) for each in visit.measurements.values())
    return fingerprint((visit.patient, levels))


def _norms(
    controls: Sequence[Control],
    tasks: Iterable[str],
    stimulus: Mapping[str, float],
    *,
    learning: Likelihood | None = None,
    stimulus_assumed: bool = False,
) -> Norms | None:
    runs: dict[str, list[tuple[CohortVisit, Run]]] = defaultdict(list)
    for control in controls:
        for test, run in control.runs.items():
            runs[test.task].append((control.visit, run))
    if not runs:
        return None
    tested = [control.visit for control in controls if control.visit.measurements]
    traits = trait_likelihoods(controls)
    if learning:
        traits["learning"] = learning
    return Norms(
        date=datetime.date.today(),
        controls=len({visit.patient for visit in tested}),
        tasks={task: _task_norm(runs[task]) for task in tasks if task in runs},
        traits=traits,
        stimulus=dict(stimulus),
        stimulus_assumed=stimulus_assumed,
        fingerprints=tuple(sorted(set(map(visit_fingerprint, tested)))[:_MOST_FINGERPRINTS]),
    )


def _task_norm(runs: Sequence[tuple[CohortVisit, Run]]) -> TaskNorm:
    """A control's fields and visits share that person's state, so together they count as one."""
    level, error, learning_left = np.transpose([run for _, run in runs])
    extra_variance = np.maximum(error**2 - FULL_STAIRCASE_SD_LOG10**2, 0)
    _, person = np.unique([visit.patient for visit, _ in runs], return_inverse=True)
    weight = (
        _WORKING_SD_LOG10**2 / (_WORKING_SD_LOG10**2 + extra_variance) / np.bincount(person)[person]
    )
    age = np.array([np.nan if visit.age is None else visit.age for visit, _ in runs])
    # A person counts as of known age only if every one of their visits has an age.
    aged = ~np.isin(person, person[np.isnan(age)])
    age = np.where(aged, age, 0)

    def sums(chosen: np.typing.NDArray[np.bool_]) -> Sums:
        weights = weight * chosen
        return Sums(
            controls=len(set(person[chosen])),
            weight=weights.sum(),
            level=weights @ level,
            level_squared=weights @ level**2,
            short_run_variance=weights @ extra_variance,
            age=weights @ age,
            age_squared=weights @ age**2,
            age_times_level=weights @ (age * level),
            extra_learning_left=weights @ (learning_left - USUAL_LEARNING_LEFT),
        )

    ages = (age[aged].min(), age[aged].max()) if aged.any() else None
    return TaskNorm(with_age=sums(aged), without_age=sums(~aged), ages=ages)
