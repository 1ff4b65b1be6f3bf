"""The two visual fields as the patient faces them: the left one is always on the left.

Each circle is where the dots were shown. Hatching is impaired motion vision. Solid dark is
where the dots were not seen, as on a perimetry chart, and is never mixed with hatching. Grey
with few dots is a field in which many trials went unnoticed.
"""

import math
from typing import Literal

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.names import FIELDS, PARTS, Field, Part
from bedside_app.domain.result import FieldState
from bedside_app.domain.wording import count
from bedside_app.report.document import ACCENT, GREY, INK, MUTED, RULE, WHITE
from bedside_app.report.sketch import Point, Sketch
from bedside_app.report.visits import Visit

_Appearance = FieldState | Literal["unnoticed"]

WIDTH_PT = 270
_RADIUS_PT = 52
_UNSEEN, _UNSURE = "#24282d", "#6b727b"
_IMPAIRED, _HATCH, _CLEAR = "#fbe3c2", "#a8500f", "#eaf2fa"
# Each part's direction from the centre of the right field, in degrees. Each spans a third.
_HEADINGS_DEG: dict[Part, int] = {"outer": 0, "upper": 120, "lower": 240}
# The label under a circle, and the remark under that.
_LABELS: dict[FieldState, tuple[str, str]] = {
    "unseen": ("Dots not seen", "motion vision is unknown here"),
    "severe": ("Severely impaired", "failed even the easiest level"),
    "impaired": ("Impaired", ""),
    "better": ("The better field", "which need not mean normal"),
    "alike": ("Like the other field", ""),
    "unknown": ("No conclusion", ""),
}


def describe_fields(visit: Visit) -> str:
    """The picture in words."""
    sentences = []
    for field in FIELDS:
        missed = visit.missed_parts(field)
        where = f" (still figures missed: {', '.join(missed)})" if missed else ""
        sentences.append(f"{field.capitalize()} field: {_labels(visit, field)[0].lower()}{where}.")
    return " ".join(sentences)


def labelled_fields(visit: Visit) -> Drawing:
    """The clinician's picture, with each field's state and the still figures of each part."""
    sketch, y = Sketch(WIDTH_PT, 160), 94
    for field, (x, _) in _draw_fields(sketch, visit, y, _RADIUS_PT, by_part=True).items():
        state, remark = _labels(visit, field)
        sketch.label(x, 151, f"Patient’s {field}", size=9, colour=INK, bold=True)
        sketch.label(x, 28, state, size=11, colour=INK, bold=True)
        sketch.label(x, 18.5, remark, size=7.5)
        for part in PARTS:
            place = _on_circle((x, y), 0.58 * _RADIUS_PT, _HEADINGS_DEG[part], field)
            _mark_part(sketch, place, visit, field, part)
    legend = "The circles are where the dots were shown."
    if any(_has_tick(visit, field, part) for field in FIELDS for part in PARTS):
        sketch.label(2, 3.5, legend, "start", size=7)
        _tick(sketch, 153, 6)
        sketch.label(161, 3.5, "Every still figure was seen here.", "start", size=7)
    else:
        sketch.label(WIDTH_PT / 2, 3.5, legend, size=7)
    return sketch.drawing


def plain_fields(visit: Visit, width_pt: float, radius_pt: float) -> Drawing:
    """The family's picture. It has no words, so that it serves in every language."""
    sketch = Sketch(width_pt, 2 * radius_pt + 4)
    _draw_fields(sketch, visit, radius_pt + 2, radius_pt, by_part=False)
    return sketch.drawing


def _labels(visit: Visit, field: Field) -> tuple[str, str]:
    own, parts = visit.result.fields[field], set(visit.parts(field).values())
    label, remark = _LABELS[own.state]
    if own.state == "unseen" and "seen" in parts:
        label = "Dots not seen in part" if visit.is_partly_seen(field) else "Dots not always seen"
    elif field in visit.unnoticed and field in visit.impaired:
        remark = "and many trials went unnoticed"
    elif field in visit.unnoticed:
        label, remark = "Often unnoticed", "though the dots can be seen here"
    elif own.cleared_tasks:
        tasks = count(len(own.cleared_tasks), "task")
        label, remark = "The seeing field", f"no large loss on {tasks}"
    elif visit.is_the_seeing_field(field):
        label, remark = "The seeing field" if visit.unseen else "Better noticed", ""
    elif own.state == "impaired" and visit.result.conclusion.code == f"{field}_worse":
        remark = "worse than the other field"
    elif visit.result.conclusion.code == "alike_so_far":
        label, remark = "Alike so far", "on the tasks that are cleared"
    elif own.state == "unknown" and parts == {"seen"}:
        remark = "but the dots are seen here"
    return label, remark


