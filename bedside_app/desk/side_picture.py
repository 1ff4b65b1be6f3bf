"""The lesion side as a picture: a head seen from above, facing the screen."""

from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QSizePolicy, QWidget

from bedside_app.desk.style import ACCENT, FAINT, INK, TINT, em
from bedside_app.domain.names import FIELDS, LesionSide, contralesional_field

_WIDTH, _HEIGHT = 320, 190
_CENTRED = Qt.AlignmentFlag.AlignCenter


class SidePicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._side: LesionSide | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumHeight(8 * self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return QSize(em(20), em(15))

    def show_side(self, side: LesionSide | None) -> None:
        self._side = side
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scale = min(
            self.width() / _WIDTH, self.height() / _HEIGHT, self.fontMetrics().height() / 13
        )
        painter.translate(self.width() / 2, (self.height() - scale * _HEIGHT) / 2)
        painter.scale(scale, scale)
        font = painter.font()
        font.setPixelSize(12)
        painter.setFont(font)
        contra = contralesional_field(self._side) if self._side else None
        head = QRectF(-42, 92, 84, 92)
        for field, sign in zip(FIELDS, (-1, 1), strict=True):
            half = QRectF(min(0, 150 * sign), 4, 150, 52)
            painter.setPen(QPen(QColor(FAINT)))
            painter.setBrush(QColor(TINT if field == contra else "white"))
            painter.drawRect(half)
            role = "\nat risk" if field == contra else ""
            painter.setPen(QColor(INK))
            painter.drawText(half, _CENTRED, f"{field} field{role}")
            lesioned = self._side in (field, "bilateral")
            painter.setBrush(QColor(ACCENT if lesioned else "white"))
            painter.drawPie(head, 16 * 90, 16 * -180 * sign)
            side = QRectF(min(50 * sign, 150 * sign), 118, 100, 40)
            name = f"patient’s {field}"
            painter.drawText(side, _CENTRED, f"lesion on the\n{name}" if lesioned else name)
            if field == contra:
                painter.setPen(QPen(QColor(ACCENT), 1.5, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(-20 * sign, 98), QPointF(75 * sign, 58))
        painter.setPen(QColor(INK))
        painter.drawPolyline(QPointF(-7, 92), QPointF(0, 81), QPointF(7, 92))  # the nose
        painter.drawLines(QPointF(-5, 30), QPointF(5, 30), QPointF(0, 25), QPointF(0, 35))
