"""Commands that look after the records."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bedside_app.cli.options import DataDir
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import describe_side
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import (
    get_session,
    label_affected_field,
    label_patient,
    list_sessions,
)
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.workflows import lazy

Patient = Annotated[str, Argument(help="The patient's ID.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask.")]
YesUnlessInDoubt = Annotated[
    bool, Option("--yes", "-y", help="Do not ask, and refuse if a person must decide something.")
]


def label(
    patient: Patient,
    group: Annotated[str | None, Argument(help="The group from imaging, or control.")] = None,
    affected_field: Annotated[
        str | None,
        Option(help="A study's reference: left, right, both or none. unknown takes it away."),
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Take the group away.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Record a patient's confirmed lesion group, for training, or affected field, for a study."""
    sets_group = clear or group is not None
    if (clear and group is not None) or not (sets_group or affected_field):
        raise BedsideError(
            "Give either a group, as in `bedside label 007 frontal`, or --clear. Or give "
            "--affected-field."
        )
    with Database(data_dir) as database:
        if affected_field:
            known = None if affected_field.strip().lower() == "unknown" else affected_field
            field = label_affected_field(database, patient, known)
            print(f"Patient {patient}'s affected field is {field or 'unknown'}.")
        if sets_group:
            stored = label_patient(database, patient, group)
            print(f"Patient {patient} {f'is labelled {stored}' if stored else 'has no label'}.")


def correct(
    session: Annotated[str, Argument(help="The session's ID.")],
    patient: Annotated[str | None, Option(help="The right patient ID.")] = None,
    same_person: Annotated[
        bool | None,
        Option(
            "--same-person/--other-person",
            help="The ID was mistyped, and changes for all their sessions. Or this session was "
            "misfiled, and moves alone, which is the default if they have others.",
            show_default=False,
        ),
    ] = None,
    lesion_side: Annotated[str | None, Option(help="The right lesion side.")] = None,
    date: Annotated[
        str | None, Option(help='The right date, as 2026-03-31 or "2026-03-31 14:30".')
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Correct a session's patient ID, lesion side or date. The change is logged, and rescored."""

    with Database(data_dir) as database:
        before = get_session(database, session)
        if not lazy.upkeep.correct_session(
            database,
            session,
            patient=patient,
            same_person=same_person,
            lesion_side=lesion_side,
            date=date,
        ):
            raise BedsideError(
                "Nothing to change. Give another --patient, --lesion-side or --date."
            )
        now = get_session(database, session)
        left_behind = list_sessions(database, person=before.person)
    print(f"Patient {now.patient}, {now.started[:10]}: {describe_side(now.lesion_side)}.")
    if left_behind and now.person != before.person and same_person is None:
        print(
            f"Patient {before.patient} keeps {count(len(left_behind), 'other session')}. If that "
            f"is the same person, correct session {left_behind[0].id} too, with --same-person."
        )
    if not database.folder.is_blind:
        print(f"New report: {lazy.sessions.write_report(database.folder, session)}")


def erase(patient: Patient, yes: Yes = False, data_dir: DataDir = None) -> None:
    """Erase a patient's sessions, label and reports for good."""

    # A backup is not upgraded, so that the release that made it can still open it.
    with Database(data_dir, upgrade=not DataFolder.at(data_dir).is_backup) as database:
        if not yes:
            typer.confirm(lazy.upkeep.erase_question(database, patient), abort=True)
        erased = lazy.upkeep.erase_patient(database, patient)
    done = f"Erased {count(erased.sessions, 'session')}."
    print(f"{done} Backups and exports kept elsewhere are not touched.", *erased.notes, sep="\n")


def backup(
    destination: Annotated[Path, Argument(help="A folder, best on another disk.")],
    data_dir: DataDir = None,
) -> None:
    """Copy the records, reports, calibrations, model and norms to a new dated folder."""

    with Database(data_dir, upgrade=False) as database:
        copy = lazy.upkeep.back_up(database, destination)
    print(f"Backed up to {copy}. It was read back, and is whole.")


def restore(
    backup: Annotated[Path, Argument(help="A folder that `bedside backup` made.")],
    yes: YesUnlessInDoubt = False,
    data_dir: DataDir = None,
) -> None:
    """Put a backup in place of the records. What it replaces is kept."""

    folder = DataFolder.at(data_dir)
    plan_with = partial(lazy.upkeep.plan_restore, folder, backup)
    answers = {} if yes else _interview(plan_with, "Restore?")
    print(*lazy.upkeep.restore(folder, backup, answers), sep="\n")


def merge(
    other: Annotated[
        Path, Argument(metavar="FOLDER", help="Another laptop's data folder, or a backup of it.")
    ],
    yes: YesUnlessInDoubt = False,
    data_dir: DataDir = None,
) -> None:
    """Add another laptop's records to these. That folder is only read."""

    folder = DataFolder.at(data_dir)
    plan_with = partial(lazy.upkeep.plan_merge, folder, other)
    answers = {} if yes else _interview(plan_with, "Merge?")
    print(*lazy.upkeep.merge(folder, other, answers), sep="\n")


def _interview(
    plan_with: Callable[[dict[str, str]], lazy.upkeep.Plan], last_question: str
) -> dict[str, str]:
    """Asks all that a restore or a merge must know, and then whether to go ahead."""
    answers: dict[str, str] = {}
    while unasked := (plan := plan_with(answers)).unasked(answers):
        for question in unasked:
            answers[question.key] = _ask(question)
    print(*plan.summary, sep="\n")
    typer.confirm(last_question, abort=True)
    return answers


def _ask(question: lazy.upkeep.Question) -> str:
    codes = {str(number): code for number, code in enumerate(question.options, 1)}
    print(question.text)
    for number, code in codes.items():
        print(f"  {number}. {question.options[code]}")
    default = next((number for number, code in codes.items() if code == question.default), None)
    while (typed := typer.prompt("Choose", default=default).strip()) not in codes:
        print(f"Type {' or '.join(codes)}.")
    return codes[typed]
