"""Copies of each session's current report."""

from collections.abc import Iterator

from bedside_app.export.selection import ExportedSession
from bedside_app.export.staging import Staging
from bedside_app.report import Paper, report_copy


def write_html(sessions: Iterator[ExportedSession], staging: Staging) -> None:
    for session in sessions:
        _copy(session, None, staging)


def write_pdf(sessions: Iterator[ExportedSession], staging: Staging) -> None:
    for session in sessions:
        _copy(session, session.options.paper, staging)


def _copy(session: ExportedSession, paper: Paper | None, staging: Staging) -> None:
    record, options = session.record, session.options
    name, content = report_copy(record, paper, with_notes=options.notes, with_dates=options.dates)
    day = f"{record.listing.started[:10]}-" if options.dates else ""
    staging.write(f"{day}{record.listing.id}-{name}", content)
