"""What the buttons of a patient's page do. One that changes the records says whether it did."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QLocale
from PyQt6.QtWidgets import QApplication, QLineEdit, QWidget

from bedside_app.desk import words
from bedside_app.desk.choices import Choices
from bedside_app.desk.dialogs import ask, confirm, tell
from bedside_app.desk.tracker_menu import TrackerMenu
from bedside_app.desk.widgets import form, label, menu, text_box
from bedside_app.desk.workplace import Workplace
from bedside_app.domain.names import CONTROL_GROUP, visible
from bedside_app.records.catalogue import (
    AFFECTED_FIELDS,
    Listing,
    label_affected_field,
    label_patient,
    list_sessions,
)
from bedside_app.records.database import Database

if TYPE_CHECKING:
    from bedside_app.report import Paper

Action = Callable[[QWidget, Workplace, Listing], object]


def local_paper() -> Paper:
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return "letter" if letter else "a4"


def open_report(_: QWidget, place: Workplace, visit: Listing) -> None:
    place.open(_report(place, visit))


def open_pdf(_: QWidget, place: Workplace, visit: Listing) -> None:
    report = _report(place, visit)
    from bedside_app.report import pdf_of

    place.open(pdf_of(report, local_paper()))


def _report(place: Workplace, visit: Listing) -> Path:
    def issue(database: Database) -> Path:
        from bedside_app.report import issue_report

        return issue_report(database, visit.id)

    return place.in_records("Making the report…", issue)


def open_family_page(_: QWidget, place: Workplace, visit: Listing) -> None:
    def make(database: Database) -> Path:
        from bedside_app.report import family_pdf

        return family_pdf(database, visit.id, local_paper())

    place.open(place.in_records("Making the family’s page…", make))


def copy_note(_: QWidget, place: Workplace, visit: Listing) -> None:
    def write(database: Database) -> str:
        from bedside_app.records.record import load_record
        from bedside_app.report import chart_note

        return chart_note(load_record(database, visit.id))

    if clipboard := QApplication.clipboard():
        clipboard.setText(place.in_records("Writing the note…", write))
        place.status.setText(f"The note on {visit.patient} is copied. Paste it into the chart.")


def add_observation(parent: QWidget, place: Workplace, visit: Listing) -> bool:
    box = text_box("For example: looked toward the dots at first, and tired near the end")

    def add() -> None:
        text = box.toPlainText()

        def store(database: Database) -> None:
            from bedside_app.records import observations

            observations.add_observation(database, visit.id, text)

        place.in_records("Saving…", store)

    explanation = "It goes into this visit’s report and note, and cannot be changed afterwards."
    return ask(parent, "Add an observation", label(explanation), box, verb="&Add", then=add)


def ask_how_to_resume(parent: QWidget, place: Workplace, visit: Listing) -> str | None:
    """The way of answering, or None if the examiner thinks better of it."""

    def look_ahead(database: Database) -> tuple[str, str]:
        from bedside_app.records.record import load_record
        from bedside_app.session import Session

        record = load_record(database, visit.id)
        unsaved = Session(record.info, record.events)
        unsaved.go_on()
        return unsaved.response_mode, words.usual_and_longest(unsaved.outlook())

    before, minutes = place.in_records("Opening…", look_ahead)
    mode, chosen = menu(words.MODES, before), []
    explanation = (
        f"Patient {visit.patient} goes on from the last answer, and no trial is repeated. "
        f"The rest takes {minutes}. You can stop at any time."
    )
    fields = form(
        ("The patient &answers", mode),
        ("Patient’s displa&y", place.screen_menu()),
        ("Eye trac&ker", TrackerMenu(place)),
    )
    ask(
        parent,
        "Go on with this visit",
        label(explanation),
        fields,
        verb="&Go on",
        then=lambda: chosen.append(mode.currentData()),
    )
    return chosen[0] if chosen else None


def enter_group(parent: QWidget, place: Workplace, visit: Listing) -> bool:
    def known_groups(database: Database) -> list[str]:
        from models.lesion.model import reference_model

        in_use = {listing.group for listing in list_sessions(database) if listing.group}
        return ["", *reference_model().groups, CONTROL_GROUP, *sorted(in_use)]

    field = menu(dict.fromkeys(place.in_records("Opening…", known_groups)))
    field.setEditable(True)
    field.setCurrentText(visit.group or "")

    references = {"Not known": None} | {name.capitalize(): name for name in AFFECTED_FIELDS}
    affected = menu(references, visit.affected_field)

    def save() -> None:
        group, reference = field.currentText().strip() or None, affected.currentData()

        def store(database: Database) -> None:
            label_patient(database, visit.patient, group)
            label_affected_field(database, visit.patient, reference)

        place.in_records("Saving…", store)

    explanation = (
        f"The lesion group of {visit.patient} as confirmed from imaging, never from this test. "
        "Choose one, type your own, or leave it empty for none. A healthy volunteer’s group is "
        f"“{CONTROL_GROUP}”.\n\nFor a study, also give the visual field that your reference "
        "standard found affected."
    )
    parts = label(explanation), form(("&Group", field), ("&Affected field", affected))
    return ask(parent, "Confirmed group and field", *parts, verb="&Save", then=save)


def correct(parent: QWidget, place: Workplace, visit: Listing) -> bool:
    dated = visit.started[:16].replace("T", " ")
    patient, date = QLineEdit(visit.patient), QLineEdit(dated)
    side = menu({text: side for side, text in words.SIDES.items()}, visit.lesion_side)
    echo = label(role="hint")
    everyone, why = place.in_records("Opening…", list_sessions), label()
    visits = sum(each.person == visit.person for each in everyone)
    others = {each.patient for each in everyone if each.simulated == visit.simulated}
    same_person = Choices(
        {
            True: f"The ID was mistyped. Change it for all of this patient’s visits ({visits}).",
            False: "This visit is another person’s. Move it alone.",
        },
        default=True if visits == 1 else None,
    )

    def follow() -> None:
        typed = visible(patient.text())
        same_person.setEnabled(typed != visit.patient)
        joins = typed != visit.patient and typed in others
        why.setText(
            f"Patient {typed} exists already. Why add to their record?"
            if joins
            else "If you change the ID, say why:"
        )
        echo.setText(words.field_served(side.currentData()))

    def save() -> None:
        # Saving a date that is in doubt confirms it.
        new_date = date.text() if date.text() != dated or visit.date_in_doubt else None
        new_patient, new_side = patient.text(), side.currentData()
        same = same_person.chosen() if same_person.isEnabled() else None

        def store(database: Database) -> None:
            from bedside_app.records.upkeep import correct_session

            correct_session(
                database,
                visit.id,
                patient=new_patient,
                same_person=same,
                lesion_side=new_side,
                date=new_date,
            )

        place.in_records("Correcting…", store)

    side.currentIndexChanged.connect(follow)
    patient.textChanged.connect(follow)
    follow()
    explanation = "A correction is logged, and gives a new report."
    if visit.date_in_doubt:
        explanation += " Saving also confirms the date, which is in doubt."
    fields = form(
        ("Patient &ID", patient),
        ("&Date, year first", date),
        ("&Lesion side", side),
    )
    parts = label(explanation), fields, echo, why, same_person
    return ask(parent, "Correct this visit", *parts, verb="&Save", then=save)


def erase(parent: QWidget, place: Workplace, visit: Listing) -> bool:
    def question(database: Database) -> str:
        from bedside_app.records.upkeep import erase_question

        return erase_question(database, visit.patient, key=visit.person)

    asked = f"{place.in_records('Looking…', question)}\n\nBackups and exports are not touched."
    if not confirm(parent, "Erase", asked, "&Erase for good"):
        return False
    from bedside_app.records.upkeep import erase_patient

    erasing = partial(erase_patient, patient=visit.patient, key=visit.person)
    erased = place.in_records("Erasing…", erasing)
    tell(parent, "Erased", f"Patient {visit.patient} is erased.", *erased.notes)
    return True
