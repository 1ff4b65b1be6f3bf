"""Stored sessions for the tests of reports and exports."""

from pypdf import PdfReader

from bedside_app.records.database import Database
from models.lesion.model import ErrorRate, LesionModel, Validation, reference_model
from tests.support.patients import SETTINGS, answer, start


def store(data_dir, respond=None, count=10_000, *, on=None, stop=None, **options):
    """A session of `count` answers at most, dated `on`. Returns its ID."""
    with start(data_dir=data_dir, **options) as session:
        unsynced(session)
        if respond:
            answer(session, respond, count)
        if stop is not None:
            session.stop(stop)
    if on:
        with Database(data_dir) as database, database.transaction() as connection:
            query = "UPDATE sessions SET started = ?, not_before = NULL WHERE id = ?"
            connection.execute(query, (f"{on}T10:00:00+01:00", session.id))
    return session.id


def unsynced(session):
    """These tests are not about power cuts, so they need not wait for the disk."""
    session._journal._database.connection.execute("PRAGMA synchronous = OFF")


def clinic_model(**changes):
    reference, error = reference_model(), ErrorRate(error=0.31, low=0.2, high=0.45)
    own = {
        "basis": "clinic",
        "no_deficit_groups": [],
        "normal": None,
        "group_counts": dict.fromkeys(reference.groups, 12),
        "validation": Validation(
            error_by_length=[error] * len(reference.order), majority_error=0.75, beats_chance=True
        ),
        "norms": {
            name: {"mean": task.assumed_log_normal, "sd": 0.17, "controls": 20}
            for name, task in SETTINGS.tasks.items()
        },
    }
    return LesionModel.model_validate(reference.model_dump() | own).model_copy(update=changes)


def pdf_pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
