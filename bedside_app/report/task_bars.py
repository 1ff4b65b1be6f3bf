"""One task's two results on the first page: a bar from better to worse, with no scale to read."""

from collections.abc import Mapping

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.names import Field
from bedside_app.report.document import BAND, GREY, INK, MUTED, RULE
from bedside_app.report.levels import Level
from bedside_app.report.sketch import FIELD_COLOURS, Axis, Sketch
from models.thresholds.scale import Scale

WIDTH_PT = 180
_START_PT, _END_PT, _HEIGHT_PT = 6, WIDTH_PT - 20, 16
_MARKS_TOUCH_PT = 10


def bar(
    scale: Scale, levels: Mapping[Field, Level], healthy: tuple[float, float] | None
) -> Drawing:
    """`healthy` is the range of a clinic's own controls. An assumed level is never drawn."""
    sketch, x = Sketch(WIDTH_PT, _HEIGHT_PT), Axis(scale.bottom, scale.top, _START_PT, _END_PT)
    middle = _HEIGHT_PT / 2
    if healthy:
        start, end = x(healthy[0]), x(healthy[1])
        sketch.box(start, 0, end - start, _HEIGHT_PT, BAND)
        edges = [((edge, 0), (edge, _HEIGHT_PT)) for edge in (start, end)]
        sketch.strokes(edges, MUTED, strokeWidth=0.4)
    sketch.line((_START_PT, middle), (_END_PT, middle), colour=RULE, width=0.4)
    places = [x(level.log) for level in levels.values()]
    crowded = len(places) > 1 and max(places) - min(places) < _MARKS_TOUCH_PT
    short = any(level.best != level.worst for level in levels.values())
    # The left mark rises and the right one sinks, so that neither hides the other or its line.
    lift = 3.2 if crowded or short else 0
    heights: dict[Field, float] = {"left": middle + lift, "right": middle - lift}
    for field, level in levels.items():
        y = heights[field]
        sketch.line((x(level.worst), y), (x(level.best), y), colour=GREY, width=1.2)
    for field, level in reversed(list(levels.items())):
        sketch.lettered_mark(x(level.log), heights[field], field)
        if level.failed_easiest:
            sketch.arrowhead(_END_PT + 9, heights[field], 1, 0, FIELD_COLOURS[field])
    return sketch.drawing


def ends() -> Drawing:
    sketch = Sketch(WIDTH_PT, 10)
    sketch.label(_START_PT, 2, "Better", "start", size=7.5, colour=INK)
    sketch.label(_END_PT, 2, "Worse", "end", size=7.5, colour=INK)
    sketch.line((_START_PT + 25, 4.5), (_END_PT - 25, 4.5), colour=MUTED)
    sketch.arrowhead(_END_PT - 25, 4.5, 1, 0, MUTED)
    return sketch.drawing
