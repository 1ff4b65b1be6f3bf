"""The assumptions under which a session runs: the shipped ones, as a clinic's norms amend them."""

from bedside_app.domain.settings import Settings, stimulus_differences
from models.comparison.amending import amended
from models.comparison.norms import Norms
from models.comparison.task_norm import Expected
from models.patient.assumptions import Assumptions


def assumptions_for(
    settings: Settings, norms: Norms | None = None, age: int | None = None
) -> Assumptions:
    """Norms are ignored if they were made with other stimuli, such as longer dots."""
    levels = {name: task.assumed_log_normal for name, task in settings.tasks.items()}
    shipped = Assumptions.shipped(levels, interval_s=settings.stimulus.interval_s)
    return amended(shipped, norms, age) if norms and _applies(norms, settings) else shipped


def expected_by_norms(
    settings: Settings, norms: Norms | None, age: int | None
) -> dict[str, Expected]:
    """What the norms expect on each task that they cover, if they are for these stimuli."""
    if not (norms and _applies(norms, settings)):
        return {}
    found = {task: norms.expected(task, age) for task in settings.tasks}
    return {task: expected for task, expected in found.items() if expected}


def _applies(norms: Norms, settings: Settings) -> bool:
    return not stimulus_differences(norms.stimulus, settings.stimulus_signature())
