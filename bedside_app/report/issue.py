"""Issues numbered reports, which never change afterwards.

The HTML and both PDFs are written together, so no later software can set them apart. A stamp
beside them holds what they rest on. It is written last, and only a stamped report counts.
"""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ValidationError

from bedside_app import __version__
from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError
from bedside_app.records.clinic import clinic_contact
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.event_rows import PROGRESS_TYPES
from bedside_app.records.folder import write_file
from bedside_app.records.locks import holding_reports
from bedside_app.records.record import Record, load_record
from bedside_app.records.small_files import read_small
from bedside_app.report.conditions import when
from bedside_app.report.findings import Findings, find
from bedside_app.report.note import note
from bedside_app.report.visits import Visit, earlier_records
from models.lesion.model import LesionModel

Paper = Literal["a4", "letter"]
PAPERS: tuple[Paper, ...] = get_args(Paper)

# A browser breaks lines and rounds heights in its own way.
_BROWSER_SPARE_PT = 45
_REASONS = {
    "patient": "the patient ID was corrected",
    "side": "the lesion side was corrected",
    "date": "the date was corrected",
    "observations": "an observation was added",
    "log": "the session went on",
    "visits": "the patient’s earlier visits changed",
    "change": "the change since the last visit was worked out again",
    "revision": "its result was revised",
    "model": "it was rescored with another model",
    "software": "it was rescored with another version of Bedside",
}


class _Stamp(BaseModel):
    version: Literal[1] = 1
    number: int
    issued: str
    sources: dict[str, str]  # a digest for each key of _REASONS
    rescored_with: LesionModel | None
    note: str
    provenance: str = ""
    contact: str = ""  # the clinic's, as it was then
    earlier_sessions: list[str] = []  # those that it shows, so that erasing one finds this report
    files: dict[str, str] = {}  # a digest for each, by name; Bedside 0.1.0 kept none


def issue_report(
    database: Database, session_id: str, *, rescore_with: LesionModel | None = None
) -> Path:
    """The session's current HTML report, issued now unless the last one still holds.

    A rescoring stays in force for later reports. The session's own stored result is untouched.
    """
    record = load_record(database, session_id)
    record.refuse_if_blind()
    folder = database.folder.reports(record.listing.id)
    last = _last_stamp(folder)
    if last and _holds(last, record, rescore_with) and _is_whole(folder, last):
        return _html(folder, last.number)
    with holding_reports(database.folder):
        # Read again, since the patient may have been corrected or erased while this waited.
        return _html(folder, _issue(load_record(database, session_id), folder, rescore_with))


def pdf_of(report: Path, paper: Paper = "a4") -> Path:
    """The PDF that was issued with this HTML report."""
    return report.with_name(f"{report.stem}-{paper}.pdf")


def report_copy(
    record: Record, paper: Paper | None, *, with_notes: bool, with_dates: bool
) -> tuple[str, bytes]:
    """The current report's name and content: its PDF, or with no paper its HTML.

    With notes and dates it is the very file that was issued. Without either it is drawn again.
    """
    html = issue_report(record.database, record.listing.id)
    path, stamp = pdf_of(html, paper) if paper else html, _last_stamp(html.parent)
    if stamp is None:
        raise BedsideError(f"Session {record.listing.id} was erased from another window.")
    if with_notes and with_dates:
        return path.name, path.read_bytes()
    findings = _findings(record, stamp.rescored_with)
    files = _render(findings, stamp=stamp, with_notes=with_notes, with_dates=with_dates)
    return path.name, files[paper or "html"]


def chart_note(record: Record) -> str:
    """A short plain-text note that agrees with the session's current report."""
    last = _last_stamp(record.database.folder.reports(record.listing.id))
    if last and _holds(last, record, None):
        return last.note
    return note(current_findings(record))


def current_findings(record: Record) -> Findings:
    """Under the model of the session's current report, if that was rescored."""
    last = _last_stamp(record.database.folder.reports(record.listing.id))
    return _findings(record, last.rescored_with if last else None)


def _issue(record: Record, folder: Path, rescore_with: LesionModel | None) -> int:
    last = _last_stamp(folder)  # again, since another window may have held the lock
    if last and _holds(last, record, rescore_with) and _is_whole(folder, last):
        return last.number
    model = rescore_with or (last.rescored_with if last else None)
    # First, so that an answer given meanwhile makes this report stale rather than seem current.
    sources = _sources(record, model, __version__ if model else record.info.software)
    if last and not rescore_with:  # the same model, although a later Bedside may write it otherwise
        sources["model"] = last.sources["model"]
    findings = _findings(record, model)
    stamp = _Stamp(
        number=last.number + 1 if last else 1,
        issued=now(),
        sources=sources,
        rescored_with=model,
        note=note(findings),
        contact=clinic_contact(record.database.folder),
        earlier_sessions=[each.listing.id for each in earlier_records(record)],
    )
    stamp.provenance = _provenance(record, stamp, last)
    html = _html(folder, stamp.number)
    for kind, content in _render(findings, stamp=stamp).items():
        path = html if kind == "html" else pdf_of(html, kind)
        write_file(path, content, overwrite=True)  # over what a kill left unstamped
        stamp.files[path.name] = _file_digest(path)
    write_file(html.with_suffix(".json"), stamp.model_dump_json(), overwrite=True)
    return stamp.number


