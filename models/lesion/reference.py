"""Applies a session's assumptions about healthy people to the reference model."""

from collections.abc import Sequence

import numpy as np

from models.lesion.belief import Belief
from models.lesion.model import LesionModel
from models.patient.assumptions import Assumptions, NormalLevel
from models.thresholds.identity import TestName
from models.thresholds.psychometric import Array


def belief_under(
    model: LesionModel, assumptions: Assumptions, *, mixed: bool, learning: float = 0
) -> Belief:
    """The belief before any test, with the healthy levels and scatter of `assumptions`.

    A trained model keeps its cohort's instead. `mixed` says that the two fields are tested
    together. `learning` is how far, in log10, lack of practice raises the thresholds to come.
    """
    if model.normal is None:
        return model.belief(blocked=not mixed)
    tests = [TestName.parse(test) for test in model.trained_tests]
    levels = [
        assumptions.normal.get(test.task) or NormalLevel(log_level=own, error_sd=0)
        for test, own in zip(tests, model.normal, strict=True)
    ]
    shifts = np.array([level.log_level + learning for level in levels]) - model.normal
    return model.belief_given(healthy_covariance(assumptions, tests, levels, mixed), shifts)


def healthy_covariance(
    assumptions: Assumptions, tests: Sequence[TestName], levels: Sequence[NormalLevel], mixed: bool
) -> Array:
    """The covariance of one visit's log thresholds: the variances that each pair shares."""
    tasks, sides = np.array(tests).T
    same_task, same_side = tasks[:, None] == tasks, sides[:, None] == sides
    person = assumptions.level_error_sd**2 + assumptions.person_sd**2 + assumptions.day_sd**2
    task = np.square([level.error_sd for level in levels]) + assumptions.person_task_sd**2
    side = assumptions.asymmetry_sd**2 / 2
    test = assumptions.task_asymmetry_sd**2 / 2 + assumptions.run_sd(mixed=mixed) ** 2
    if mixed:
        task += assumptions.shared_wander_sd**2
    else:
        side += assumptions.order_sd**2 / 2
    return np.asarray(person + task * same_task + side * same_side + test * np.eye(len(tests)))
