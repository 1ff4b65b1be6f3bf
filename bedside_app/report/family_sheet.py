"""The page for the patient and family as a file of its own, to hand over."""

from pathlib import Path

from bedside_app.records.clinic import clinic_contact
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.folder import write_file
from bedside_app.records.locks import holding_reports
from bedside_app.records.record import load_record
from bedside_app.report.issue import Paper, current_findings, issue_report


def family_pdf(database: Database, session_id: str, paper: Paper = "a4") -> Path:
    """One page that agrees with the session's current report, and is kept beside it."""
    with holding_reports(database.folder):  # or it could appear after the patient was erased
        report = issue_report(database, session_id)
        # A new contact gets a new file name, so a sheet that was handed out is never overwritten.
        contact = clinic_contact(database.folder)
        edition = f"-{digest(contact)[:6]}" if contact else ""
        path = report.with_name(f"{report.stem}-family{edition}-{paper}.pdf")
        if not (path.exists() and path.stat().st_size):
            # ReportLab is not needed to hand back a page that exists.
            from bedside_app.report.content import compose_for_family
            from bedside_app.report.pdf import Layout

            findings = current_findings(load_record(database, session_id))
            document = compose_for_family(findings, contact)
            write_file(path, Layout(document).render(paper), overwrite=True)
    return path
