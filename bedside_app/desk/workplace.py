"""What the desk's pages share: the data folder, the patient's window, and slow work."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QEventLoop, QProcess, Qt, QTimer, QUrl
from PyQt6.QtGui import QDesktopServices, QGuiApplication, QScreen
from PyQt6.QtWidgets import QComboBox, QWidget

from bedside_app.desk.widgets import label, menu
from bedside_app.display.screens import in_numbered_order
from bedside_app.domain.errors import EXIT_CRASHED, EXIT_REFUSED, BedsideError
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder

T = TypeVar("T")
_POLL_MS = 20
_CLOSED_UNEXPECTEDLY = (
    "The patient's window closed unexpectedly. Every answer given is saved, and the session can "
    "be resumed."
)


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
        screens = in_numbered_order(
            QGuiApplication.screens(), QGuiApplication.primaryScreen(), _corner
        )
        self.screen = min(self.screen, len(screens) - 1)
        for each in self._screen_menus:
            each.clear()
            for number, screen in enumerate(screens):
                pixels = screen.size() * screen.devicePixelRatio()
                name = f"Screen {number}" if number else "Screen 0, the main one"
                each.addItem(f"{name} ({pixels.width()}×{pixels.height()})")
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
        code, printed, errors = self._run(doing, command, *arguments)
        if code == EXIT_REFUSED:
            # Windows gives this code to a process that was ended, too, which says nothing.
            raise BedsideError(errors.removeprefix("Error: ") or _CLOSED_UNEXPECTEDLY)
        if code != 0:
            raise _crash(errors)
        return printed

    def check_up(self) -> str:
        """What `bedside doctor` finds, whether or not anything needs mending."""
        code, printed, errors = self._run("Checking…", "doctor")
        if code not in (0, EXIT_REFUSED):
            raise _crash(errors)
        return f"{printed}\n{errors}".strip()

    def _run(self, doing: str, command: str, *arguments: str) -> tuple[int, str, str]:
        """The exit code, the output and the error output."""
        options = [f"--data-dir={self.folder.root}", f"--screen={self.screen}"]
        if self.config and command != "resume":  # a session keeps its own settings
            options.append(f"--config={self.config}")
        process = QProcess()
        # -P keeps a stray module in the working folder from standing in for one of ours.
        # The Windows bundle runs with -I, which also shuts out any other Python on the laptop.
        python = ["-I" if sys.flags.isolated else "-P", "-X", "utf8", "-m", "bedside_app"]
        process.start(sys.executable, [*python, command, *options, *arguments])
        self._wait(doing, lambda: process.state() == QProcess.ProcessState.NotRunning)
        crashed = process.error() != QProcess.ProcessError.UnknownError
        printed, errors = (
            "\n".join(stream.data().decode(errors="replace").strip().splitlines())
            for stream in (process.readAllStandardOutput(), process.readAllStandardError())
        )
        return EXIT_CRASHED if crashed else process.exitCode(), printed, errors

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


def _corner(screen: QScreen) -> tuple[int, int]:
    return screen.geometry().x(), screen.geometry().y()


def _crash(errors: str) -> BedsideError:
    """The last line of a traceback names the fault."""
    return BedsideError("\n\n".join([_CLOSED_UNEXPECTEDLY, *errors.splitlines()[-1:]]))
