"""Calibration, a training run, the response cards and the check-up."""

import sys
import sysconfig
from pathlib import Path

from PyQt6.QtCore import QFile, QStandardPaths
from PyQt6.QtWidgets import QFileDialog, QWidget

from bedside_app.desk.new_session import MODES
from bedside_app.desk.widgets import button, card, column, form, label, menu, row, tell
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.records.calibrations import load_calibrations
from bedside_app.records.folder import write_file


class Equipment(QWidget):
    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place, self._mode = place, menu(MODES)
        self.calibrations = label()
        screen = column(
            label(
                "You need a bank card and a tape measure. A session asks for this by itself "
                "whenever the screen or its resolution is new.",
                "hint",
            ),
            self.calibrations,
            row(
                form(("Patient’s screen", place.screen_menu())),
                button("&Calibrate", self._calibrate, "main"),
                button("Check &this laptop", self._check),
                None,
            ),
        )
        learning = column(
            label(
                "A training run is a real session that stores nothing: try the keys on yourself. "
                "In the demo, a simulated patient answers.",
                "hint",
            ),
            row(
                form(("&Answers", self._mode)),
                button("Training &run", self._rehearse),
                button("Watch the &demo", self._demo),
                None,
            ),
        )
        extras = column(
            label(f"The records are in {place.folder.root}", "hint"),
            row(
                button("Save the response card&s…", self._cards),
                button("Add a shortcut to Bedside", self._shortcut),
                None,
            ),
        )
        self.setLayout(
            column(
                card("Screen", screen),
                card("Learn the test", learning),
                card("This laptop", extras),
                None,
            )
        )

    def refresh(self) -> None:
        lines = [
            f"{each.width_px}×{each.height_px} on {each.screen}: eyes at {each.distance_cm:g} cm, "
            f"calibrated on {each.date}"
            for each in load_calibrations(self._place.folder)
        ]
        self.calibrations.setText("\n".join(lines) or "No screen is calibrated yet.")

    def _calibrate(self) -> None:
        self._place.launch("Calibrating…", "calibrate")
        self.refresh()

    def _check(self) -> None:
        tell(self, "Check-up", self._place.check_up().replace("\n", "\n\n"))

    def _rehearse(self) -> None:
        self._place.launch(
            "Training run…", "rehearse", f"--response-mode={self._mode.currentData()}"
        )
        self.refresh()
        self._place.status.setText("The training run is over. Nothing was stored.")

    def _demo(self) -> None:
        self._place.launch("The demo is running…", "demo")
        self._place.status.setText("The demo’s report is under Patients, marked as simulated.")

    def _cards(self) -> None:
        from bedside_app.display.cards import response_cards

        suggested = str(Path.home() / "response-cards.pdf")
        if path := QFileDialog.getSaveFileName(self, "Response cards", suggested, "PDF (*.pdf)")[0]:
            # The dialog has asked about overwriting.
            write_file(Path(path), response_cards(self._place.settings()), overwrite=True)
            self._place.open(Path(path))

    def _shortcut(self) -> None:
        tell(self, "Shortcut", f"Bedside now opens from {add_shortcut()}")


def add_shortcut() -> Path:
    """In the applications menu on Linux, and on the desktop elsewhere."""
    program = Path(sysconfig.get_path("scripts")) / "bedside-desk"
    places = QStandardPaths.StandardLocation
    if sys.platform == "linux":
        entry = (
            Path(QStandardPaths.writableLocation(places.ApplicationsLocation)) / "bedside.desktop"
        )
        text = f'[Desktop Entry]\nType=Application\nName=Bedside\nExec="{program}"\n'
        write_file(entry, text, overwrite=True)
        return entry
    windows = sys.platform == "win32"
    link = Path(QStandardPaths.writableLocation(places.DesktopLocation)) / "Bedside"
    link = link.with_suffix(".lnk" if windows else ".command")
    if not QFile.link(f"{program}.exe" if windows else str(program), str(link)):
        raise BedsideError(f"Cannot make {link}. Is it there already?")
    return link
