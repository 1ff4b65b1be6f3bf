"""Shaped lines on a ReportLab canvas.

The letters are drawn as outlines, so the PDF needs no font and prints the same everywhere.
An invisible copy of the words lies over them, for searching, copying and screen readers.
"""

from collections.abc import Callable, Sequence
from typing import Final

from reportlab.pdfgen.canvas import Canvas

from bedside_app.rendering.shaping import SHARE_LEFT_OF_X, Align, ShapedLine

LINE_SPACING = 1.4
_INVISIBLE: Final = 3
_NON_ZERO_WINDING: Final = 1


def draw_lines(
    canvas: Canvas,
    lines: Sequence[ShapedLine],
    x_pt: float,
    top_pt: float,
    align: Align = "left",
) -> float:
    """Draws downward from `top_pt` in the fill colour, and returns the y below the lines."""
    for line in lines:
        canvas.saveState()
        canvas.translate(x_pt - SHARE_LEFT_OF_X[align] * line.width, top_pt - 1.05 * line.size)
        _draw_outline(canvas, line)
        _add_invisible_text(canvas, line)
        canvas.restoreState()
        top_pt -= LINE_SPACING * line.size
    return top_pt


def _draw_outline(canvas: Canvas, line: ShapedLine) -> None:
    path = canvas.beginPath()
    draw: dict[str, Callable[..., None]] = {
        "move": path.moveTo,
        "line": path.lineTo,
        "curve": path.curveTo,
    }
    for kind, numbers in line.outline():
        # A PDF's y runs up. Hundredths of a point keep the file small.
        draw[kind](*(round(-n if index % 2 else n, 2) for index, n in enumerate(numbers)))
    canvas.drawPath(path, stroke=0, fill=1, fillMode=_NON_ZERO_WINDING)


def _add_invisible_text(canvas: Canvas, line: ShapedLine) -> None:
    """It is set in Helvetica, and the ActualText tag holds the letters that Helvetica lacks."""
    stand_in = line.text.encode("cp1252", "replace").decode("cp1252")
    text = canvas.beginText()
    text.setFont("Helvetica", line.size)
    text.setTextRenderMode(_INVISIBLE)
    text.setHorizScale(
        100 * line.width / (canvas.stringWidth(stand_in, "Helvetica", line.size) or 1)
    )
    text.textOut(stand_in)
    canvas.addLiteral(f"/Span <</ActualText <FEFF{line.text.encode('utf-16-be').hex()}>>> BDC")
    canvas.drawText(text)
    canvas.addLiteral("EMC")
