"""The choice of an eye tracker. It holds on every page, for as long as the desk is open."""

from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QWidget

from bedside_app.desk.context import Context
from bedside_app.desk.widgets import menu, number_edit, padded, row, select_value
from bedside_app.display.tracking import MAKES


class TrackerMenu(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.make = menu({"None": "", **{make.title: name for name, make in MAKES.items()}})
        self.port = number_edit("usual port")
        self.port.setAccessibleName("The eye tracker’s port")
        self.setLayout(padded(row(self.make, self.port, shares=(3, 2)), 0))
        self.setFocusProxy(self.make)
        self.make.currentIndexChanged.connect(self._keep)
        self.port.textChanged.connect(self._keep)

    def showEvent(self, event: QShowEvent | None) -> None:
        make, _, port = self._context.tracker.partition(":")
        select_value(self.make, make)
        self.port.setText(port)
        self._keep()

    def _keep(self) -> None:
        make, port = self.make.currentData(), self.port.text()
        self.port.setVisible(bool(make))
        self._context.tracker = f"{make}:{port}" if make and port else make
