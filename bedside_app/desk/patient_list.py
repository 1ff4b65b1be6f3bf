"""The desk's first page: every patient, with their latest conclusion and any alert."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QHeaderView, QStackedWidget, QTableView, QWidget

from bedside_app.desk.context import Context
from bedside_app.desk.field_icon import icon_size
from bedside_app.desk.patient_rows import PatientRow, PatientRows, find_patients
from bedside_app.desk.style import em
from bedside_app.desk.widgets import button, column, label, line_edit, panel, row
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.wording import count
from bedside_app.records.database import DamageError

_COLUMN_WIDTHS_EM = 11, 20.5, 7.5, None, 8.5, 4.3, 11.2  # None takes the remaining width.
_WELCOME = (
    "Bedside tests a stroke patient’s motion vision in the left and right visual fields. "
    "A screen ends with a conclusion in one sentence.\n\n"
    "Choose New patient to begin. To try it on yourself first, take a training run, under "
    "Equipment."
)


class PatientList(QWidget):
    opened = pyqtSignal(str)  # the ID of the patient's latest session
    new_patient, new_volunteer, restore_wanted = pyqtSignal(), pyqtSignal(), pyqtSignal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.rows = context, PatientRows(context.open_records)
        self.search = line_edit("Search by ID, date or confirmed group")
        self.search.setObjectName("search")
        self.search.setAccessibleName("Search")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self.refresh)
        self.search.returnPressed.connect(self._open_chosen)
        self._total = label("Opening the records…", "hint", wrap=False)
        self._open = button("&Open", self._open_chosen)
        top = row(
            self.search,
            self._open,
            self._total,
            button("New healthy &volunteer", self.new_volunteer.emit),
            button("New pa&tient", self.new_patient.emit, "main"),
            shares=(1, 0, 1),
        )
        self.table = _table(self.rows)
        self.table.doubleClicked.connect(self._open_chosen)
        self.notice_title, self.notice = label(role="title"), label()
        for each in (self.notice_title, self.notice):
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._restore = button("&Restore a backup…", self.restore_wanted.emit, "main")
        remedy = row(None, self._restore, None)
        words = column(None, self.notice_title, self.notice, remedy, None, gap=1)
        self._body = QStackedWidget()
        self._body.addWidget(self.table)
        self._body.addWidget(panel(row(None, words, None, shares=(1, 2, 1)), "card"))
        self.setLayout(column(top, self._body))
        self.setFocusProxy(self.search)

    @property
    def chosen(self) -> str | None:
        index = self.table.currentIndex()
        return self.rows.rows[index.row()].patient if index.isValid() else None

    def refresh(self) -> None:
        search = self.search.text()

        def find() -> list[PatientRow]:
            with self._context.open_records() as database:
                return find_patients(database, search)

        self._context.run_in_background(find, self._show)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """The arrows move through the list while the search box keeps the keyboard."""
        assert event
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.search.hasFocus():
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.table.selectRow(self.table.currentIndex().row() + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.table.hasFocus():
            self._open_chosen()
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        else:
            super().keyPressEvent(event)

    def _show(self, found: list[PatientRow] | BedsideError) -> None:
        chosen = None if self.search.text() else self.chosen
        rows = [] if isinstance(found, BedsideError) else found
        self.rows.show(rows)
        self.table.selectRow(next((at for at, row in enumerate(rows) if row.patient == chosen), 0))
        self._total.setText(f"  {count(len(rows), 'patient')}" if rows else "")
        self._open.setEnabled(bool(rows))
        self._body.setCurrentIndex(0 if rows else 1)
        if isinstance(found, BedsideError):
            title, notice = "The records cannot be opened", str(found)
        elif self.search.text():
            title, notice = "No patient matches", "Type part of an ID, or a date such as 2026-03."
        else:
            title, notice = "No patients yet", _WELCOME
        self.notice_title.setText(title)
        self.notice.setText(notice)
        self._restore.setVisible(isinstance(found, DamageError))

    def _open_chosen(self) -> None:
        self._context.wait_for_jobs()  # The list may still lag behind what has been typed.
        if (index := self.table.currentIndex()).isValid():
            self.opened.emit(self.rows.rows[index.row()].visits[0].id)


def _table(rows: PatientRows) -> QTableView:
    table = QTableView()
    table.setObjectName("card")
    table.setAccessibleName("Patients")
    table.setModel(rows)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setShowGrid(False)
    table.setTabKeyNavigation(False)
    table.setIconSize(icon_size())
    down, across = table.verticalHeader(), table.horizontalHeader()
    assert down is not None and across is not None
    down.hide()
    down.setDefaultSectionSize(em(3.1))
    across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    across.setHighlightSections(False)
    across.setSectionsClickable(False)
    for index, width in enumerate(_COLUMN_WIDTHS_EM):
        if width:
            across.resizeSection(index, em(width))
        else:
            across.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
    return table
