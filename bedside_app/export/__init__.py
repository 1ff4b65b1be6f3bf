"""Records in formats that other systems accept. Each format is one module with a `write`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import clean_name
from bedside_app.export import bids, fhir, redcap, reports, tables
from bedside_app.export.entries import Entry, Options, entries
from bedside_app.export.staging import Staging, staged
from bedside_app.records.catalogue import Listing, get_session, list_sessions, patient_sessions
from bedside_app.records.database import Database
from bedside_app.report import PAPERS, Paper

_WRITERS: dict[str, Callable[[Iterator[Entry], Staging], None]] = {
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


def export(
    database: Database,
    listings: Iterable[Listing],
    format: str,
    out: Path | str,
    *,
    with_notes: bool = False,
    with_dates: bool = False,
    paper: Paper = "a4",
    overwrite: bool = False,
) -> list[Path]:
    """Writes these sessions into the folder `out`, all or nothing. Returns the files."""
    if format not in _WRITERS:
        raise BedsideError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if paper not in PAPERS:
        raise BedsideError(f"The paper must be one of {', '.join(PAPERS)}, not {paper!r}.")
    chosen, out = {listing.id for listing in listings}, Path(out).expanduser()
    if not chosen:
        raise BedsideError(f"There are no sessions to export in {database.folder.root}.")
    _keep_erase_promise(database, chosen, out)
    options = Options(notes=with_notes, dates=with_dates or format in _ALWAYS_DATED, paper=paper)
    with staged(out, overwrite=overwrite) as staging:
        _WRITERS[format](entries(database, chosen, options), staging)
    return [out / name for name in staging.names]


def choose(
    database: Database, *, patients: Sequence[str] = (), sessions: Sequence[str] = ()
) -> list[Listing]:
    """These patients' sessions and these sessions, or all of them if none is named."""
    if not patients and not sessions:
        return list_sessions(database)
    chosen = [get_session(database, session) for session in sessions]
    for patient in map(clean_name, patients):
        chosen += patient_sessions(database, patient)
    return list(dict.fromkeys(chosen))


def _keep_erase_promise(database: Database, sessions: set[str], out: Path) -> None:
    """In the data folder, `erase` finds a session's files only in that session's own folder."""
    folder, place = database.folder, out.resolve()
    if place.is_relative_to(folder.root.resolve()) and not all(
        place.is_relative_to(folder.reports(session).resolve()) for session in sessions
    ):
        raise BedsideError(
            f"{out} is inside the data folder, where `bedside erase` must leave no trace of a "
            "patient but would not find this export. Choose a folder outside it."
        )
