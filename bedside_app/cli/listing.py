"""The table that `bedside list` prints."""

from collections.abc import Sequence

from bedside_app.cli.terminal import print_columns
from bedside_app.domain.endings import describe_ending
from bedside_app.domain.names import CONDITIONS
from bedside_app.records.catalogue import Listing
from bedside_app.records.database import Database
from bedside_app.records.glances import Glance, read_glances, sessions_with_misses
from bedside_app.workflows import at_a_glance

_HEADER = (
    *("Patient", "Started", "Lesion", "Protocol", "State", "Conclusion"),
    *(CONDITIONS, "Scored", "Confirmed", "Session"),
)


def print_sessions(database: Database, sessions: Sequence[Listing]) -> None:
    # Reading every result would take seconds in a large clinic.
    glances = read_glances(
        database, sessions_with_misses(database) & {each.id for each in sessions}
    )
    print_columns(_HEADER, (_cells(each, glances.get(each.id)) for each in sessions))


def _cells(session: Listing, glance: Glance | None) -> tuple[str, ...]:
    started = session.started[:16].replace("T", " ")
    findings = [at_a_glance.conclusion(session, glance)] if session.ending else []
    if glance:
        findings += [f"many misses on the {field}" for field in glance.unnoticed]
    return (
        session.patient,
        f"{started} (date in doubt)" if session.date_in_doubt else started,
        session.lesion_side,
        session.protocol,
        describe_ending(session.ending).partition(",")[0],  # without the reason
        "; ".join(findings).lower(),
        session.reliability or "",
        str(session.tests_scored),
        "(simulated)" if session.simulated else session.group or "",
        session.id,
    )
