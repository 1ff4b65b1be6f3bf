"""Works the desk from inside its process."""

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication, QLabel, QPushButton

from bedside_app.records.catalogue import list_sessions
from bedside_app.records.record import load_record


class Script:
    """Gives each dialog that opens to the next step. One that no step expects is a failure."""

    def __init__(self, problems):
        self.steps, self.dialog_texts, self._problems = [], [], problems
        self._timer = QTimer()
        self._timer.timeout.connect(self._take)
        self._timer.start(5)

    def reply(self, *steps):
        """A step is a function of the dialog, or the words on the button to press."""
        self.steps += steps

    def stop(self):
        self._timer.stop()

    def _take(self):
        if (dialog := QApplication.activeModalWidget()) is None:
            return
        self.dialog_texts.append(text_of(dialog))
        try:
            assert self.steps, f"An unexpected dialog says: {self.dialog_texts[-1]}"
            step = self.steps.pop(0)
            press(dialog, step) if isinstance(step, str) else step(dialog)
        except Exception as error:
            self._problems.append(error)
            dialog.reject()


def find_button(parent, text):
    [found] = [b for b in parent.findChildren(QPushButton) if b.text().replace("&", "") == text]
    return found


def press(parent, text):
    found = find_button(parent, text)
    assert found.isEnabled(), f"{text} is off."
    found.click()


def text_of(parent):
    return "\n".join(
        each.text() for each in parent.findChildren(QLabel) if each.isVisibleTo(parent)
    )


def open_patient(desk, patient):
    desk.show_visit(sessions(desk, patient=patient)[0].id)
    desk.context.wait_for_jobs()
    return desk.patient_page


def listed(desk):
    """Each patient's other cells, as the list shows them."""
    desk.context.wait_for_jobs()
    rows = desk.patient_list.rows
    cells = (
        [rows.data(rows.index(row, column)) for column in range(rows.columnCount())]
        for row in range(rows.rowCount())
    )
    return {patient: others for patient, *others in cells}


def sessions(desk, **wanted):
    with desk.context.open_records() as database:
        return list_sessions(database, **wanted)


def latest_info(desk):
    with desk.context.open_records() as database:
        return load_record(database, list_sessions(database)[0].id).info
