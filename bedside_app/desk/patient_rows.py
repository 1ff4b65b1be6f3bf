"""The rows of the patient list: one for each patient, the most recently tested first."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtGui import QColor, QFont

from bedside_app.desk import words
from bedside_app.desk.field_icon import field_icon
from bedside_app.desk.style import WARNING
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.glances import Glance, read_glances
from bedside_app.workflows import at_a_glance

HEADER = ("Patient", "Latest conclusion", "Change", "Alerts", "Last visit", "Visits", "Lesion")
_PATIENT, _CONCLUSION, _CHANGE, _ALERTS = range(4)
_ROWS_AT_ONCE = 40
_Role = Qt.ItemDataRole


class PatientRow(NamedTuple):
    visits: list[Listing]  # newest first

    @property
    def patient(self) -> str:
        return self.visits[0].patient

    @property
    def concluded(self) -> Listing:
        """The latest visit with a conclusion, so that an unfinished one hides nothing."""
        concluded = (
            visit
            for visit in self.visits
            if visit.conclusion and (visit.ending, visit.conclusion) != ("stopped", "undecided")
        )
        return next(concluded, self.visits[0])

    def cells(self, glance: Glance | None) -> tuple[str, ...]:
        latest, visit = self.visits[0], self.concluded
        unfinished = [] if latest.ending and latest is visit else ["Last visit not finished"]
        return (
            self.patient,
            f"{at_a_glance.conclusion(visit, glance)}\n{at_a_glance.extent(visit, glance)}".strip(),
            at_a_glance.change(glance),
            " · ".join(at_a_glance.alerts(visit, glance) + unfinished),
            words.when(latest.started),
            str(len(self.visits)),
            words.lesion(latest),
        )


def find_patients(database: Database, search: str) -> list[PatientRow]:
    """The patients with any visit that matches, each with all of their visits."""
    rows: dict[str, PatientRow] = {}
    for visit in list_sessions(database):
        rows.setdefault(visit.person, PatientRow([])).visits.append(visit)
    if not search:
        return list(rows.values())
    matching = {visit.person for visit in list_sessions(database, search=search)}
    found = [row for person, row in rows.items() if person in matching]
    # Enter opens the first row, which must be 14 and not 140 when 14 is typed.
    return sorted(found, key=lambda row: row.patient.casefold() != search.strip().casefold())


class PatientRows(QAbstractTableModel):
    """Results are read only for the rows in view, so thousands of patients list at once."""

    def __init__(self, records: Callable[[], Database]) -> None:
        super().__init__()
        self.rows: list[PatientRow] = []
        self._records = records
        self._glances: dict[str, Glance | None] = {}

    def show(self, rows: list[PatientRow]) -> None:
        self.beginResetModel()
        self.rows, self._glances = rows, {}
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(HEADER)

    def data(self, index: QModelIndex, role: int = _Role.DisplayRole) -> object:
        row, column = index.row(), index.column()
        # The alerts have a tooltip, because they may not all fit in their cell.
        if role == _Role.DisplayRole or (role == _Role.ToolTipRole and column == _ALERTS):
            return self.rows[row].cells(self._glance(row))[column]
        if role == _Role.DecorationRole and column == _CONCLUSION:
            return field_icon(self._glance(row))
        if role == _Role.ForegroundRole and column == _ALERTS:
            return QColor(WARNING)
        if role == _Role.FontRole and column == _PATIENT:
            font = QFont()
            font.setBold(True)
            return font
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return HEADER[section] if shown else None

    def _glance(self, row: int) -> Glance | None:
        session = self.rows[row].concluded.id
        if session not in self._glances:
            sessions = [each.concluded.id for each in self.rows[row : row + _ROWS_AT_ONCE]]
            self._glances |= dict.fromkeys(sessions)
            # No message can be shown while painting. Opening the patient shows the error.
            with suppress(BedsideError), self._records() as database:
                self._glances |= read_glances(database, sessions)
        return self._glances[session]
