"""The desk's window and its four pages."""

import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QApplication, QTabWidget, QWidget

from bedside_app.desk.equipment import Equipment
from bedside_app.desk.model import ModelPage
from bedside_app.desk.new_session import NewSession
from bedside_app.desk.patients import Patients
from bedside_app.desk.style import apply_style
from bedside_app.desk.widgets import column, tell
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder

_WIDTH_EM, _HEIGHT_EM = 86, 47


class Desk(QWidget):
    def __init__(self, folder: DataFolder, config: Path | None) -> None:
        super().__init__()
        self.setWindowTitle("Bedside")
        self.place = Workplace(self, folder, config)
        self.new_session = NewSession(self.place, self.sit)
        self.patients = Patients(self.place, self.sit)
        self.equipment = Equipment(self.place)
        self.model = ModelPage(self.place)
        self._pages = self.new_session, self.patients, self.equipment, self.model
        self.tabs = QTabWidget()
        titles = "&New session", "&Patients", "&Equipment", "&Model"
        for page, title in zip(self._pages, titles, strict=True):
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self._turn_to)
        self.setLayout(column(self.tabs, self.place.status))
        self._turn_to(0)

    def sit(self, session_id: str) -> None:
        """Runs the patient's window, then shows that session however it ended."""
        # The patient still faces the screen when their window closes: show them no records.
        self.tabs.setCurrentWidget(self.equipment)
        ending = "The session is over."
        try:
            self.place.launch("A session is running…", "resume", session_id)
        except BedsideError as error:
            ending = str(error)
        tell(
            self, "Session over", f"{ending}\n\nTurn the screen away, then press OK for the result."
        )
        self.patients.search.clear()
        self.tabs.setCurrentWidget(self.patients)
        self.patients.refresh(session_id)
        self.patients.table.setFocus()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        # Closing now would kill a running session or cut an export short.
        if event and self.place.busy:
            event.ignore()

    def _turn_to(self, index: int) -> None:
        self.place.status.clear()
        self._pages[index].setFocus()
        self._pages[index].refresh()


def open_desk(folder: DataFolder, config: Path | None) -> None:
    if sys.platform == "linux":
        # The patient's window is on X11, and Wayland may call another screen the main one.
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb")
    application = QApplication(["bedside"])
    screen = application.primaryScreen()
    assert screen
    room = screen.availableSize()
    apply_style(application, room.height())
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never see Ctrl-C
    sys.excepthook = _show_problem
    try:
        desk = Desk(folder, config)
    except BedsideError as error:
        tell(None, "Bedside cannot open", str(error))
        raise
    application.screenAdded.connect(desk.place.list_screens)
    application.screenRemoved.connect(desk.place.list_screens)
    em = application.font().pixelSize()
    desk.resize(min(_WIDTH_EM * em, room.width()), min(_HEIGHT_EM * em, room.height() - 3 * em))
    desk.show()
    application.exec()


def _show_problem(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Any action may fail. Qt would abort; the examiner gets the reason, and the desk stays."""
    words = str(error)
    if not isinstance(error, BedsideError):
        traceback.print_exception(kind, error, trace)
        words = (
            f"Something went wrong in Bedside. The records are safe.\n\n{kind.__name__}: {error}"
        )
    tell(QApplication.activeWindow(), "Problem", words)
