"""The table that `bedside list` prints."""

from collections.abc import Mapping, Sequence

from bedside_app.cli.terminal import print_columns
from bedside_app.domain.endings import describe_ending
from bedside_app.domain.names import CONDITIONS
from bedside_app.records.catalogue import Listing
from bedside_app.records.glances import Glance
from bedside_app.workflows import at_a_glance

_HEADER = (
    *("Patient", "Started", "Lesion", "Protocol", "State", "Conclusion", "Change"),
    *(CONDITIONS, "Scored", "Confirmed", "Session"),
)


def print_sessions(sessions: Sequence[Listing], glances: Mapping[str, Glance]) -> None:
    print_columns(_HEADER, (_cells(each, glances.get(each.id)) for each in sessions))


def _cells(session: Listing, glance: Glance | None) -> tuple[str, ...]:
    started = session.started[:16].replace("T", " ")
    found = f"{at_a_glance.conclusion(session, glance)} {at_a_glance.extent(session, glance)}"
    findings = [found.strip()] if session.conclusion else []
    if glance:
        findings += [f"many misses on the {field}" for field in glance.unnoticed]
    return (
        session.patient,
        f"{started} (date in doubt)" if session.date_in_doubt else started,
        session.lesion_side,
        session.protocol,
        describe_ending(session.ending).partition(",")[0],  # without the reason
        "; ".join(findings).lower(),
        at_a_glance.change(glance).lower(),
        session.reliability or "",
        str(session.tests_scored),
        "(simulated)" if session.simulated else session.group or "",
        session.id,
    )
