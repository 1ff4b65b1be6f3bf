"""Commands that look after the records."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bedside_app.cli.options import AsJson, DataDir
from bedside_app.cli.terminal import print_columns
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import describe_side
from bedside_app.records.catalogue import LIST_HEADER, get_session, label_patient, list_sessions
from bedside_app.records.database import Database

Patient = Annotated[str, Argument(help="The patient's ID.")]


def list_(
    search: Annotated[str, Argument(help="Part of an ID, a date or a group.")] = "",
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """List sessions, newest first."""
    with Database(data_dir) as database:
        sessions = list_sessions(database, search=search)
    if as_json:
        print(json.dumps([session._asdict() for session in sessions], indent=1))
    elif not sessions:
        print(f"No sessions{f' match {search!r}' if search else ''} in {database.folder.root}.")
    else:
        print_columns(LIST_HEADER, (session.cells() for session in sessions))


def label(
    patient: Patient,
    group: Annotated[str | None, Argument(help="The group from imaging, or control.")] = None,
    clear: Annotated[bool, Option("--clear", help="Take the label away.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Record a patient's confirmed lesion group, for training."""
    if clear == (group is not None):
        raise BedsideError("Give either a group, as in `bedside label 007 frontal`, or --clear.")
    with Database(data_dir) as database:
        stored = label_patient(database, patient, group)
    print(
        f"Patient {patient} is labelled {stored}." if stored else f"Patient {patient} has no label."
    )


def correct(
    session: Annotated[str, Argument(help="The session's ID.")],
    patient: Annotated[str | None, Option(help="The right patient ID.")] = None,
    lesion_side: Annotated[str | None, Option(help="The right lesion side.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Correct a session's patient ID or lesion side. The change is logged, and rescored."""
    from bedside_app.records.upkeep import correct_session
    from bedside_app.workflows.sitting import report_on

    with Database(data_dir) as database:
        if not correct_session(database, session, patient=patient, lesion_side=lesion_side):
            raise BedsideError("Nothing to change. Give another --patient or --lesion-side.")
        now = get_session(database, session)
    print(f"Patient {now.patient}: {describe_side(now.lesion_side)}.")
    print(f"New report: {report_on(database.folder, session)}")


def erase(
    patient: Patient,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Erase a patient's sessions, label and reports for good."""
    from bedside_app.records.upkeep import erase_patient, erase_question

    with Database(data_dir) as database:
        if not yes:
            typer.confirm(erase_question(database, patient), abort=True)
        count = erase_patient(database, patient)
    print(f"Erased {count} session(s). Backups and exports kept elsewhere are not touched.")


def backup(
    destination: Annotated[Path, Argument(help="A folder, best on another disk.")],
    data_dir: DataDir = None,
) -> None:
    """Copy the records, reports, calibrations and model to a new dated folder."""
    from bedside_app.records.upkeep import back_up

    with Database(data_dir) as database:
        print(f"Backed up to {back_up(database, destination)}. Open it with --data-dir.")


def register(app: typer.Typer) -> None:
    app.command("list", rich_help_panel="Records")(list_)
    for command in (label, correct, erase, backup):
        app.command(rich_help_panel="Records")(command)
