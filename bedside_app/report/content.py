"""A report's pages, in the order that they are read."""

from dataclasses import replace

from bedside_app.report import conditions, words
from bedside_app.report.document import WIDTH_PT, Block, Document, Table, Text
from bedside_app.report.family_page import family_page
from bedside_app.report.findings import Findings
from bedside_app.report.first_page import first_page
from bedside_app.report.later_pages import sections
from bedside_app.report.pdf import paginate
from bedside_app.report.redaction import without_typed_text
from bedside_app.scoring import summary

_TITLE = "Motion vision report"
_TITLE_PT = 288


def compose(
    findings: Findings,
    *,
    number: int,
    issued: str,
    provenance: str,
    contact: str = "",
    with_notes: bool = True,
    with_dates: bool = True,
) -> Document:
    """`provenance` says which report this one replaces and why, if it does.

    Without notes, nothing typed is shown but the patient's ID, so `contact` is not used. Without
    dates, no calendar date or time of day is shown, so neither `issued` nor `provenance` is used.
    """
    findings = replace(findings, with_dates=with_dates)
    findings = findings if with_notes else without_typed_text(findings)
    info = findings.visit.info
    issue = (
        f"report {number}, issued {conditions.when(issued)}" if with_dates else f"report {number}"
    )
    return Document(
        title=f"{_TITLE}: {info.patient}",
        banner=summary.SIMULATED.upper() if info.simulated else "",
        footer=f"Session {info.id} · {issue}",
        pages=[
            [_head(findings, _TITLE), *first_page(findings, provenance if with_dates else "")],
            *paginate([_head(findings, f"{_TITLE}: details")], sections(findings)),
            list(family_page(findings, contact if with_notes else "")),
        ],
        dated=with_dates,
    )


def compose_for_family(findings: Findings, contact: str = "") -> Document:
    """The report's last page alone."""
    info = findings.visit.info
    return Document(
        title=f"Motion vision, for the patient and family: {info.patient}",
        banner=summary.SIMULATED.upper() if info.simulated else "",
        footer=f"Session {info.id}",
        pages=[list(family_page(findings, contact))],
    )


def _head(findings: Findings, title: str) -> Block:
    info = findings.visit.info
    tested = f" · {conditions.when(info.started)}" if findings.with_dates else ""
    patient = Text(f"Patient {words.typed(info.patient)}{tested}", "grade")
    cells = [Text(title, "title")], [patient]
    return Table((_TITLE_PT, WIDTH_PT - _TITLE_PT), [cells], ruled=True, align="middle")
