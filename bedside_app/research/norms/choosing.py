"""The norms that sessions use. This module loads quickly, since it reads no tables."""

from collections.abc import Iterable
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.domain.settings import Settings
from bedside_app.records.catalogue import Listing
from bedside_app.records.folder import DataFolder
from bedside_app.research.defaults import remove_default, replace_default
from bedside_app.scoring.norms import norms_mismatch
from models.comparison.norms import Norms
from models.comparison.task_norm import MIN_CONTROLS


def count_controls(sessions: Iterable[Listing]) -> int:
    """The people in these sessions who are labelled control and have a scored test."""
    return len({s.person for s in sessions if s.group == CONTROL_GROUP and s.tests_scored})


def tasks_without_variation(norms: Norms) -> list[str]:
    """The tasks that have enough controls, but no norm because all have the same threshold."""
    return [name for name, task in norms.tasks.items() if task.does_not_vary]


def why_not_usable(norms: Norms, settings: Settings) -> str | None:
    """Why sessions cannot use these norms, or None if they can."""
    if not settings.tasks.keys() & norms.normed_tasks:
        if alike := tasks_without_variation(norms):
            return f"The controls' thresholds do not vary in {', '.join(alike)}. Check the table."
        return (
            f"No task has enough controls yet. Each needs {MIN_CONTROLS}, or more if their runs "
            "are short."
        )
    return norms_mismatch(norms, settings.stimulus_signature())


def use_norms(norms: Norms, folder: DataFolder, settings: Settings) -> Path | None:
    """Every new session will use these norms. Returns where the former ones are kept."""
    if reason := why_not_usable(norms, settings):
        raise BedsideError(f"Sessions cannot use these norms. {reason}")
    return replace_default(folder.default_norms, folder.former_norms, norms.to_json())


def stop_using_norms(folder: DataFolder) -> Path | None:
    """Returns where the former norms are kept."""
    return remove_default(folder.default_norms, folder.former_norms)
