"""The two fields as two small circles, for lists. They are filled as in the report's picture."""

from functools import cache

from PyQt6.QtCore import QLineF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from bedside_app.desk.style import ACCENT, FAINT, INK, TINT, WARNING, em
from bedside_app.domain.names import FIELDS, Field, Part
from bedside_app.records.glances import Glance

_WIDTH, _HEIGHT, _DIAMETER = 200, 88, 76
_COLOURS = {  # fill and outline
    "unseen": (INK, INK),
    "unnoticed": ("#b9c0c9", INK),
    "severe": ("#fbe3c2", WARNING),
    "impaired": ("#fbe3c2", WARNING),
    "better": (TINT, ACCENT),
    "alike": (TINT, ACCENT),
}
# Where each third of the right field's circle begins, in degrees. The left field mirrors it.
_PART_STARTS_DEG: dict[Part, int] = {"outer": -60, "upper": 60, "lower": 180}

# A field's state, and the parts that were seen if the field as a whole was not.
_Look = tuple[str, tuple[Part, ...]]


def icon_size() -> QSize:
    return QSize(em(3.1), em(3.1 * _HEIGHT / _WIDTH))


def field_icon(glance: Glance | None) -> QIcon:
    return _drawn(*(_look(glance, field) if glance else ("unknown", ()) for field in FIELDS))


def _look(glance: Glance, field: Field) -> _Look:
    state = glance.states[field]
    if state == "unseen":
        return state, tuple(part for part, sight in glance.parts[field].items() if sight == "seen")
    unnoticed = field in glance.unnoticed and state not in ("impaired", "severe")
    return "unnoticed" if unnoticed else state, ()


@cache
def _drawn(*looks: _Look) -> QIcon:
    picture = QPixmap(_WIDTH, _HEIGHT)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for field, look in zip(FIELDS, looks, strict=True):
            _draw_field(painter, field, *look)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
    return icon


def _draw_field(painter: QPainter, field: Field, state: str, seen: tuple[Part, ...]) -> None:
    left = 6 if field == "left" else 96
    box, circle = QRectF(left, 6, _DIAMETER, _DIAMETER), QPainterPath()
    circle.addEllipse(box)
    fill, outline = _COLOURS.get(state, ("white", FAINT))
    pen = QPen(QColor(outline), 5)
    pen.setStyle(Qt.PenStyle.SolidLine if state in _COLOURS else Qt.PenStyle.DotLine)
    painter.setPen(pen)
    painter.setBrush(QColor(fill))
    painter.drawPath(circle)
    painter.setBrush(QColor("white"))
    for part in seen:
        start_deg = _PART_STARTS_DEG[part] if field == "right" else 60 - _PART_STARTS_DEG[part]
        painter.drawPie(box, 16 * start_deg, 16 * 120)  # Qt counts sixteenths of a degree
    if state in ("impaired", "severe"):
        painter.setClipPath(circle)
        for x in range(left - _HEIGHT, left + _DIAMETER, 24):
            painter.drawLine(QLineF(x, _HEIGHT, x + _HEIGHT, 0))
            if state == "severe":
                painter.drawLine(QLineF(x, 0, x + _HEIGHT, _HEIGHT))
        painter.setClipping(False)
