"""A document as one self-contained HTML file."""

import base64
from collections.abc import Sequence

from reportlab.graphics.shapes import Drawing

from bedside_app.rendering.pages import render_page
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
        svg_uri=_svg_uri,
    )


def _svg_uri(drawing: Drawing) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg(drawing)).decode()
