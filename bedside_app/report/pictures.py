"""The pictures of the report's first page as SVG, so that the desk shows the very same ones."""

from bedside_app.report.data import ReportData
from bedside_app.report.field_picture import labelled_fields
from bedside_app.report.sketch import svg
from bedside_app.report.visits import Visit
from bedside_app.report.visits_plot import course_over_visits, visits_plot


def fields_svg(visit: Visit) -> bytes:
    return svg(labelled_fields(visit))


def visits_svg(data: ReportData) -> bytes | None:
    """This visit and the comparable ones before it, or None if there is nothing to compare."""
    course = course_over_visits(data)
    return svg(visits_plot(course)) if course else None
