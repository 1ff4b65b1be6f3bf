"""The slow modules that commands and the desk's pages call, each imported when first used.

`lazy.report.issue_report(...)` imports `bedside_app.report` only when that line runs. This keeps
NumPy and pydantic out of `bedside --help`, `bedside list` and the desk's start. On the desk, use
such a name inside a job, so that the import does not freeze the window.
"""

# mypy: implicit-reexport
# ruff: noqa: F401

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

_MODULES = {
    "calibrations": "records.calibrations",
    "cards": "display.cards",
    "clinic": "records.clinic",
    "clinic_model": "research.clinic_model",
    "export": "export",
    "languages": "workflows.languages",
    "norms_building": "research.norms.building",
    "norms_choosing": "research.norms.choosing",
    "norms_plotting": "research.norms.plotting",
    "norms_showing": "research.norms.showing",
    "observations": "records.observations",
    "pages": "rendering.pages",
    "prediction": "scoring.prediction",
    "record": "records.record",
    "report": "report",
    "sessions": "workflows.sessions",
    "settings": "domain.settings",
    "study": "research.study",
    "upkeep": "records.upkeep",
}

if TYPE_CHECKING:  # The same modules, for mypy and import-linter.
    from bedside_app import export, report
    from bedside_app.display import cards
    from bedside_app.domain import settings
    from bedside_app.records import calibrations, clinic, observations, record, upkeep
    from bedside_app.rendering import pages
    from bedside_app.research import clinic_model, study
    from bedside_app.research.norms import building as norms_building
    from bedside_app.research.norms import choosing as norms_choosing
    from bedside_app.research.norms import plotting as norms_plotting
    from bedside_app.research.norms import showing as norms_showing
    from bedside_app.scoring import prediction
    from bedside_app.workflows import languages, sessions
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"bedside_app.{_MODULES[name]}")
