"""One patient: their visits, the chosen visit's result, and all that can be done with it."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from bedside_app.desk import record_actions as actions
from bedside_app.desk import words
from bedside_app.desk.exporting import export_visit
from bedside_app.desk.field_icon import field_icon, icon_size
from bedside_app.desk.style import em
from bedside_app.desk.visit_card import VisitCard, VisitReading, read_visit
from bedside_app.desk.widgets import OneLine, button, card, column, label, panel, row, scrolling
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import Listing, find_session, get_session, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.glances import Glance, read_glances

_VISITS_WIDTH_EM = 20.5


class PatientPage(QWidget):
    closed = pyqtSignal()
    new_visit = pyqtSignal(str)  # the patient's ID
    resumed = pyqtSignal(str, str)  # the session's ID, and the way of answering

    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place = place
        self._visits: list[Listing] = []
        self.title, self.facts = OneLine("title"), label(role="hint")
        self.visits, self.card = QListWidget(), VisitCard()
        self.visits.setObjectName("card")
        self.visits.setAccessibleName("Visits")
        self.visits.setIconSize(icon_size())
        self.observations = label()
        self.visits.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.visits.currentRowChanged.connect(self._show_visit)
        self._lay_out()
        self.setFocusProxy(self.visits)

    def _lay_out(self) -> None:
        def reads(text: str, action: actions.Action) -> QPushButton:
            return button(text, lambda: action(self, self._place, self.chosen))

        def changes(text: str, action: actions.Action) -> QPushButton:
            return button(text, lambda: self._change(action))

        self._new_visit = button(
            "New &visit", lambda: self.new_visit.emit(self.chosen.patient), "main"
        )
        self.resume = button("&Resume…", self._resume)
        self._group = changes("Confirmed &group…", actions.enter_group)
        top = row(
            button("← A&ll patients", self.closed.emit),
            label(" ", wrap=False),
            self.title,
            self._group,
            reads("E&xport…", export_visit),
            button("Erase pat&ient…", self._erase),
            self._new_visit,
            shares=(0, 0, 1),
        )
        of_the_visit = row(
            reads("&Open report", actions.open_report),
            reads("Open P&DF", actions.open_pdf),
            reads("&Family page", actions.open_family_page),
            reads("&Copy note", actions.copy_note),
            changes("Correc&t…", actions.correct),
            None,
            self.resume,
        )
        observed = card(
            "Observations on this visit",
            scrolling(column(self.observations, None)),
            changes("&Add an observation…", actions.add_observation),
        )
        left = panel(column(self.visits, observed, shares=(1, 1)))
        left.setFixedWidth(em(_VISITS_WIDTH_EM))
        self.setLayout(column(top, self.facts, row(left, column(self.card, of_the_visit))))

    @property
    def chosen(self) -> Listing:
        return self._visits[self.visits.currentRow()]

    def load(self, *, patient: str | None = None, session_id: str | None = None) -> None:
        """Shows a patient's latest visit, or one visit under whichever ID it now has."""

        def read(database: Database) -> tuple[list[Listing], dict[str, Glance]]:
            visit = (
                get_session(database, session_id) if session_id else find_session(database, patient)
            )
            visits = list_sessions(database, person=visit.person)
            return visits, read_glances(database, (visit.id for visit in visits))

        visits, glances = self._place.in_records("Opening…", read)
        self.visits.clear()
        self._visits = visits
        for visit in visits:
            glance = glances.get(visit.id)
            said = f"{words.when(visit.started)}\n{words.conclusion(visit, glance)}"
            self.visits.addItem(QListWidgetItem(field_icon(glance), said))
        real = any(not visit.simulated for visit in visits)
        self._new_visit.setEnabled(real)
        self._group.setEnabled(real)
        who = "Volunteer" if words.is_volunteer(visits[0]) else "Patient"
        self.title.setText(f"{who} {visits[0].patient}")
        ids = [visit.id for visit in visits]
        self.visits.setCurrentRow(ids.index(session_id) if session_id else 0)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _show_visit(self, index: int) -> None:
        if index < 0:
            return
        visit = self._visits[index]
        self.facts.setText(words.lesion(visit))
        self.card.show_listing(visit)
        self.observations.clear()
        self.resume.setEnabled(visit.resumable)
        self.resume.setText("Go on to the full p&rofile…" if actions.extends(visit) else "&Resume…")

        def read() -> VisitReading:
            with self._place.records() as database:
                return read_visit(database, visit)

        self._place.meanwhile(read, self._show_reading)

    def _show_reading(self, reading: VisitReading | BedsideError) -> None:
        self.card.show_reading(reading)
        if isinstance(reading, VisitReading):
            self.observations.setText(reading.observations or "None yet.")
            labels = {
                "Confirmed group": self.chosen.group,
                "Affected field": self.chosen.affected_field,
            }
            known = [f"{name}: {value}" for name, value in labels.items() if value]
            self.facts.setText(" · ".join([reading.patient, *known]))

    def _change(self, action: actions.Action) -> None:
        if action(self, self._place, self.chosen):
            self.load(session_id=self.chosen.id)

    def _erase(self) -> None:
        if actions.erase(self, self._place, self.chosen):
            self.closed.emit()

    def _resume(self) -> None:
        if mode := actions.ask_how_to_resume(self, self._place, self.chosen):
            self.resumed.emit(self.chosen.id, mode)
