"""The report on one session.

`data` gathers the result, the norms and the earlier visits. `content` words them as one `document`,
made of the `first_page`, the `later_pages` and the `family_page`. `html` and `pdf` render that
document, and `issue` stores the files.
"""

from bedside_app.report.issue import (
    PAPERS,
    Paper,
    chart_note,
    current_report_data,
    family_pdf,
    issue_report,
    pdf_of,
    report_copy,
)

__all__ = [
    "PAPERS",
    "Paper",
    "chart_note",
    "current_report_data",
    "family_pdf",
    "issue_report",
    "pdf_of",
    "report_copy",
]
