"""The two fields as two small circles, for lists. The fills are those of the report's picture."""

from functools import cache

from PyQt6.QtCore import QLineF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from bedside_app.desk.style import ACCENT, FAINT, INK, TINT, WARNING, em
from bedside_app.domain.names import FIELDS
from bedside_app.records.glances import Glance

_WIDTH, _HEIGHT, _DIAMETER = 200, 88, 76
_LOOKS = {  # fill and outline
    "unseen": (INK, INK),
    "severe": ("#fbe3c2", WARNING),
    "impaired": ("#fbe3c2", WARNING),
    "better": (TINT, ACCENT),
    "alike": (TINT, ACCENT),
}


def icon_size() -> QSize:
    return QSize(em(3.1), em(3.1 * _HEIGHT / _WIDTH))


def field_icon(glance: Glance | None) -> QIcon:
    return _drawn(*(glance.states[field] if glance else "unknown" for field in FIELDS))


@cache
def _drawn(*states: str) -> QIcon:
    picture = QPixmap(_WIDTH, _HEIGHT)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for left, state in zip((6, 96), states, strict=True):
            circle = QPainterPath()
            circle.addEllipse(QRectF(left, 6, _DIAMETER, _DIAMETER))
            fill, outline = _LOOKS.get(state, ("white", FAINT))
            pen = QPen(QColor(outline), 5)
            pen.setStyle(Qt.PenStyle.SolidLine if state in _LOOKS else Qt.PenStyle.DotLine)
            painter.setPen(pen)
            painter.setBrush(QColor(fill))
            painter.drawPath(circle)
            if state in ("impaired", "severe"):
                painter.setClipPath(circle)
                for x in range(left - _HEIGHT, left + _DIAMETER, 24):
                    painter.drawLine(QLineF(x, _HEIGHT, x + _HEIGHT, 0))
                    if state == "severe":
                        painter.drawLine(QLineF(x, 0, x + _HEIGHT, _HEIGHT))
                painter.setClipping(False)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
    return icon
