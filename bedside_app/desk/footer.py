"""The line along the bottom: what the desk is doing, and when the last backup was."""

from datetime import date

from PyQt6.QtWidgets import QProgressBar, QWidget

from bedside_app.desk.style import em
from bedside_app.desk.widgets import OneLine, button, label, row, set_role
from bedside_app.desk.words import day_of, how_long_ago
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder
from bedside_app.records.last_backup import last_backup

_BACKUP_DUE_DAYS = 7


class Footer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.status, self.backup = OneLine(), label(role="hint", wrap=False)
        self.bar, self.stop = QProgressBar(), button("Stop", self._ask_to_stop)
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(em(22))
        self.stop.setStyleSheet("padding: 0.1em 0.8em")
        self._count = label(wrap=False)
        self._progress: tuple[int, int] | None = None
        self._stopping = False
        layout = row(self.status, self._count, self.bar, self.stop, self.backup, shares=(1,))
        layout.setContentsMargins(em(0.8), 0, em(0.8), 0)
        self.setLayout(layout)
        self.setFixedHeight(em(1.9))
        self.reset()

    def report_progress(self, done: int, total: int) -> None:
        """A job calls this on the worker thread. It raises once Stop has been pressed."""
        if self._stopping:
            raise BedsideError("It was stopped, and no file was left behind.")
        self._progress = done, total

    def show_progress(self) -> None:
        done, total = self._progress or (0, 0)  # with no total, the bar moves to and fro
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.bar.show()
        self.backup.hide()
        if total:
            self._count.setText(f"{done:,} of {total:,}")
            self.stop.show()
            self.stop.setFocus()

    def reset(self) -> None:
        self._progress, self._stopping = None, False
        self.status.clear()
        self._count.clear()
        self.bar.hide()
        self.stop.hide()
        self.backup.show()

    def show_last_backup(self, folder: DataFolder) -> None:
        last = last_backup(folder)
        fresh = last and (date.today() - day_of(last.at)).days < _BACKUP_DUE_DAYS
        self.backup.setText(f"Last backup: {how_long_ago(last.at)}" if last else "No backup yet")
        set_role(self.backup, "hint" if fresh or not folder.database.exists() else "warning")

    def _ask_to_stop(self) -> None:
        self._stopping = True
