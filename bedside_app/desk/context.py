"""What the desk's pages share: the data folder, the patient's window, and slow work."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Literal

from PyQt6 import sip
from PyQt6.QtCore import QEventLoop, QLocale, QProcess, Qt, QTimer, QUrl
from PyQt6.QtGui import QDesktopServices, QGuiApplication, QScreen
from PyQt6.QtWidgets import QComboBox, QWidget

from bedside_app.desk.footer import Footer
from bedside_app.desk.widgets import menu
from bedside_app.display.screens import in_numbered_order
from bedside_app.domain.errors import EXIT_CRASHED, EXIT_REFUSED, BedsideError
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.workflows import lazy

_POLL_MS = 20
# A job that ends within this time does not grey the desk out.
_UNNOTICED_S = 0.15
_CLOSED_UNEXPECTEDLY = (
    "The patient's window closed unexpectedly. If a patient was being tested, every answer is "
    "saved and the session can be resumed."
)


class Context:
    """Jobs run one at a time on a worker thread, so that the desk keeps painting.

    Slow modules are imported by the jobs, so that the desk is on screen before NumPy has loaded.
    """

    def __init__(self, pages: QWidget, folder: DataFolder, config: Path | None) -> None:
        self.folder, self.config = folder, config
        self.footer = Footer()
        self.status = self.footer.status
        self.screen = 0  # the number of the patient's display
        self.tracker = ""  # as `--tracker` takes it
        self.busy = False
        self.pages = pages  # also the parent of dialogs
        self._screen_menus: list[QComboBox] = []
        self._worker = ThreadPoolExecutor(1)
        self._pending: dict[Callable[[Any], object], Future[Any]] = {}
        self._delivery = QTimer(pages)
        self._delivery.timeout.connect(self._deliver)

    def settings(self) -> lazy.settings.Settings:
        return lazy.settings.load_settings(self.folder.config(self.config))

    def open_records(self) -> Database:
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
        # A dialog takes its menu with it when it closes.
        self._screen_menus = [each for each in self._screen_menus if not sip.isdeleted(each)]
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

    def open_file(self, path: Path) -> None:
        """The system can fail to start a viewer without telling us, so the path is shown too."""
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.absolute())))
        self.status.setText(f"If nothing opens, the file is {path}")

    def run_job[T](self, status: str, job: Callable[[], T]) -> T:
        """Waits for the job and returns its result. The pages take no input until then."""
        future = self._worker.submit(job)
        if not wait([future], _UNNOTICED_S).done:
            self._wait(status, future.done, with_bar=True)
        return future.result()

    def run_on_records[T](self, status: str, job: Callable[[Database], T]) -> T:
        def with_records() -> T:
            with self.open_records() as database:
                return job(database)

        return self.run_job(status, with_records)

    def run_in_background[T](
        self, job: Callable[[], T], show: Callable[[T | BedsideError], object]
    ) -> None:
        """Returns at once, and later calls `show` with the job's result or its error.

        A newer job for the same `show` replaces this one.
        """
        if outdated := self._pending.pop(show, None):
            outdated.cancel()
        self._pending[show] = self._worker.submit(job)
        self._delivery.start(_POLL_MS)

    def wait_for_jobs(self) -> None:
        """Returns once every background job has finished and its result is shown."""
        while self._pending:
            self.run_job("One moment…", lambda: None)
            self._deliver()

    def close(self) -> None:
        self._delivery.stop()
        self._worker.shutdown(cancel_futures=True)

    def _deliver(self) -> None:
        while show := next((show for show, job in self._pending.items() if job.done()), None):
            try:
                outcome = self._pending.pop(show).result()
            except BedsideError as error:
                outcome = error
            show(outcome)
        if not self._pending:
            self._delivery.stop()

    def run_command(self, status: str, command: str, *arguments: str) -> None:
        """Runs a `bedside` command in its own process, whose crash cannot take the desk down."""
        code, _, errors = self._run(status, command, *arguments)
        if code == EXIT_REFUSED:
            # On Windows a killed process also exits with this code, and leaves no message.
            raise BedsideError(errors.removeprefix("Error: ") or _CLOSED_UNEXPECTEDLY)
        if code != 0:
            raise _crash_error(errors)

    def check_up(self) -> str:
        """What `bedside doctor` finds, whether or not anything needs mending."""
        code, printed, errors = self._run("Checking…", "doctor")
        if code not in (0, EXIT_REFUSED):
            raise _crash_error(errors)
        return f"{printed}\n{errors}".strip()

    def _run(self, status: str, command: str, *arguments: str) -> tuple[int, str, str]:
        """The exit code, the output and the error output."""
        options = [f"--data-dir={self.folder.root}", f"--screen={self.screen}"]
        if self.config and command != "resume":  # a session keeps its own settings
            options.append(f"--config={self.config}")
        if self.tracker and command in ("resume", "rehearse", "doctor"):
            options.append(f"--tracker={self.tracker}")
        process = QProcess()
        # -P keeps a stray module in the working folder from standing in for one of ours.
        # The Windows bundle runs with -I, which also shuts out any other Python on the laptop.
        python = ["-I" if sys.flags.isolated else "-P", "-X", "utf8", "-m", "bedside_app"]
        process.start(sys.executable, [*python, command, *options, *arguments])
        # No progress bar is shown: the patient may see it, and their window needs the CPU.
        self._wait(status, lambda: process.state() == QProcess.ProcessState.NotRunning)
        crashed = process.error() != QProcess.ProcessError.UnknownError  # Qt's name for no error
        printed, errors = (
            "\n".join(stream.data().decode(errors="replace").strip().splitlines())
            for stream in (process.readAllStandardOutput(), process.readAllStandardError())
        )
        return EXIT_CRASHED if crashed else process.exitCode(), printed, errors

    def _wait(self, status: str, is_done: Callable[[], bool], *, with_bar: bool = False) -> None:
        window = self.pages.window()
        assert window
        loop, timer, focus = QEventLoop(), QTimer(), window.focusWidget()
        timer.timeout.connect(lambda: loop.quit() if is_done() else None)
        if with_bar:
            timer.timeout.connect(self.footer.show_progress)
        timer.start(_POLL_MS)
        self.status.setText(status)
        self.busy = True
        self.pages.setEnabled(False)
        QGuiApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
        loop.exec()
        timer.stop()
        QGuiApplication.restoreOverrideCursor()
        self.pages.setEnabled(True)
        self.busy = False
        self.footer.reset()
        window.activateWindow()
        if focus:
            focus.setFocus()


def local_paper() -> Literal["a4", "letter"]:
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return "letter" if letter else "a4"


def _corner(screen: QScreen) -> tuple[int, int]:
    return screen.geometry().x(), screen.geometry().y()


def _crash_error(errors: str) -> BedsideError:
    """The last line of a traceback names the fault."""
    return BedsideError("\n\n".join([_CLOSED_UNEXPECTEDLY, *errors.splitlines()[-1:]]))
