"""The pictures of the report's first page as SVG, so that the desk shows the very same ones."""

from bedside_app.report.field_picture import labelled_fields
from bedside_app.report.findings import Findings
from bedside_app.report.sketch import svg
from bedside_app.report.visits import Visit
from bedside_app.report.visits_plot import course, visits_plot


def fields_svg(visit: Visit) -> bytes:
    return svg(labelled_fields(visit))


def visits_svg(findings: Findings) -> bytes | None:
    """This visit and the comparable ones before it, or None if there is nothing to compare."""
    found = course(findings)
    return svg(visits_plot(found)) if found else None
