"""Calibration, a training run, the response cards, the check-up and the clinic's contact."""

import sys
import sysconfig
from pathlib import Path

from PyQt6.QtCore import QFile, QStandardPaths
from PyQt6.QtWidgets import QWidget

from bedside_app.desk.dialogs import ask, save_as, tell
from bedside_app.desk.language_menu import LanguageMenu
from bedside_app.desk.questions import SCREEN
from bedside_app.desk.record_actions import local_paper
from bedside_app.desk.tracker_menu import TrackerMenu
from bedside_app.desk.widgets import button, card, column, form, label, line, menu, row
from bedside_app.desk.words import MODES
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import write_file


class Equipment(QWidget):
    def __init__(self, place: Workplace) -> None:
        super().__init__()
        self._place, self._mode, self.language = place, menu(MODES), LanguageMenu(place)
        self.calibrations = label()
        calibrate = button("&Calibrate", self._calibrate, "main")
        display = card(
            "The patient’s display",
            label(
                "Calibrating takes a bank card. A session asks for it whenever the display or its "
                "resolution is new, and asks you to measure each patient’s distance from it.",
                "hint",
            ),
            self.calibrations,
            form(("Patient’s displa&y", place.screen_menu()), ("Eye trac&ker", TrackerMenu(place))),
            None,
            row(calibrate, None),
        )
        learning = card(
            "Learn the test, and print its cards",
            label(
                "A training run is a real session that stores nothing: try the keys on yourself. "
                "In the demo, a simulated patient answers. The cards are for a patient who points, "
                "and end with the words for you to say.",
                "hint",
            ),
            form(("The patient &answers", self._mode), ("Lang&uage", self.language.choices)),
            self.language.remark,
            None,
            row(
                button("Training &run", self._rehearse),
                button("Watch the &demo", self._demo),
                button("Save the card&s…", self._cards),
                None,
            ),
        )
        laptop = card(
            "This laptop",
            label("The check-up says whether this laptop is ready for a session.", "hint"),
            row(
                button("Check &this laptop", self._check),
                button("Add a s&hortcut to Bedside", self._shortcut),
                None,
            ),
        )
        self.contact = label()
        clinic = card(
            "Your clinic",
            label("The family’s page ends with a line that says how to reach you.", "hint"),
            row(self.contact, button("Change the c&ontact line…", self._set_contact), shares=(1,)),
        )
        above, below = row(display, learning, shares=(1, 1)), row(laptop, clinic, shares=(1, 1))
        self.setLayout(column(above, below, None))
        self.setFocusProxy(calibrate)

    def refresh(self) -> None:
        from bedside_app.records.calibrations import load_calibrations
        from bedside_app.records.clinic import clinic_contact

        self.language.refresh()
        lines = [
            f"{each.width_px}×{each.height_px} on {each.screen}, calibrated on {each.date}"
            for each in load_calibrations(self._place.folder)
        ]
        self.calibrations.setText("\n".join(lines) or "No display is calibrated yet.")
        self.contact.setText(clinic_contact(self._place.folder) or "There is none yet.")

    def _set_contact(self) -> None:
        from bedside_app.records.clinic import clinic_contact, set_clinic_contact

        folder, typed = self._place.folder, line("such as the ward’s name and telephone number")
        typed.setText(clinic_contact(folder))
        ask(
            self,
            "Contact line",
            label("It is printed as you type it, in every language. Leave it empty for none."),
            form(("&Contact", typed)),
            verb="&Save",
            then=lambda: set_clinic_contact(folder, typed.text()),
        )
        self.refresh()

    def _calibrate(self) -> None:
        self._place.launch("Calibrating…", "calibrate")
        self.refresh()

    def _check(self) -> None:
        tell(self, "Check-up", *self._place.check_up().splitlines())

    def _rehearse(self) -> None:
        mode = f"--response-mode={self._mode.currentData()}"
        self._place.launch("Training run…", "rehearse", mode, *self._screen_in_language())
        self.refresh()
        self._place.status.setText("The training run is over. Nothing was stored.")

    def _demo(self) -> None:
        self._place.launch("The demo is running…", "demo", *self._screen_in_language())
        self._place.status.setText("The demo’s result is under Patients, marked as simulated.")

    def _screen_in_language(self) -> tuple[str, str]:
        return f"--protocol={SCREEN.protocol}", f"--language={self.language.usable()}"

    def _cards(self) -> None:
        place, code = self._place, self.language.usable()

        def draw() -> bytes:
            from bedside_app.display.cards import response_cards
            from bedside_app.domain.languages import load_language

            language = load_language(code, place.folder.languages)
            return response_cards(place.settings(), local_paper(), language)

        if path := save_as(self, f"response-cards-{code}.pdf", place.work("Drawing…", draw)):
            place.open(path)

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
