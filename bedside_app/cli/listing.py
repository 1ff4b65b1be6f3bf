"""`bedside list`."""

from typing import Annotated

from typer import Argument

from bedside_app.cli.options import AsJson, DataDir
from bedside_app.cli.output import print_columns, print_json
from bedside_app.domain.names import CONDITIONS
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.glances import Glance, read_glances, sessions_with_misses
from bedside_app.workflows import at_a_glance

_HEADER = (
    *("Patient", "Started", "Lesion", "Protocol", "State", "Conclusion"),
    *(CONDITIONS, "Scored", "Confirmed", "Session"),
)


def list_(
    search: Annotated[str, Argument(help="Part of an ID, a date or a group.")] = "",
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """List sessions, newest first."""
    with Database(data_dir) as database:
        sessions = list_sessions(database, search=search)
        if as_json:
            print_json([_as_dict(each) for each in sessions])
        elif not sessions:
            matching = f" match {search!r}" if search else ""
            print(f"No sessions{matching} in {database.folder.root}.")
        else:
            # Reading every result would take seconds in a large clinic.
            with_misses = sessions_with_misses(database) & {each.id for each in sessions}
            glances = read_glances(database, with_misses)
            print_columns(_HEADER, (_cells(each, glances.get(each.id)) for each in sessions))


def _as_dict(session: Listing) -> dict[str, object]:
    """In a blind study, the tests left or the reason for ending would give the result away."""
    if session.tests_scored is not None:
        return session._asdict()
    return session._asdict() | {"tests_left": None, "ending": session.ending and "hidden"}


def _cells(session: Listing, glance: Glance | None) -> tuple[str, ...]:
    started = session.started[:16].replace("T", " ")
    findings = [at_a_glance.conclusion(session, glance)] if session.ending else []
    if glance:
        findings += map(at_a_glance.many_misses, glance.unnoticed)
    return (
        session.patient,
        f"{started} (date in doubt)" if session.date_in_doubt else started,
        session.lesion_side,
        session.protocol,
        at_a_glance.ending_without_reason(session),
        "; ".join(findings).lower(),
        session.reliability or "",
        "" if session.tests_scored is None else str(session.tests_scored),
        "(simulated)" if session.simulated else session.group or "",
        session.id,
    )
