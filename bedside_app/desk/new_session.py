"""The form that starts a session."""

from collections.abc import Callable

from PyQt6.QtCore import QRegularExpression
from PyQt6.QtGui import QRegularExpressionValidator
from PyQt6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from bedside_app.desk.side_picture import SidePicture
from bedside_app.desk.widgets import button, card, column, confirm, form, label, menu, row
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import describe_side
from bedside_app.records.catalogue import Listing, list_sessions

SIDES = {
    "Right hemisphere": "right",
    "Left hemisphere": "left",
    "Both hemispheres": "bilateral",
    "Unknown": "unknown",
    "None (a healthy control)": "none",
}
MODES = {
    "Presses keys, or a button box": "keys",
    "Touches or clicks a picture": "touch",
    "Points at a card; I press the key": "card",
}
_PROTOCOLS = {
    "standard": "Standard: all tests in full, about 40 minutes",
    "rapid": "Rapid: stops once settled, 7 to 10 minutes",
}
_LOSS = {"Not recorded": None, "None": "none", "Left": "left", "Right": "right", "Both": "both"}
_YES_NO = {"Not recorded": None, "No": False, "Yes": True}


class NewSession(QWidget):
    def __init__(self, place: Workplace, sit: Callable[[str], None]) -> None:
        super().__init__()
        self._place, self._sit = place, sit
        self.patient = QLineEdit()
        self.patient.setPlaceholderText("A pseudonym, never a name")
        # No side is chosen in advance: a wrong default would swap the two fields.
        self.side = menu({"Choose…": None} | SIDES)
        self.numbers = {"age": _number("years"), "days_since_stroke": _number("days")}
        self.menus = {
            "field_loss": menu(_LOSS),
            "neglect": menu(_LOSS),
            "glasses": menu(_YES_NO),
            "seizure_history": menu(_YES_NO),
            "response_mode": menu(MODES),
        }
        self.protocol = menu(
            {_PROTOCOLS.get(name, name): name for name in place.settings().protocols}
        )
        self.minutes = _number("minutes; empty for no limit")
        self.notes = QPlainTextEdit()
        self.notes.setTabChangesFocus(True)
        self.known, self.echo = label(role="warning"), label(role="heading")
        self._picture = SidePicture()
        self._lay_out()
        self.patient.textChanged.connect(self.refresh)
        self.side.currentIndexChanged.connect(self.refresh)
        self.setFocusProxy(self.patient)

    def _lay_out(self) -> None:
        patient = form(
            ("Patient &ID", self.patient),
            ("&Lesion side", self.side),
            ("&Age", self.numbers["age"]),
            ("&Days since stroke", self.numbers["days_since_stroke"]),
            ("Known &field loss", self.menus["field_loss"]),
            ("Known ne&glect", self.menus["neglect"]),
            ("&Wears glasses today", self.menus["glasses"]),
            ("Sei&zure history", self.menus["seizure_history"]),
            ("N&otes", self.notes),
        )
        session = form(
            ("How the patient answe&rs", self.menus["response_mode"]),
            ("Proto&col", self.protocol),
            ("&Time limit", self.minutes),
            ("Patient’s screen", self._place.screen_menu()),
        )
        start = button("&Start the session", self.start, "main")
        right = column(
            card("Check the side", column(self.echo, self._picture, self.known)),
            card("Session", session),
            row(None, start),
        )
        halves = row(card("Patient", patient), right)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        self.setLayout(halves)

    def refresh(self) -> None:
        side = self.side.currentData()
        self._picture.show_side(side)
        self.echo.setText(
            f"{describe_side(side).capitalize()}." if side else "Choose the lesion side."
        )
        self.known.setText(self._what_is_known())

    def start(self) -> None:
        from bedside_app.workflows.sitting import SEIZURE_QUESTION, start_session

        side, place = self.side.currentData(), self._place
        if side is None:
            raise BedsideError("Choose the lesion side. It decides which field is tested first.")
        details = {name: _value(field) for name, field in (self.numbers | self.menus).items()}
        if details["seizure_history"] and not confirm(
            self, "Seizure history", SEIZURE_QUESTION, "&Yes, go on"
        ):
            return
        with start_session(
            place.folder,
            self.patient.text(),
            side,
            protocol=self.protocol.currentData(),
            budget_min=int(self.minutes.text()) if self.minutes.text() else None,
            config=place.config,
            details=details,
            notes=self.notes.toPlainText().strip(),
        ) as session:
            self._clear()
        self._sit(session.id)

    def _clear(self) -> None:
        """Nothing about one patient may be carried over to the next."""
        self.notes.clear()
        for text in (self.patient, self.minutes, *self.numbers.values()):
            text.clear()
        for choices in (self.side, *self.menus.values()):
            choices.setCurrentIndex(0)

    def _what_is_known(self) -> str:
        typed = self.patient.text().strip()
        if not typed:
            return ""
        with self._place.records() as database:
            similar = list_sessions(database, search=typed)
        same = [found for found in similar if found.patient.casefold() == typed.casefold()]
        return _known_words(same, typed, self.side.currentData()) if same else ""


def _known_words(sessions: list[Listing], typed: str, side: str | None) -> str:
    last = next((found for found in sessions if found.patient == typed), None)
    if last is None:
        return f"{sessions[0].patient} is known already. In other capitals it is another patient."
    words = f"{typed} is known: last tested on {last.started[:10]}, lesion side {last.lesion_side}."
    if side not in (None, last.lesion_side):
        words += " That is not the side chosen now."
    return words + " That session can be resumed under Patients." * last.resumable


def _number(unit: str) -> QLineEdit:
    field = QLineEdit()
    field.setPlaceholderText(unit)
    field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}")))
    return field


def _value(field: QLineEdit | QComboBox) -> object:
    return field.currentData() if isinstance(field, QComboBox) else field.text() or None
