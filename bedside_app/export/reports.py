"""Copies of each session's current report."""

from bedside_app.export.selection import Selection
from bedside_app.export.staging import Staging
from bedside_app.report import Paper, report_copy


def write_html(selection: Selection, staging: Staging) -> None:
    _write(selection, staging, None)


def write_pdf(selection: Selection, staging: Staging) -> None:
    _write(selection, staging, selection.options.paper)


def _write(selection: Selection, staging: Staging, paper: Paper | None) -> None:
    notes, dates = selection.options.notes, selection.options.dates
    for record in (session.record for session in selection):
        name, content = report_copy(record, paper, with_notes=notes, with_dates=dates)
        day = f"{record.listing.started[:10]}-" if dates else ""
        staging.write(f"{day}{record.listing.id}-{name}", content)
