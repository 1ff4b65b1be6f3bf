"""What the report's pictures are drawn with. Lengths are in points, and y runs up.

The fields differ by shape and fill, never by colour alone.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from reportlab.graphics import renderSVG
from reportlab.graphics.shapes import Circle, Drawing, Path, Polygon, Rect, String
from reportlab.lib.colors import HexColor

from bedside_app.domain.names import Field
from bedside_app.report.document import ACCENT, INK, MUTED, RULE, TINT, WHITE

Point = tuple[float, float]

FIELD_COLOURS = {"left": ACCENT, "right": INK}


class Axis(NamedTuple):
    """Maps values to points. A value past an end stays at that end."""

    low: float
    high: float
    start_pt: float
    end_pt: float

    def __call__(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return round(self.start_pt + share * (self.end_pt - self.start_pt), 2)


class Sketch:
    """Adds shapes to a ReportLab drawing. Further keywords are ReportLab's own attributes."""

    def __init__(self, width_pt: float, height_pt: float) -> None:
        self.drawing = Drawing(width_pt, height_pt)

    def line(self, *points: Point, colour: str = RULE, width: float = 0.5, **more: Any) -> None:
        self.strokes([points], colour, strokeWidth=width, **more)

    def box(self, x: float, y: float, width: float, height: float, colour: str = TINT) -> None:
        self.drawing.add(Rect(x, y, width, height, **_paint(colour)))

    def disc(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None,
        edge: str | None = None,
        **more: Any,
    ) -> None:
        self.drawing.add(Circle(x, y, radius, **(_paint(fill, edge) | more)))

    def polygon(self, points: Sequence[Point], fill: str | None, edge: str | None = None) -> None:
        flat = [value for point in points for value in point]
        self.drawing.add(Polygon(flat, **_paint(fill, edge)))

    def label(
        self,
        x: float,
        y: float,
        text: str,
        anchor: Literal["start", "middle", "end"] = "middle",
        *,
        size: float = 6,
        colour: str = MUTED,
        bold: bool = False,
    ) -> None:
        font: Any = {"fontName": "Helvetica-Bold" if bold else "Helvetica", "fontSize": size}
        self.drawing.add(String(x, y, text, textAnchor=anchor, fillColor=HexColor(colour), **font))

    def mark(self, x: float, y: float, field: Field, radius: float = 2.5) -> None:
        """A filled circle for the left field, and a hollow square for the right."""
        if field == "left":
            self.disc(x, y, radius, FIELD_COLOURS[field])
        else:
            half, paint = radius * 0.85, _paint(WHITE, FIELD_COLOURS[field])
            self.drawing.add(Rect(x - half, y - half, 2 * half, 2 * half, **paint))

    def lettered_mark(self, x: float, y: float, field: Field) -> None:
        """The field's mark with its initial inside, which needs no legend."""
        self.mark(x, y, field, radius=4.8)
        colour = WHITE if field == "left" else INK
        self.label(x, y - 2.5, field[0].upper(), size=7, colour=colour, bold=True)

    def arrowhead(self, x: float, y: float, dx: float, dy: float, colour: str) -> None:
        """Its tip is at (x, y), and it points along the unit vector (dx, dy)."""
        wings = [(x - 3 * dx + side * dy, y - 3 * dy + side * dx) for side in (-2, 2)]
        self.line(wings[0], (x, y), wings[1], colour=colour, width=0.9)

    def strokes(self, lines: Sequence[Sequence[Point]], colour: str, **more: Any) -> None:
        """Many small marks as one shape, which renders far faster than a shape for each."""
        if lines:
            path = Path(strokeColor=HexColor(colour), fillColor=None, **more)
            for start, *rest in lines:
                path.moveTo(*start)
                for point in rest:
                    path.lineTo(*point)
            self.drawing.add(path)

    def dots(self, points: Sequence[Point], colour: str, diameter: float) -> None:
        segments = [((x, y), (x + 0.01, y)) for x, y in points]
        self.strokes(segments, colour, strokeWidth=diameter, strokeLineCap=1)


def svg(drawing: Drawing) -> bytes:
    """The drawing on white. Browsers and Qt know no font "Helvetica-Bold", so it is renamed."""
    ground = Rect(0, 0, drawing.width, drawing.height, **_paint(WHITE))
    markup = renderSVG.drawToString(
        Drawing(drawing.width, drawing.height, ground, *drawing.contents)
    )
    return markup.replace("family: Helvetica-Bold", "weight: bold; font-family: Helvetica").encode()


def _paint(fill: str | None, edge: str | None = None) -> dict[str, Any]:
    paint: dict[str, Any] = {"strokeColor": edge and HexColor(edge), "strokeWidth": 0.8}
    return paint | {"fillColor": fill and HexColor(fill)}
