"""The desk's window and its pages."""

import os
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import Any

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QApplication, QStackedWidget, QTabWidget, QWidget

from bedside_app.desk.backups import Backups
from bedside_app.desk.context import Context
from bedside_app.desk.dialogs import inform
from bedside_app.desk.equipment import Equipment
from bedside_app.desk.new_session import NewSession
from bedside_app.desk.norms_and_model import NormsAndModel
from bedside_app.desk.patient_list import PatientList
from bedside_app.desk.patient_page import PatientPage
from bedside_app.desk.study_page import StudyPage
from bedside_app.desk.style import apply_style, em
from bedside_app.desk.widgets import column, label, padded
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import get_session, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder

_WIDTH_EM, _HEIGHT_EM = 94, 48
# What the first click is likely to need. It loads once the list is on screen.
_LOADED_AHEAD = ("bedside_app.desk.forecast", "bedside_app.desk.visit_reading")
_LOAD_AHEAD_AFTER_MS = 300


class Desk(QWidget):
    def __init__(self, folder: DataFolder, config: Path | None) -> None:
        super().__init__()
        self.setWindowTitle("Bedside")
        self.tabs, self._patients, self._front = QTabWidget(), QStackedWidget(), QStackedWidget()
        self.context = context = Context(self.tabs, folder, config)
        self.patient_list, self.patient_page = PatientList(context), PatientPage(context)
        self.new_session, self.norms_and_model = NewSession(context), NormsAndModel(context)
        self.study, self.backups = StudyPage(context), Backups(context)
        self.equipment = Equipment(context)
        self._patients.addWidget(self.patient_list)
        self._patients.addWidget(self.patient_page)
        self.tabs.addTab(self._patients, "&Patients")
        self.tabs.addTab(self.new_session, "&New session")
        self.tabs.addTab(self.norms_and_model, "Norms and &model")
        self.tabs.addTab(self.study, "Study")  # The form has taken all of its letters.
        self.tabs.addTab(self.backups, "&Backups")
        self.tabs.addTab(self.equipment, "&Equipment")
        # The patient may face this display when their window opens or closes: show no records.
        self.curtain = label("Bedside", "title")
        self.curtain.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._front.addWidget(self.tabs)
        self._front.addWidget(self.curtain)
        self.setLayout(padded(column(self._front, context.footer, gap=0), 0.3))
        self._connect()
        self.show_list()

    def _connect(self) -> None:
        self.tabs.currentChanged.connect(self._refresh_page)
        self.tabs.tabBarClicked.connect(self._follow_tab_click)
        self.patient_list.opened.connect(self.show_visit)
        self.patient_list.new_patient.connect(lambda: self._begin(volunteer=False))
        self.patient_list.new_volunteer.connect(lambda: self._begin(volunteer=True))
        self.patient_list.restore_wanted.connect(self._restore)
        self.norms_and_model.new_volunteer.connect(lambda: self._begin(volunteer=True))
        self.patient_page.closed.connect(self.show_list)
        self.patient_page.new_visit.connect(self._begin_visit)
        self.patient_page.resumed.connect(
            lambda session_id, mode: self.run_session(session_id, f"--response-mode={mode}")
        )
        self.new_session.started.connect(self.run_session)

    def load_ahead(self) -> None:
        self.context.run_in_background(lambda: [*map(import_module, _LOADED_AHEAD)], lambda _: None)

    def show_list(self) -> None:
        self.tabs.setCurrentWidget(self._patients)
        self._refresh_page()

    def show_visit(self, session_id: str) -> None:
        self.patient_page.load(session_id)
        self.tabs.setCurrentWidget(self._patients)
        self._patients.setCurrentWidget(self.patient_page)
        self.patient_page.setFocus()

    def run_session(self, session_id: str, *options: str) -> None:
        """Runs the patient's window, then shows that visit however it ended.

        If the examiner began again with brief dots, it shows the session that this made.
        """
        self._front.setCurrentWidget(self.curtain)
        ending = "The session is over."
        try:
            newest_before = self._newest_visit(session_id)
            try:
                self.context.run_command("A session is running…", "resume", session_id, *options)
            except BedsideError as error:
                ending = str(error)
            self.patient_list.search.clear()
            newest = self._newest_visit(session_id)
            self.show_visit(session_id if newest == newest_before else newest)
            turn = "Turn the display away from the patient, then press OK for the result."
            inform(self, "Session over", ending, turn)
        finally:
            self._front.setCurrentWidget(self.tabs)
        self.patient_page.setFocus()

    def _newest_visit(self, session_id: str) -> str:
        """The ID of the newest session of this session's patient."""

        def read(database: Database) -> str:
            return list_sessions(database, patient=get_session(database, session_id).patient)[0].id

        return self.context.run_on_records("Opening…", read)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        # Closing now would kill a running session or cut an export short.
        if event and self.context.busy:
            event.ignore()
        else:
            self.context.close()

    def _follow_tab_click(self, index: int) -> None:
        """A click on Patients goes back to the list, even from a patient's page."""
        if self.tabs.widget(index) is self._patients:
            self.show_list()

    def _restore(self) -> None:
        self.backups.restore()
        self.show_list()

    def _begin(self, *, volunteer: bool) -> None:
        self.new_session.begin_new(volunteer=volunteer)
        self.tabs.setCurrentWidget(self.new_session)

    def _begin_visit(self, patient: str) -> None:
        self.new_session.begin_visit(patient)
        self.tabs.setCurrentWidget(self.new_session)
        self.new_session.question.setFocus()

    def _refresh_page(self) -> None:
        """Leaving a patient's page closes it, since a restore or a merge may change them."""
        self.context.status.clear()
        self.context.footer.show_last_backup(self.context.folder)
        self._patients.setCurrentWidget(self.patient_list)
        page: Any = self.tabs.currentWidget()
        if page is self._patients:
            page = self.patient_list
        page.setFocus()
        page.refresh()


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
        inform(None, "Bedside cannot open", str(error))
        raise
    application.screenAdded.connect(desk.context.list_screens)
    application.screenRemoved.connect(desk.context.list_screens)
    desk.resize(min(em(_WIDTH_EM), room.width()), min(em(_HEIGHT_EM), room.height() - em(3)))
    desk.show()
    QTimer.singleShot(_LOAD_AHEAD_AFTER_MS, desk.load_ahead)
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
    inform(QApplication.activeWindow(), "That could not be done", words)
