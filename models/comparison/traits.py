"""How controls differ between their fields, from task to task, and from each other.

Each is an SD that remains once the runs' errors, and the assumed scatter of a run, are allowed for.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from models.comparison.likelihood import GRID, Likelihood
from models.comparison.norms import Trait
from models.comparison.runs import Control, Run, first_visits
from models.comparison.task_norm import MIN_CONTROLS, Expected
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10
from models.patient.assumptions import Assumptions
from models.thresholds.psychometric import Array

# Two rows: one person's values on their tasks, and the variances of their errors.
Person = Array

# An SD so wide that it acts as a flat prior on what a person's tasks share.
_FLAT_PRIOR_SD = 100.0


def trait_likelihoods(controls: Sequence[Control]) -> dict[Trait, Likelihood]:
    """The likelihoods of the SDs that can be measured, from each person's first visit."""
    shipped, firsts = Assumptions.shipped({}), list(first_visits(controls).values())
    differences = [np.transpose(own) for c in firsts if (own := list(_differences(c, shipped)))]
    found: dict[Trait, Likelihood] = {}
    if by_task := _between_tasks_sd(differences):
        found["task_asymmetry_sd"] = by_task
    if differences:
        task_sd = shipped.task_asymmetry_sd
        task_sd = by_task.shrunk_toward(task_sd) if by_task else task_sd
        found["asymmetry_sd"] = _likelihood(differences, shared_sd=GRID, own_sd=task_sd)
    if by_task := _between_tasks_sd(_profiles(firsts, shipped)):
        found["person_task_sd"] = by_task
    return found


def task_variance(assumed: Assumptions) -> float:
    """The variance of a full test's log threshold about the person's own level."""
    return (
        assumed.person_task_sd**2
        + assumed.blocked_run_sd**2
        + assumed.task_asymmetry_sd**2 / 2
        + FULL_STAIRCASE_SD_LOG10**2
    )


def person_sd_likelihood(tasks: Sequence[Expected], assumed: Assumptions) -> Likelihood:
    """The spread between people: the scatter of each task's controls, less its other parts.

    Unlike the other traits, it can be read from any norms, and takes in the gap between clinics
    whose norms were pooled.
    """
    own = task_variance(assumed)
    total = GRID**2 + assumed.day_sd**2 + assumed.asymmetry_sd**2 / 2 + own
    freedom = np.array([task.degrees_of_freedom for task in tasks])
    observed = np.average([task.controls_sd**2 for task in tasks], weights=freedom)
    # The same people did every task, so tasks add less than their number (Satterthwaite).
    share = min(own / observed, 1) / len(tasks)
    between = 1 - share * (len(tasks) - 1)
    effective = freedom.mean() / (between**2 + (len(tasks) - 1) * share**2)
    logs = -effective / 2 * (np.log(total) + observed / total)
    return Likelihood.from_logs(max(task.controls for task in tasks), logs)


def _by_task(control: Control) -> dict[str, list[Run]]:
    """Each task's runs, with the left or contralesional field's first."""
    runs = defaultdict(list)
    for test in sorted(control.runs):
        runs[test.task].append(control.runs[test])
    return runs


def _differences(control: Control, shipped: Assumptions) -> Iterator[tuple[float, float]]:
    """For each task done in both fields: their difference, and the variance of its error."""
    scatter = 2 * shipped.run_sd(mixed=control.mixed) ** 2
    for first, *others in _by_task(control).values():
        if others:
            error = first.error_sd**2 + others[0].error_sd ** 2
            yield first.log_level - others[0].log_level, error + scatter


def _profiles(controls: Sequence[Control], shipped: Assumptions) -> list[Person]:
    """Each person's levels, as distances from the controls' mean on each task."""
    by_task = defaultdict(list)
    for number, control in enumerate(controls):
        scatter = shipped.run_sd(mixed=control.mixed) ** 2 + shipped.task_asymmetry_sd**2 / 2
        wander = shipped.shared_wander_sd**2 if control.mixed else 0
        for task, runs in _by_task(control).items():
            error = np.mean([run.error_sd**2 + scatter for run in runs]) / len(runs)
            by_task[task].append((number, np.mean([run.log_level for run in runs]), error + wander))
    people = defaultdict(list)
    for rows in by_task.values():
        if len(rows) >= MIN_CONTROLS:
            mean = np.mean([level for _, level, _ in rows])
            stretch = (len(rows) / (len(rows) - 1)) ** 0.5  # Bessel's correction
            for number, level, variance in rows:
                people[number].append((stretch * (level - mean), variance))
    return [np.transpose(own) for own in people.values()]


def _between_tasks_sd(people: Sequence[Person]) -> Likelihood | None:
    """The likelihood of the SD between one person's tasks. It needs people with two or more."""
    several = [person for person in people if person.shape[1] > 1]
    return _likelihood(several, shared_sd=_FLAT_PRIOR_SD, own_sd=GRID) if several else None


def _likelihood(
    people: Sequence[Person], *, shared_sd: Array | float, own_sd: Array | float
) -> Likelihood:
    """Each value is a normal draw that the person's tasks share, plus its own, plus its error."""
    logs = np.zeros_like(GRID)
    for values, variances in people:
        weights = 1 / (variances + np.reshape(own_sd, (-1, 1)) ** 2)
        widening = 1 + shared_sd**2 * weights.sum(axis=1)
        misfit = weights @ values**2 - shared_sd**2 * (weights @ values) ** 2 / widening
        logs += (np.log(weights).sum(axis=1) - np.log(widening) - misfit) / 2
    return Likelihood.from_logs(len(people), logs)
