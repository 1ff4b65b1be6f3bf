"""Calibration, a training run, the response cards, the check-up and the clinic's contact."""

import sys
import sysconfig
from pathlib import Path

from PyQt6.QtCore import QFile, QStandardPaths
from PyQt6.QtWidgets import QWidget

from bedside_app.desk.context import Context, local_paper
from bedside_app.desk.dialogs import ask, inform, save_as
from bedside_app.desk.language_menu import LanguageMenu
from bedside_app.desk.questions import SCREEN
from bedside_app.desk.tracker_menu import TrackerMenu
from bedside_app.desk.widgets import button, card, column, form, label, line_edit, menu, row
from bedside_app.desk.words import MODES
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import write_file
from bedside_app.workflows import lazy


class Equipment(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._mode, self.language = context, menu(MODES), LanguageMenu(context)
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
            form(
                ("Patient’s displa&y", context.screen_menu()),
                ("Eye trac&ker", TrackerMenu(context)),
            ),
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
        self.language.refresh()
        lines = [
            f"{each.width_px}×{each.height_px} on {each.screen}, calibrated on {each.date}"
            for each in lazy.calibrations.load_calibrations(self._context.folder)
        ]
        self.calibrations.setText("\n".join(lines) or "No display is calibrated yet.")
        self.contact.setText(
            lazy.clinic.clinic_contact(self._context.folder) or "There is none yet."
        )

    def _set_contact(self) -> None:
        folder, typed = (
            self._context.folder,
            line_edit("such as the ward’s name and telephone number"),
        )
        typed.setText(lazy.clinic.clinic_contact(folder))
        ask(
            self,
            "Contact line",
            label("It is printed as you type it, in every language. Leave it empty for none."),
            form(("&Contact", typed)),
            verb="&Save",
            then=lambda: lazy.clinic.set_clinic_contact(folder, typed.text()),
        )
        self.refresh()

    def _calibrate(self) -> None:
        self._context.run_command("Calibrating…", "calibrate")
        self.refresh()

    def _check(self) -> None:
        inform(self, "Check-up", *self._context.check_up().splitlines())

    def _rehearse(self) -> None:
        mode = f"--response-mode={self._mode.currentData()}"
        self._context.run_command("Training run…", "rehearse", mode, *self._session_options())
        self.refresh()
        self._context.status.setText("The training run is over. Nothing was stored.")

    def _demo(self) -> None:
        self._context.run_command("The demo is running…", "demo", *self._session_options())
        self._context.status.setText("The demo’s result is under Patients, marked as simulated.")

    def _session_options(self) -> tuple[str, str]:
        return f"--protocol={SCREEN.protocol}", f"--language={self.language.checked_code()}"

    def _cards(self) -> None:
        context, code = self._context, self.language.checked_code()
        pdf = context.run_job(
            "Drawing…",
            lambda: lazy.languages.cards_pdf(context.folder, context.config, code, local_paper()),
        )
        if path := save_as(self, f"response-cards-{code}.pdf", pdf):
            context.open_file(path)

    def _shortcut(self) -> None:
        inform(self, "Shortcut", f"Bedside now opens from {add_shortcut()}")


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
