"""What the desk's pages share: the data folder, the patient's window, and slow work."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QEventLoop, QProcess, Qt, QTimer, QUrl
from PyQt6.QtGui import QDesktopServices, QGuiApplication
from PyQt6.QtWidgets import QComboBox, QWidget

from bedside_app.desk.widgets import label, menu
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder

T = TypeVar("T")
_POLL_MS = 20


class Workplace:
    def __init__(self, window: QWidget, folder: DataFolder, config: Path | None) -> None:
        self.folder, self.config = folder, config
        self.status = label(role="hint")
        self.screen = 0  # the patient's
        self.busy = False
        self._window = window
        self._screen_menus: list[QComboBox] = []

    def settings(self) -> Settings:
        return load_settings(self.folder.config(self.config))

    def records(self) -> Database:
        return Database(self.folder.root)

    def screen_menu(self) -> QComboBox:
        """Every such menu shows and sets the one choice, and follows screens being plugged in."""
        made = menu({})
        made.activated.connect(self._choose_screen)
        self._screen_menus.append(made)
        self.list_screens()
        return made

    def list_screens(self) -> None:
        screens = QGuiApplication.screens()
        self.screen = min(self.screen, len(screens) - 1)
        for each in self._screen_menus:
            each.clear()
            for number, screen in enumerate(screens):
                pixels = screen.size() * screen.devicePixelRatio()
                each.addItem(f"Screen {number} ({pixels.width()}×{pixels.height()})")
            each.setCurrentIndex(self.screen)

    def _choose_screen(self, number: int) -> None:
        self.screen = number
        self.list_screens()

    def open(self, path: Path) -> None:
        """The system can fail to start a viewer without telling us, so the path is shown too."""
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.absolute())))
        self.status.setText(f"If nothing opens, the file is {path}")

    def work(self, doing: str, job: Callable[[], T]) -> T:
        """Runs a slow job on another thread, so that the desk keeps painting."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(job)
            self._wait(doing, future.done)
        return future.result()

    def launch(self, doing: str, command: str, *arguments: str) -> str:
        """Runs a `bedside` command in its own process, whose crash cannot take the desk down.

        Returns what it printed.
        """
        options = [f"--data-dir={self.folder.root}", f"--screen={self.screen}"]
        if self.config and command != "resume":  # a session keeps its own settings
            options.append(f"--config={self.config}")
        process = QProcess()
        # -P keeps a stray module in the working folder from standing in for one of ours.
        python = ["-P", "-X", "utf8", "-m", "bedside_app"]
        process.start(sys.executable, [*python, command, *options, *arguments])
        self._wait(doing, lambda: process.state() == QProcess.ProcessState.NotRunning)
        printed = process.readAllStandardOutput().data().decode(errors="replace")
        errors = process.readAllStandardError().data().decode(errors="replace").strip()
        if message := f"\n{errors}".partition("\nError: ")[2]:
            raise BedsideError(message)
        crashed = process.error() != QProcess.ProcessError.UnknownError
        # The doctor exits with 1, and says nothing on stderr, when it finds something to mend.
        if crashed or (process.exitCode() and (errors or command != "doctor")):
            raise BedsideError(
                "The patient's window closed unexpectedly. Every answer given is saved, and the "
                f"session can be resumed.\n\n{errors.rpartition(chr(10))[2]}".strip()
            )
        return printed

    def _wait(self, doing: str, is_done: Callable[[], bool]) -> None:
        loop, timer, focus = QEventLoop(), QTimer(), self._window.focusWidget()
        timer.timeout.connect(lambda: loop.quit() if is_done() else None)
        timer.start(_POLL_MS)
        self.status.setText(doing)
        self.busy = True
        self._window.setEnabled(False)
        QGuiApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
        loop.exec()
        QGuiApplication.restoreOverrideCursor()
        self._window.setEnabled(True)
        self.busy = False
        self.status.clear()
        self._window.activateWindow()
        if focus:
            focus.setFocus()
