"""Records in formats that other systems accept. Each format is one module with a `write`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.export import bids, fhir, redcap, reports, tables
from bedside_app.export.selection import ExportOptions, Progress, Selection
from bedside_app.export.staging import Staging, staged
from bedside_app.records.catalogue import Listing, get_session, list_sessions, patient_sessions
from bedside_app.records.database import Database
from bedside_app.records.locks import holding_reports
from bedside_app.report import PAPERS, Paper

_WRITERS: dict[str, Callable[[Selection, Staging], None]] = {
    "csv": tables.write,
    "redcap": redcap.write,
    "bids": bids.write,
    "fhir": fhir.write,
    "html": reports.write_html,
    "pdf": reports.write_pdf,
}
FORMATS = tuple(_WRITERS)
# These feed a patient's own record, which is of no use without its dates.
_ALWAYS_DATED = ("redcap", "fhir")
_REPORTS = ("html", "pdf")


def always_included(format: str) -> set[str]:
    """Which of "notes" and "dates" this format cannot leave out."""
    return {"dates"} if format in _ALWAYS_DATED else set()


def included_by_default(format: str) -> set[str]:
    return {"notes", "dates"} if format in _REPORTS else always_included(format)


def export(
    database: Database,
    listings: Iterable[Listing],
    format: str,
    out: Path | str,
    *,
    with_notes: bool | None = None,
    with_dates: bool | None = None,
    paper: Paper = "a4",
    overwrite: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """Writes these sessions into the folder `out`, all or nothing. Returns the files.

    None takes the format's default for notes or dates. `progress` is called with the number of
    sessions done and the total.
    """
    if format not in _WRITERS:
        raise BedsideError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if paper not in PAPERS:
        raise BedsideError(f"The paper must be one of {', '.join(PAPERS)}, not {paper!r}.")
    chosen, out = {listing.id for listing in listings}, Path(out).expanduser()
    if not chosen:
        raise BedsideError(f"There are no sessions to export in {database.folder.root}.")
    notes, dates = _included(format, "notes", with_notes), _included(format, "dates", with_dates)
    options = ExportOptions(notes=notes, dates=dates, paper=paper)
    with (
        _lock_if_in_data_folder(database, chosen, out),
        staged(database.folder, out, overwrite=overwrite) as staging,
    ):
        _WRITERS[format](Selection(database, chosen, options, progress), staging)
    return [out / name for name in staging.names]


def _included(format: str, what: str, wanted: bool | None) -> bool:
    if wanted is None:
        return what in included_by_default(format)
    if not wanted and what in always_included(format):
        raise BedsideError(f"A {format} export cannot leave out {what}. Choose another format.")
    return wanted


def choose(
    database: Database, *, patients: Sequence[str] = (), sessions: Sequence[str] = ()
) -> list[Listing]:
    """These patients' sessions and these sessions, or all of them if none is named."""
    if not patients and not sessions:
        return list_sessions(database)
    chosen = [get_session(database, session) for session in sessions]
    for patient in patients:
        chosen += patient_sessions(database, patient)
    return list(dict.fromkeys(chosen))


def _lock_if_in_data_folder(
    database: Database, sessions: set[str], out: Path
) -> AbstractContextManager[None]:
    """Refuses any place in the data folder but a session's own, since `erase` would miss it."""
    folder, place = database.folder, out.resolve()
    if not place.is_relative_to(folder.root.resolve()):
        return nullcontext()
    if not all(place.is_relative_to(folder.reports(session).resolve()) for session in sessions):
        raise BedsideError(
            f"{out} is inside the data folder, where `bedside erase` must leave no trace of a "
            "patient but would not find this export. Choose a folder outside it."
        )
    return holding_reports(folder)
