"""Checks against the records, before the desk starts a session."""

from datetime import datetime

from bedside_app.desk import words
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CONTROL_GROUP
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.clock import clock_warning
from bedside_app.records.database import Database


def require_one_role(database: Database, patient: str, volunteer: bool) -> None:
    """Refuses to use one ID for both a patient and a volunteer.

    The label `control` belongs to the person, and puts every visit of theirs into the norms.
    """
    visits = list_sessions(database, patient=patient)
    if volunteer and any(
        visit.lesion_side != "none" or visit.group not in (None, CONTROL_GROUP) for visit in visits
    ):
        raise BedsideError(f"The ID {patient} is a patient’s. Give the volunteer another.")
    if not volunteer and any(map(words.is_volunteer, visits)):
        raise BedsideError(
            f"The ID {patient} is a healthy volunteer’s, so this visit would enter your norms. "
            f"Choose {words.VOLUNTEER} as the lesion side, or give the patient another ID."
        )


def describe_clock_problem(database: Database) -> str | None:
    """`clock_warning` in the desk's terms, which have no session IDs and no commands."""
    if not clock_warning(database):
        return None
    latest = max(list_sessions(database), key=lambda visit: datetime.fromisoformat(visit.started))
    present = datetime.now().isoformat()
    return (
        f"This computer’s clock says {words.calendar_day(present)}, {present[11:16]}. But a visit "
        f"of patient {latest.patient} is dated later: {words.calendar_day(latest.started)}, "
        f"{latest.started[11:16]}.\n\nSet the clock first. If it is right, open that visit and "
        "choose Correct. A session that starts now still counts as the later one, and its date is "
        "marked as in doubt."
    )
