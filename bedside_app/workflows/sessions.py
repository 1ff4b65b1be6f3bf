"""A session from its start to its report. The command line and the desk share these steps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bedside_app.domain import names
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import load_settings
from bedside_app.records.blinding import hides_result, refuse_lesion_side
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.record import load_record
from bedside_app.session import Session
from bedside_app.workflows import lazy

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
    language: str = "en",
    simulated: bool = False,
    keep: bool = True,
    **options: Any,
) -> Session:
    """`Session.start` with this data folder's own config, model and norms, where it has them.

    With `keep=False` nothing is stored. Other `options` go to `Session.start` as they are.
    """
    if hides_result(folder, simulated=simulated):
        refuse_lesion_side(
            names.lesion_side(lesion_side)
        )  # Session.start checks only if it stores.
    settings = load_settings(folder.config(config))
    if budget_min is not None:
        settings.protocol(protocol)  # It refuses an unknown name.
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
        language=load_language(language, folder.languages),
        simulated=simulated,
        config=settings,
        **options,
    )


def resume_session(
    folder: DataFolder, session_id: str, response_mode: str | None, calibration: Mapping[str, Any]
) -> Session:
    """Reopens a session, and takes it further if it had ended."""
    session = Session.resume(
        session_id, data_dir=folder.root, calibration=calibration, response_mode=response_mode
    )
    session.go_on()
    return session


def preview_resuming(database: Database, session_id: str) -> Session:
    """An unsaved copy of a session, as it would be once it was resumed."""
    record = load_record(database, session_id)
    session = Session(record.info, record.events)
    session.go_on()
    return session


def restart_with_brief_dots(
    session: Session, data_dir: Path | None, calibration: Calibration
) -> Session:
    """Starts a new session like this one, because one session never mixes two lengths of dots."""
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


def write_report(folder: DataFolder, session_id: str) -> Path:
    with Database(folder.root) as database:
        return lazy.report.issue_report(database, session_id)