def _render(
    findings: Findings, *, stamp: _Stamp, with_notes: bool = True, with_dates: bool = True
) -> dict[Paper | Literal["html"], bytes]:
    # ReportLab is not needed to hand back a report that exists.
    from bedside_app.report.content import compose
    from bedside_app.report.html import render_html
    from bedside_app.report.pdf import Layout

    document = compose(
        findings,
        number=stamp.number,
        issued=stamp.issued,
        provenance=stamp.provenance,
        contact=stamp.contact,
        with_notes=with_notes,
        with_dates=with_dates,
    )
    layout = Layout(document)
    html = render_html(document, layout.scales("letter", spare_pt=_BROWSER_SPARE_PT))
    return {**{paper: layout.render(paper) for paper in PAPERS}, "html": html.encode()}


def _findings(record: Record, model: LesionModel | None) -> Findings:
    visit = Visit.of(record)
    if model:
        info = record.info.model_copy(update={"model": model})
        result, revision = record.score(info), record.result.revision
        visit = replace(visit, info=info, result=result.revised(revision) if revision else result)
    return find(visit, [Visit.of(each) for each in earlier_records(record)])


def _sources(record: Record, model: LesionModel | None, software: str) -> dict[str, str]:
    """What the report rests on. The software's own wording is no part of that."""
    sources = {
        "patient": record.listing.patient,
        "side": record.listing.lesion_side,
        "log": (_progress(record), record.listing.ending, record.calibrations),
        "visits": [
            (each.listing.id, _progress(each), *_corrected_dates(each))
            for each in earlier_records(record)
        ],
        "model": (model or record.info.model).model_dump(
            mode="json", exclude_defaults=True, exclude={"version"}
        ),
        "software": software,
    }
    # These count only where there are any, so that older stamps, which lack them, still hold.
    later = {
        "date": _corrected_dates(record),
        "observations": list(map(tuple, record.observations)),
        "change": record.result.change and record.result.change.to_dict(),
        "revision": record.result.revision,
    }
    return {key: digest(v) for key, v in (sources | {k: v for k, v in later.items() if v}).items()}


def _corrected_dates(record: Record) -> list[str]:
    return [each.new for each in record.corrections if each.what == "started"][-1:]


def _progress(record: Record) -> int:
    """The log only grows. Merely opening a session, or correcting its side, is no progress."""
    query = f"SELECT count(*) FROM events WHERE session = ? AND type IN {PROGRESS_TYPES}"
    return int(record.database.rows(query, record.listing.id)[0][0])


def _holds(last: _Stamp, record: Record, rescore_with: LesionModel | None) -> bool:
    sources = _sources(record, rescore_with or last.rescored_with, __version__)
    return not _changed(last.sources, sources) - (set() if rescore_with else {"software", "model"})


def _changed(old: dict[str, str], new: dict[str, str]) -> set[str]:
    return {key for key in old | new if old.get(key) != new.get(key)}


def _provenance(record: Record, stamp: _Stamp, last: _Stamp | None) -> str:
    sentences = []
    changed = _changed(last.sources, stamp.sources) if last else set()
    changed = changed - {"change"} or changed  # any other reason explains that one too
    if last:
        reasons = " and ".join(reason for key, reason in _REASONS.items() if key in changed)
        sentences.append(
            f"This report replaces report {last.number} of {when(last.issued)}, because "
            f"{reasons or 'a file of that report is missing or damaged'}."
        )
    if stamp.rescored_with not in (None, record.info.model) and "model" not in changed:
        sentences.append("It is rescored with another model than the session’s own.")
    if any(each.listing.date_in_doubt for each in (*earlier_records(record), record)):
        sentences.append(
            "A date here is in doubt, because the computer’s clock was behind the records. Visits "
            "are in the order in which they were recorded."
        )
    return " ".join(sentences)


def _html(folder: Path, number: int) -> Path:
    return folder / f"report-{number}.html"


def _is_whole(folder: Path, stamp: _Stamp) -> bool:
    html = _html(folder, stamp.number)
    endings = {html: b"</html>"} | {pdf_of(html, paper): b"%%EOF" for paper in PAPERS}
    try:
        return all(
            _file_digest(path) == stamp.files.get(path.name)
            if stamp.files
            else path.read_bytes().rstrip().endswith(ending)
            for path, ending in endings.items()
        )
    except FileNotFoundError:
        return False
    except OSError as error:
        raise BedsideError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _last_stamp(folder: Path) -> _Stamp | None:
    stamps = sorted(folder.glob("report-*.json"), key=lambda path: (len(path.name), path.name))
    try:
        return _Stamp.model_validate_json(read_small(stamps[-1])) if stamps else None
    except OSError, ValidationError:
        raise BedsideError(
            f"{stamps[-1]} is unreadable, or comes from a newer Bedside. Update Bedside, or move "
            "that folder aside to issue the report afresh."
        ) from None
