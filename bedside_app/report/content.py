"""A report's pages, in the order in which they are read."""

from dataclasses import replace

from bedside_app.report import words
from bedside_app.report.conditions import date_and_time
from bedside_app.report.data import ReportData
from bedside_app.report.document import WIDTH_PT, Block, Document, Table, Text
from bedside_app.report.family_page import family_page
from bedside_app.report.first_page import first_page
from bedside_app.report.later_pages import sections
from bedside_app.report.pdf import paginate
from bedside_app.report.stamps import Stamp

_TITLE = "Motion vision report"
_TITLE_WIDTH_PT = 288


def compose(
    data: ReportData, stamp: Stamp, *, with_notes: bool = True, with_dates: bool = True
) -> Document:
    """Without notes, nothing that was typed is shown but the patient's ID. Without dates, no
    calendar date or time of day is shown."""
    data = replace(data if with_notes else data.without_typed_text(), with_dates=with_dates)
    info = data.visit.info
    issued = f", issued {date_and_time(stamp.issued)}" if with_dates else ""
    return Document(
        title=f"{_TITLE}: {info.patient}",
        footer=f"Session {info.id} · report {stamp.number}{issued}",
        pages=[
            [_page_header(data, _TITLE), *first_page(data, stamp.provenance if with_dates else "")],
            *paginate(_page_header(data, f"{_TITLE}: details"), sections(data)),
            list(family_page(data, stamp.contact if with_notes else "")),
        ],
        simulated=info.simulated,
        dated=with_dates,
    )


def compose_for_family(data: ReportData, contact: str) -> Document:
    """The report's last page alone."""
    info = data.visit.info
    return Document(
        title=f"Motion vision, for the patient and family: {info.patient}",
        footer=f"Session {info.id}",
        pages=[list(family_page(data, contact))],
        simulated=info.simulated,
    )


def _page_header(data: ReportData, title: str) -> Block:
    info = data.visit.info
    tested = f" · {date_and_time(info.started)}" if data.with_dates else ""
    patient = Text(f"Patient {words.typed(info.patient)}{tested}", "subhead")
    widths_pt = _TITLE_WIDTH_PT, WIDTH_PT - _TITLE_WIDTH_PT
    return Table(widths_pt, [[[Text(title, "title")], [patient]]], ruled=True, align="middle")
