"""What the still figures showed of each part of a field."""

from bedside_app.domain.names import PARTS, Field, Part
from bedside_app.domain.result import PartState, Result


def checked_parts(result: Result, field: Field) -> dict[Part, PartState]:
    """Answers that cannot be trusted show nothing about any part."""
    if result.not_testable_cause == "untrustworthy":
        return dict.fromkeys(PARTS, "unchecked")
    return result.fields[field].parts


def missed_parts(result: Result, field: Field) -> list[Part]:
    return [part for part, state in checked_parts(result, field).items() if state == "missed"]
