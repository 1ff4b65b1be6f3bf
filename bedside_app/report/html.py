"""A document as one self-contained HTML file."""

from collections.abc import Sequence

from bedside_app.rendering.pages import render_page, svg_uri
from bedside_app.report import document as look
from bedside_app.report.document import Document
from bedside_app.report.sketch import svg


def render_html(document: Document, print_scales: Sequence[float]) -> str:
    """`print_scales` says how far each page must shrink to print on one sheet."""
    return render_page(
        "bedside_app.report",
        "report.html",
        document=document,
        print_scales=print_scales,
        look=look,
        drawing_uri=lambda drawing: svg_uri(svg(drawing)),
    )
