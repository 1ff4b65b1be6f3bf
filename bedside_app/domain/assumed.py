"""The assumptions under which a session runs: the shipped ones, as a clinic's norms amend them."""

import math

from bedside_app.domain.settings import Settings, stimulus_differences
from models.comparison.norms import Expected, Norms
from models.patient.assumptions import Assumptions, NormalLevel


def assumptions_for(
    settings: Settings, norms: Norms | None = None, age: int | None = None
) -> Assumptions:
    levels = {name: task.assumed_log_normal for name, task in settings.tasks.items()}
    shipped = Assumptions.shipped(levels, interval_s=settings.stimulus.interval_s)
    measured = {
        task: NormalLevel(
            log_level=expected.mean - shipped.learning_in_a_full_test,
            error_sd=expected.sd / math.sqrt(expected.controls + 1),
            from_norms=True,
        )
        for task, expected in expected_by_norms(settings, norms, age).items()
    }
    return shipped.with_levels(measured)


def expected_by_norms(
    settings: Settings, norms: Norms | None, age: int | None
) -> dict[str, Expected]:
    """For each task that the norms cover, if they were made for these stimuli."""
    if not norms or stimulus_differences(norms.stimulus, settings.stimulus_signature()):
        return {}
    found = {task: norms.expected(task, age) for task in settings.tasks}
    return {task: expected for task, expected in found.items() if expected}
