"""The report on one session.

`findings` gathers the result and its context, and `content` words them as one `document`: the
`first_page`, the `later_pages` and the `family_page`. `html` and `pdf` render that document, and
`issue` keeps what was rendered.
"""

from bedside_app.report.family_sheet import family_pdf
from bedside_app.report.issue import (
    PAPERS,
    Paper,
    chart_note,
    current_findings,
    issue_report,
    pdf_of,
    report_copy,
)

__all__ = [
    "PAPERS",
    "Paper",
    "chart_note",
    "current_findings",
    "family_pdf",
    "issue_report",
    "pdf_of",
    "report_copy",
]
