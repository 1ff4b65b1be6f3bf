"""One patient: their visits, the chosen visit's result, and all that can be done with it."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from bedside_app.desk import record_actions as actions
from bedside_app.desk import words
from bedside_app.desk.context import Context
from bedside_app.desk.exporting import export_visit
from bedside_app.desk.field_icon import field_icon, icon_size
from bedside_app.desk.questions import question_of, resume_button
from bedside_app.desk.style import em
from bedside_app.desk.visit_card import VisitCard
from bedside_app.desk.widgets import OneLine, button, card, column, label, panel, row, scrolling
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import Listing, get_session, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.glances import Glance, read_glances
from bedside_app.workflows import at_a_glance

if TYPE_CHECKING:
    from bedside_app.desk.visit_reading import VisitReading

_VISITS_WIDTH_EM = 19
_WHY_A_BASELINE = (
    "To show recovery later, give a follow-up now if the patient is able. It measures the "
    "impaired tasks more exactly than this session did."
)


class PatientPage(QWidget):
    closed = pyqtSignal()
    new_visit = pyqtSignal(str)  # the patient's ID
    resumed = pyqtSignal(str, str)  # the session's ID, and the way of answering

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._visits: list[Listing] = []
        self._glances: dict[str, Glance] = {}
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
        def reading_button(text: str, action: actions.Action) -> QPushButton:
            return button(text, lambda: action(self._context, self.chosen))

        def editing_button(text: str, action: actions.Action) -> QPushButton:
            return button(text, lambda: self._change(action))

        self._new_visit = button("New &visit", self._ask_for_new_visit, "main")
        self.resume = button("&Resume…", self._resume)
        self._group = editing_button("Confirmed &group…", actions.enter_group)
        top = row(
            button("← A&ll patients", self.closed.emit),
            label(" ", wrap=False),
            self.title,
            self._group,
            reading_button("E&xport…", export_visit),
            button("Erase pat&ient…", self._erase),
            self._new_visit,
            shares=(0, 0, 1),
        )
        visit_buttons = row(
            reading_button("&Open report", actions.open_report),
            reading_button("Open P&DF", actions.open_pdf),
            reading_button("&Family page", actions.open_family_page),
            reading_button("&Copy note", actions.copy_note),
            editing_button("Correc&t…", actions.correct),
            None,
            self.resume,
        )
        observed = card(
            "Observations on this visit",
            scrolling(column(self.observations, None)),
            editing_button("&Add an observation…", actions.add_observation),
        )
        left = panel(column(self.visits, observed, shares=(3, 2)))
        left.setFixedWidth(em(_VISITS_WIDTH_EM))
        baseline = button("Mea&sure a baseline…", self._ask_for_new_visit, "main")
        self._baseline_offer = panel(
            row(label(_WHY_A_BASELINE), baseline, shares=(1,)), "calm", 0.5
        )
        right = column(self.card, self._baseline_offer, visit_buttons, shares=(1,))
        self.setLayout(column(top, self.facts, row(left, right)))

    @property
    def chosen(self) -> Listing:
        return self._visits[self.visits.currentRow()]

    def load(self, session_id: str) -> None:
        """Shows this visit, among the others of the person to whom it now belongs."""

        def read(database: Database) -> tuple[list[Listing], dict[str, Glance]]:
            visits = list_sessions(database, person=get_session(database, session_id).person)
            return visits, read_glances(database, (visit.id for visit in visits))

        visits, glances = self._context.run_on_records("Opening…", read)
        self.visits.clear()
        self._visits, self._glances = visits, glances
        for visit in visits:
            glance = glances.get(visit.id)
            self.visits.addItem(QListWidgetItem(field_icon(glance), _list_entry(visit, glance)))
        real = any(not visit.simulated for visit in visits)
        self._new_visit.setEnabled(real)
        self._group.setEnabled(real)
        who = "Volunteer" if words.is_volunteer(visits[0]) else "Patient"
        self.title.setText(f"{who} {visits[0].patient}")
        ids = [visit.id for visit in visits]
        self.visits.setCurrentRow(ids.index(session_id))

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
        self.resume.setText(resume_button(visit))
        self._baseline_offer.setVisible(index == 0 and _wants_baseline(visit, self._glances))

        def read() -> VisitReading:
            from bedside_app.desk.visit_reading import read_visit

            with self._context.open_records() as database:
                return read_visit(database, visit)

        self._context.run_in_background(read, self._show_reading)

    def _show_reading(self, reading: VisitReading | BedsideError) -> None:
        if isinstance(reading, BedsideError):
            self.card.show_listing(self.chosen, str(reading))
        else:
            self.card.show_reading(self.chosen, reading)
            self.observations.setText(reading.observations or "None yet.")
            labels = {
                "Confirmed group": self.chosen.group,
                "Affected field": self.chosen.affected_field,
            }
            known = [f"{name}: {value}" for name, value in labels.items() if value]
            self.facts.setText(" · ".join([reading.patient, *known]))

    def _change(self, action: actions.Action) -> None:
        if action(self._context, self.chosen):
            self.load(self.chosen.id)

    def _ask_for_new_visit(self) -> None:
        self.new_visit.emit(self.chosen.patient)

    def _erase(self) -> None:
        if actions.erase(self._context, self.chosen):
            self.closed.emit()

    def _resume(self) -> None:
        if mode := actions.ask_how_to_resume(self._context, self.chosen):
            self.resumed.emit(self.chosen.id, mode)


def _list_entry(visit: Listing, glance: Glance | None) -> str:
    lines = [
        f"{words.when(visit.started)} · {question_of(visit.protocol).title}",
        at_a_glance.conclusion(visit, glance),
        at_a_glance.extent(visit, glance),
    ]
    if glance:
        lines += map(at_a_glance.many_misses, glance.unnoticed)
    if glance and glance.change not in (None, "cannot_say"):
        lines.append(at_a_glance.change(glance))
    return "\n".join(filter(None, lines))


def _wants_baseline(visit: Listing, glances: dict[str, Glance]) -> bool:
    """Only on the day of a positive screen. After that, New visit offers the follow-up first."""
    return (
        question_of(visit.protocol).stops_at_a_deficit
        and at_a_glance.has_deficit([visit], glances)
        and words.is_today(visit.started)
        and not visit.simulated
    )
