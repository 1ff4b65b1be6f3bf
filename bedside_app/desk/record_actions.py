"""What the buttons of a patient's page do. Those that change the records return True if so."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QApplication, QLineEdit

from bedside_app.desk import words
from bedside_app.desk.context import Context, local_paper
from bedside_app.desk.dialogs import ask, confirm, inform
from bedside_app.desk.tracker_menu import TrackerMenu
from bedside_app.desk.widgets import Choices, form, label, menu, text_box
from bedside_app.domain.names import CONTROL_GROUP, visible
from bedside_app.records.catalogue import (
    AFFECTED_FIELDS,
    Listing,
    label_affected_field,
    label_patient,
    list_sessions,
)
from bedside_app.records.database import Database
from bedside_app.workflows import lazy

Action = Callable[[Context, Listing], object]


def open_report(context: Context, visit: Listing) -> None:
    context.open_file(_issue_report(context, visit))


def open_pdf(context: Context, visit: Listing) -> None:
    report = _issue_report(context, visit)
    context.open_file(lazy.report.pdf_of(report, local_paper()))


def _issue_report(context: Context, visit: Listing) -> Path:
    return context.run_on_records(
        "Making the report…", lambda db: lazy.report.issue_report(db, visit.id)
    )


def open_family_page(context: Context, visit: Listing) -> None:
    pdf = context.run_on_records(
        "Making the family’s page…", lambda db: lazy.report.family_pdf(db, visit.id, local_paper())
    )
    context.open_file(pdf)


def copy_note(context: Context, visit: Listing) -> None:
    note = context.run_on_records(
        "Writing the note…",
        lambda db: lazy.report.chart_note(lazy.record.load_record(db, visit.id)),
    )
    if clipboard := QApplication.clipboard():
        clipboard.setText(note)
        context.status.setText(f"The note on {visit.patient} is copied. Paste it into the chart.")


def add_observation(context: Context, visit: Listing) -> bool:
    box = text_box("For example: looked toward the dots at first, and tired near the end")

    def add() -> None:
        text = box.toPlainText()
        context.run_on_records(
            "Saving…", lambda db: lazy.observations.add_observation(db, visit.id, text)
        )

    explanation = "It goes into this visit’s report and note, and cannot be changed afterwards."
    return ask(context.pages, "Add an observation", label(explanation), box, verb="&Add", then=add)


def ask_how_to_resume(context: Context, visit: Listing) -> str | None:
    """Returns the response mode, or None if the examiner cancels."""

    def look_ahead(database: Database) -> tuple[str, str]:
        unsaved = lazy.sessions.preview_resuming(database, visit.id)
        return unsaved.response_mode, words.usual_and_longest(unsaved.outlook())

    before, minutes = context.run_on_records("Opening…", look_ahead)
    mode = menu(words.MODES, before)
    explanation = (
        f"Patient {visit.patient} goes on from the last answer, and no trial is repeated. "
        f"The rest takes {minutes}. You can stop at any time."
    )
    fields = form(
        ("The patient &answers", mode),
        ("Patient’s displa&y", context.screen_menu()),
        ("Eye trac&ker", TrackerMenu(context)),
    )
    agreed = ask(context.pages, "Go on with this visit", label(explanation), fields, verb="&Go on")
    return mode.currentData() if agreed else None


def enter_group(context: Context, visit: Listing) -> bool:
    def known_groups(database: Database) -> list[str]:
        in_use = {listing.group for listing in list_sessions(database) if listing.group}
        return ["", *lazy.prediction.load_model(None).groups, CONTROL_GROUP, *sorted(in_use)]

    groups = menu(dict.fromkeys(context.run_on_records("Opening…", known_groups)))
    groups.setEditable(True)
    groups.setCurrentText(visit.group or "")

    references = {"Not known": None} | {name.capitalize(): name for name in AFFECTED_FIELDS}
    affected = menu(references, visit.affected_field)

    def save() -> None:
        group, reference = groups.currentText().strip() or None, affected.currentData()

        def store(database: Database) -> None:
            label_patient(database, visit.patient, group)
            label_affected_field(database, visit.patient, reference)

        context.run_on_records("Saving…", store)

    explanation = (
        f"The lesion group of {visit.patient} as confirmed from imaging, never from this test. "
        "Choose one, type your own, or leave it empty for none. A healthy volunteer’s group is "
        f"“{CONTROL_GROUP}”.\n\nFor a study, also give the visual field that your reference "
        "standard found affected."
    )
    parts = label(explanation), form(("&Group", groups), ("&Affected field", affected))
    return ask(context.pages, "Confirmed group and field", *parts, verb="&Save", then=save)


def correct(context: Context, visit: Listing) -> bool:
    stored_date = visit.started[:16].replace("T", " ")
    patient, date = QLineEdit(visit.patient), QLineEdit(stored_date)
    side = menu(words.SIDE_CHOICES, visit.lesion_side)
    side_hint, reason_prompt = label(role="hint"), label()
    everyone = context.run_on_records("Opening…", list_sessions)
    visits = sum(each.person == visit.person for each in everyone)
    known_ids = {each.patient for each in everyone if each.simulated == visit.simulated}
    same_person = Choices(
        {
            True: f"The ID was mistyped. Change it for all of this patient’s visits ({visits}).",
            False: "This visit is another person’s. Move it alone.",
        },
        default=True if visits == 1 else None,
    )

    def update_hints() -> None:
        typed = visible(patient.text())
        same_person.setEnabled(typed != visit.patient)
        joins = typed != visit.patient and typed in known_ids
        reason_prompt.setText(
            f"Patient {typed} exists already. Why add to their record?"
            if joins
            else "If you change the ID, say why:"
        )
        side_hint.setText(words.field_served(side.currentData()))

    def save() -> None:
        # Saving a date that is in doubt confirms it.
        new_date = date.text() if date.text() != stored_date or visit.date_in_doubt else None
        new_patient, new_side = patient.text(), side.currentData()
        same = same_person.chosen() if same_person.isEnabled() else None
        context.run_on_records(
            "Correcting…",
            lambda database: lazy.upkeep.correct_session(
                database,
                visit.id,
                patient=new_patient,
                same_person=same,
                lesion_side=new_side,
                date=new_date,
            ),
        )

    side.currentIndexChanged.connect(update_hints)
    patient.textChanged.connect(update_hints)
    update_hints()
    explanation = "A correction is logged, and gives a new report."
    if visit.date_in_doubt:
        explanation += " Saving also confirms the date, which is in doubt."
    fields = form(("Patient &ID", patient), ("&Date, year first", date), ("&Lesion side", side))
    parts = label(explanation), fields, side_hint, reason_prompt, same_person
    return ask(context.pages, "Correct this visit", *parts, verb="&Save", then=save)


def erase(context: Context, visit: Listing) -> bool:
    question = context.run_on_records(
        "Looking…", lambda db: lazy.upkeep.erase_question(db, visit.patient, key=visit.person)
    )
    text = f"{question}\n\nBackups and exports are not touched."
    if not confirm(context.pages, "Erase", text, "&Erase for good"):
        return False
    erased = context.run_on_records(
        "Erasing…", lambda db: lazy.upkeep.erase_patient(db, visit.patient, key=visit.person)
    )
    inform(context.pages, "Erased", f"Patient {visit.patient} is erased.", *erased.notes)
    return True