def _has_tick(visit: Visit, field: Field, part: Part) -> bool:
    return visit.parts(field)[part] == "seen" and not visit.figures_missed(field, part)[0]


def _mark_part(sketch: Sketch, place: Point, visit: Visit, field: Field, part: Part) -> None:
    (x, y), (missed, shown) = place, visit.figures_missed(field, part)
    if _has_tick(visit, field, part):
        _tick(sketch, x, y)
    elif missed:
        sketch.box(x - 14, y - 8.5, 28, 17, WHITE)
        sketch.label(x, y + 1, f"{missed} of {shown}", size=7, colour=INK, bold=True)
        sketch.label(x, y - 6.5, "missed", size=7, colour=INK)
    elif field in visit.unseen and visit.missed_parts(field):
        sketch.label(x, y - 2.5, "not sure", size=7.5, colour=WHITE)


def _draw_fields(
    sketch: Sketch, visit: Visit, y: float, radius: float, *, by_part: bool
) -> dict[Field, Point]:
    """Draws both circles and the fixation cross, and gives each circle's centre."""
    middle, arm = sketch.drawing.width / 2, radius / 9
    cross = [((middle - arm, y), (middle + arm, y)), ((middle, y - arm), (middle, y + arm))]
    sketch.strokes(cross, INK, strokeWidth=arm / 3.5)
    centres: dict[Field, Point] = {"left": (middle / 2, y), "right": (middle * 1.5, y)}
    for field, centre in centres.items():
        appearance, parts = _appearance(visit, field), visit.parts(field)
        _fill(sketch, appearance, centre, radius)
        # Even a picture without words must not black out a part that was seen.
        divided = (by_part and visit.missed_parts(field)) or visit.is_partly_seen(field)
        for part in PARTS if divided else ():
            if parts[part] == "missed" or appearance == "unseen":
                colour = {"missed": _UNSEEN, "seen": WHITE, "unchecked": _UNSURE}[parts[part]]
                headings = range(_HEADINGS_DEG[part] - 60, _HEADINGS_DEG[part] + 61, 4)
                arc = [_on_circle(centre, radius, heading, field) for heading in headings]
                sketch.polygon([centre, *arc], colour, GREY)
        dashes = [4, 3] if appearance == "unknown" else None
        sketch.disc(*centre, radius, None, INK, strokeWidth=1.2, strokeDashArray=dashes)
    return centres


def _appearance(visit: Visit, field: Field) -> _Appearance:
    if field in visit.unnoticed and field not in visit.impaired:
        return "unnoticed"
    return "better" if visit.is_the_seeing_field(field) else visit.result.fields[field].state


def _fill(sketch: Sketch, state: _Appearance, centre: Point, radius: float) -> None:
    x, y = centre
    if state == "unseen":
        sketch.disc(x, y, radius, _UNSEEN)
    elif state == "unknown":
        sketch.label(x, y - radius / 6, "?", size=round(radius / 2), colour=MUTED, bold=True)
    elif state in ("impaired", "severe"):
        sketch.disc(x, y, radius, _IMPAIRED)
        # Hatching is evenly spaced chords. A severe field has a second set across the first.
        chords = [
            (
                _on_circle(centre, radius, slant + half_deg),
                _on_circle(centre, radius, slant - half_deg),
            )
            for slant in ((135, 45) if state == "severe" else (135,))
            for half_deg in (math.degrees(math.acos(step / 7.5)) for step in range(-7, 8))
        ]
        sketch.strokes(chords, _HATCH, strokeWidth=radius / 45)
    else:
        sketch.disc(x, y, radius, RULE if state == "unnoticed" else _CLEAR)
        # The golden angle spreads dots evenly, as in a sunflower.
        dots = 10 if state == "unnoticed" else 45
        spread = [
            _on_circle(centre, 0.93 * radius * math.sqrt(n / dots), n * 137.5)
            for n in range(1, dots + 1)
        ]
        sketch.dots(spread, ACCENT, radius / 26)


def _on_circle(centre: Point, radius: float, heading_deg: float, field: Field = "right") -> Point:
    """In the left field, headings are mirrored so that 0° still points away from the cross."""
    heading, outward = math.radians(heading_deg), 1 if field == "right" else -1
    x, y = centre[0] + outward * radius * math.cos(heading), centre[1] + radius * math.sin(heading)
    return round(x, 2), round(y, 2)


def _tick(sketch: Sketch, x: float, y: float) -> None:
    sketch.disc(x, y, 5.2, WHITE, MUTED, strokeWidth=0.5)
    sketch.line((x - 2.7, y), (x - 0.8, y - 2.1), (x + 2.7, y + 2.2), colour=INK, width=1.1)
