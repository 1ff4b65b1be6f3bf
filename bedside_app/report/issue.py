"""Issues numbered reports, which never change afterwards.

The HTML and both PDFs are written together, so that a later Bedside cannot make them differ. Their
stamp is written last, and a report without one does not count.

The modules that draw are imported only where a report is drawn. They load ReportLab, which takes
time and is not needed to hand back a report that exists.
"""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from bedside_app import __version__
from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError
from bedside_app.records.clinic import clinic_contact
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.folder import write_file
from bedside_app.records.locks import holding_reports
from bedside_app.records.record import Record, load_record
from bedside_app.report.data import ReportData
from bedside_app.report.note import note
from bedside_app.report.stamps import Stamp, earlier_records, last_stamp, provenance, source_digests
from bedside_app.report.visits import Visit
from models.lesion.model import LesionModel

Paper = Literal["a4", "letter"]
PAPERS: tuple[Paper, ...] = get_args(Paper)

# Room left on a printed page, since a browser breaks lines and rounds heights in its own way.
_BROWSER_SPARE_PT = 45


def issue_report(
    database: Database, session_id: str, *, rescore_with: LesionModel | None = None
) -> Path:
    """The session's current HTML report, issued now unless the last one is still current.

    A rescoring stays in force for later reports. The session's own stored result is untouched.
    """
    record = load_record(database, session_id)
    record.refuse_if_blind()
    if current := _current_html(record, rescore_with):
        return current
    with holding_reports(database.folder):
        # While this waited, another window may have issued the report, or corrected or erased
        # the patient.
        record = load_record(database, session_id)
        return _current_html(record, rescore_with) or _issue(record, rescore_with)


def pdf_of(report: Path, paper: Paper = "a4") -> Path:
    """The PDF that was issued with this HTML report."""
    return report.with_name(f"{report.stem}-{paper}.pdf")


def family_pdf(database: Database, session_id: str, paper: Paper = "a4") -> Path:
    """The current report's page for the patient and family, as a file of its own."""
    with holding_reports(database.folder):  # or it could appear after the patient was erased
        report = issue_report(database, session_id)
        # A new contact gets a new file name, so a sheet that was handed out is never overwritten.
        contact = clinic_contact(database.folder)
        edition = f"-{digest(contact)[:6]}" if contact else ""
        path = report.with_name(f"{report.stem}-family{edition}-{paper}.pdf")
        if not (path.exists() and path.stat().st_size):
            from bedside_app.report.content import compose_for_family
            from bedside_app.report.pdf import Layout

            data = current_report_data(load_record(database, session_id))
            document = compose_for_family(data, contact)
            write_file(path, Layout(document).render(paper), overwrite=True)
    return path


def report_copy(
    record: Record, paper: Paper | None, *, with_notes: bool, with_dates: bool
) -> tuple[str, bytes]:
    """The current report's name and content: its PDF, or with no paper its HTML.

    With notes and dates it is the very file that was issued. Without either it is drawn again.
    """
    html = issue_report(record.database, record.listing.id)
    path, stamp = pdf_of(html, paper) if paper else html, last_stamp(record)
    if stamp is None:
        raise BedsideError(f"Session {record.listing.id} was erased from another window.")
    if with_notes and with_dates:
        return path.name, path.read_bytes()
    data = _report_data(record, stamp.rescored_with)
    files = _render(data, stamp=stamp, with_notes=with_notes, with_dates=with_dates)
    return path.name, files[paper or "html"]


def chart_note(record: Record) -> str:
    """A short plain-text note that agrees with the session's current report."""
    last = last_stamp(record)
    return last.note if last and last.is_current(record) else note(current_report_data(record))


def current_report_data(record: Record) -> ReportData:
    """If the session's last report was rescored, the result is rescored with the same model."""
    last = last_stamp(record)
    return _report_data(record, last.rescored_with if last else None)


def _current_html(record: Record, rescore_with: LesionModel | None) -> Path | None:
    """The last report, if it is still current and none of its files is lost or damaged."""
    last = last_stamp(record)
    if not (last and last.is_current(record, rescore_with)):
        return None
    html = _html_path(record, last)
    paths = html, *(pdf_of(html, paper) for paper in PAPERS)
    return html if all(_is_intact(path, last) for path in paths) else None


def _is_intact(path: Path, stamp: Stamp) -> bool:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise BedsideError(f"Cannot read {path}: {error.strerror}.") from None
    if stamp.files:
        return hashlib.sha256(content).hexdigest() == stamp.files.get(path.name)
    # Without a digest, only a file that was cut short can be noticed.
    return content.rstrip().endswith(b"</html>" if path.suffix == ".html" else b"%%EOF")


def _issue(record: Record, rescore_with: LesionModel | None) -> Path:
    last = last_stamp(record)
    model = rescore_with or (last.rescored_with if last else None)
    # The digests come first, so that an answer given meanwhile leaves this report out of date.
    sources = source_digests(record, model, __version__ if model else record.info.software)
    if last and not rescore_with:
        # The model is the same, although a later Bedside may serialise it differently.
        sources["model"] = last.sources["model"]
    data = _report_data(record, model)
    stamp = Stamp(
        number=last.number + 1 if last else 1,
        issued=now(),
        sources=sources,
        rescored_with=model,
        note=note(data),
        contact=clinic_contact(record.database.folder),
        earlier_sessions=[each.listing.id for each in earlier_records(record)],
    )
    stamp.provenance = provenance(record, stamp, last)
    html = _html_path(record, stamp)
    for kind, content in _render(data, stamp=stamp).items():
        path = html if kind == "html" else pdf_of(html, kind)
        write_file(path, content, overwrite=True)  # a crash may have left files with no stamp
        stamp.files[path.name] = hashlib.sha256(content).hexdigest()
    write_file(html.with_suffix(".json"), stamp.model_dump_json(), overwrite=True)
    return html


def _render(
    data: ReportData, *, stamp: Stamp, with_notes: bool = True, with_dates: bool = True
) -> dict[Paper | Literal["html"], bytes]:
    from bedside_app.report.content import compose
    from bedside_app.report.html import render_html
    from bedside_app.report.pdf import Layout

    document = compose(data, stamp, with_notes=with_notes, with_dates=with_dates)
    layout = Layout(document)
    html = render_html(document, layout.scales("letter", spare_pt=_BROWSER_SPARE_PT))
    return {**{paper: layout.render(paper) for paper in PAPERS}, "html": html.encode()}


def _report_data(record: Record, rescore_with: LesionModel | None) -> ReportData:
    visit = Visit.from_record(record)
    if rescore_with:
        info = record.info.model_copy(update={"model": rescore_with})
        result, revision = record.score(info), record.result.revision
        visit = replace(visit, info=info, result=result.revised(revision) if revision else result)
    return ReportData.gather(visit, [Visit.from_record(each) for each in earlier_records(record)])


def _html_path(record: Record, stamp: Stamp) -> Path:
    return record.database.folder.reports(record.listing.id) / f"report-{stamp.number}.html"
