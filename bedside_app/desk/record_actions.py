"""The dialogs behind the list's buttons. Heavy modules are imported when first needed."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QLocale
from PyQt6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit, QWidget

from bedside_app.desk.new_session import SIDES
from bedside_app.desk.widgets import ask, confirm, label, menu, tell
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.clock import file_stamp
from bedside_app.domain.names import CONTROL_GROUP, describe_side
from bedside_app.records.catalogue import Listing, label_patient, list_sessions

Action = Callable[[QWidget, Workplace, Listing], object]

_FORMATS = {
    "Reports (PDF)": "pdf",
    "Reports (HTML)": "html",
    "Spreadsheets (CSV)": "csv",
    "REDCap": "redcap",
    "BIDS": "bids",
    "FHIR R4": "fhir",
}


def note(place: Workplace, chosen: Listing) -> str:
    from bedside_app.records.record import Record
    from bedside_app.report import chart_note

    with place.records() as database:
        return chart_note(Record(database, chosen))


def open_report(_: QWidget, place: Workplace, chosen: Listing) -> None:
    place.open(_report(place, chosen))


def open_pdf(_: QWidget, place: Workplace, chosen: Listing) -> None:
    from bedside_app.report import pdf_of

    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    place.open(pdf_of(_report(place, chosen), "letter" if letter else "a4"))


def _report(place: Workplace, chosen: Listing) -> Path:
    from bedside_app.workflows.sitting import report_on

    return place.work("Making the report…", lambda: report_on(place.folder, chosen.id))


def copy_note(_: QWidget, place: Workplace, chosen: Listing) -> None:
    if clipboard := QApplication.clipboard():
        clipboard.setText(note(place, chosen))
        place.status.setText(f"The note on {chosen.patient} is copied. Paste it into the chart.")


def export(parent: QWidget, place: Workplace, chosen: Listing) -> None:
    from bedside_app.export import always_included, included_by_default
    from bedside_app.export import export as export_records

    with place.records() as database:
        scope = menu(
            {
                "This session": lambda: [chosen],
                "This patient": lambda: list_sessions(database, patient=chosen.patient),
                "All patients": lambda: list_sessions(database),
            }
        )
        kind, notes, dates = menu(_FORMATS), QCheckBox("Typed &notes"), QCheckBox("Exact &dates")

        def follow_format() -> None:
            for name, box in (("notes", notes), ("dates", dates)):
                box.setChecked(name in included_by_default(kind.currentData()))
                box.setEnabled(name not in always_included(kind.currentData()))

        kind.currentIndexChanged.connect(follow_format)
        follow_format()
        explanation = "What is not ticked is left out. REDCap and FHIR cannot do without dates."
        fields = ("&Sessions", scope), ("&Format", kind), ("Include", notes), ("", dates)
        if not ask(parent, "Export", explanation, *fields):
            return
        if not (into := QFileDialog.getExistingDirectory(parent, "Export into", str(Path.home()))):
            return
        format, listings = kind.currentData(), scope.currentData()()
        out = Path(into) / f"bedside-{format}-{file_stamp()}"
        with_notes, with_dates = notes.isChecked(), dates.isChecked()
        place.work(
            "Exporting…",
            lambda: export_records(
                database, listings, format, out, with_notes=with_notes, with_dates=with_dates
            ),
        )
    tell(parent, "Exported", f"The files are in {out}")


def enter_group(parent: QWidget, place: Workplace, chosen: Listing) -> None:
    from models.lesion.model import reference_model

    with place.records() as database:
        in_use = {listing.group for listing in list_sessions(database) if listing.group}
        groups = dict.fromkeys(["", *reference_model().groups, CONTROL_GROUP, *sorted(in_use)])
        field = menu(groups)
        field.setEditable(True)
        field.setCurrentText(chosen.group or "")
        explanation = (
            f"The group of {chosen.patient} as confirmed from imaging, never from this test. "
            "Choose one, type your own, or leave it empty for none."
        )
        if ask(parent, "Confirmed group", explanation, ("&Group", field)):
            label_patient(database, chosen.patient, field.currentText().strip() or None)


def correct(parent: QWidget, place: Workplace, chosen: Listing) -> None:
    from bedside_app.records.upkeep import correct_session

    patient, side, echo = QLineEdit(chosen.patient), menu(SIDES), label(role="hint")
    side.setCurrentIndex(-1)
    side.currentIndexChanged.connect(lambda: echo.setText(describe_side(side.currentData())))
    side.setCurrentIndex(side.findData(chosen.lesion_side))
    explanation = "The change is logged, and the session is rescored and gets a new report."
    fields = ("Patient &ID", patient), ("&Lesion side", side), ("", echo)
    if ask(parent, "Correct this session", explanation, *fields):
        with place.records() as database:
            correct_session(
                database, chosen.id, patient=patient.text(), lesion_side=side.currentData()
            )


def erase(parent: QWidget, place: Workplace, chosen: Listing) -> None:
    from bedside_app.records.upkeep import erase_patient, erase_question

    with place.records() as database:
        question = (
            erase_question(database, chosen.patient) + " Backups and exports are not touched."
        )
        if confirm(parent, "Erase", question, "&Erase for good"):
            erased = place.work("Erasing…", lambda: erase_patient(database, chosen.patient))
            place.status.setText(" ".join(erased.notes))


def back_up(parent: QWidget, place: Workplace) -> None:
    from bedside_app.records import upkeep

    if into := QFileDialog.getExistingDirectory(parent, "Back up into", str(Path.home())):
        with place.records() as database:
            made = place.work("Backing up…", lambda: upkeep.back_up(database, Path(into)))
        tell(parent, "Backed up", f"The copy is in {made}")
