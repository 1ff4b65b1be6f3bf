"""A session from its start to its report. The command line and the desk share these steps."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from bedside_app.domain import names
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.info import Details
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import load_settings
from bedside_app.records.blinding import hides, refuse_side
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.session import Session

SEIZURE_QUESTION = (
    "The dots flicker, which can provoke a seizure in a photosensitive person. "
    "Has the responsible clinician agreed to this test?"
)


def start_session(
    folder: DataFolder,
    patient: str,
    lesion_side: str,
    *,
    protocol: str = "standard",
    budget_min: float | None = None,
    config: Path | None = None,
    model: Path | None = None,
    norms: Path | None = None,
    tasks: Iterable[str] | None = None,
    language: str = "en",
    details: Details | Mapping[str, Any] | None = None,
    notes: str = "",
    seed: int | None = None,
    brief: bool = False,
    simulated: bool = False,
    keep: bool = True,
    calibration: Mapping[str, Any] | None = None,
) -> Session:
    """`Session.start` with this data folder's own config, model and norms, where it has them."""
    if hides(folder, simulated=simulated):
        refuse_side(names.lesion_side(lesion_side))  # even if nothing is kept
    settings = load_settings(folder.config(config))
    if budget_min is not None:
        settings.protocol(protocol)
        budgeted = settings.model_dump()
        budgeted["protocols"][protocol]["budget_min"] = budget_min
        settings = load_settings(budgeted)
    return Session.start(
        patient,
        lesion_side,
        data_dir=folder.root if keep else None,
        protocol=protocol,
        model=folder.model(model),
        norms=folder.norms(norms),
        tasks=tasks,
        language=load_language(language, folder.languages),
        seed=seed,
        notes=notes,
        brief=brief,
        simulated=simulated,
        config=settings,
        details=details,
        calibration=calibration,
    )


def begin_again_briefly(
    session: Session, data_dir: Path | None, calibration: Calibration
) -> Session:
    """A new session like this one, with brief dots. One session never mixes the two lengths."""
    info = session.info
    return Session.start(
        info.patient,
        info.lesion_side,
        data_dir=data_dir,
        protocol=info.protocol,
        model=info.model,
        norms=info.norms,
        language=info.filed_language(),
        notes=info.notes,
        brief=True,
        simulated=info.simulated,
        config=info.settings,
        tasks=info.settings.tasks,
        details=info.details.model_copy(update={"response_mode": session.response_mode}),
        calibration=calibration.to_dict(),
    )


def report_on(folder: DataFolder, session_id: str) -> Path:
    from bedside_app.report import issue_report  # here, so that the window opens sooner

    with Database(folder.root) as database:
        return issue_report(database, session_id)
