"""The desk's short words for what is stored. The conclusion itself comes from the result."""

from datetime import date
from typing import TYPE_CHECKING

from bedside_app.domain.endings import describe_ending
from bedside_app.domain.names import (
    CONTROL_GROUP,
    LesionSide,
    contralesional_field,
    other_field,
)
from bedside_app.records.catalogue import Listing
from bedside_app.records.glances import Glance

if TYPE_CHECKING:
    from bedside_app.domain.result import ConclusionCode

VOLUNTEER = "Healthy volunteer"
SIDES: dict[LesionSide, str] = {
    "right": "Right hemisphere",
    "left": "Left hemisphere",
    "bilateral": "Both hemispheres",
    "unknown": "Unknown side",
    "none": "No lesion",
}
MODES = {"Presses keys": "keys", "Touches or clicks": "touch", "Points at a card": "card"}
QUESTIONS = {"screen": "Screen", "rapid": "Lesion group", "standard": "Full profile"}
_CONCLUSIONS: dict["ConclusionCode | None", str] = {
    "left_worse": "Left field worse",
    "right_worse": "Right field worse",
    "both_raised": "Both fields impaired",
    "fields_alike": "Fields alike",
    "undecided": "Undecided",
    "not_testable": "Not testable",
    None: "No conclusion yet",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def about_minutes(minutes: float) -> str:
    """The figure comes from simulated people, so a long one is given to five minutes."""
    rounded = 5 * round(minutes / 5) if minutes > 20 else max(round(minutes), 1)
    return f"about {count(rounded, 'minute')}"


def day_of(timestamp: str) -> date:
    return date.fromisoformat(timestamp[:10])


def calendar_day(timestamp: str) -> str:
    day = day_of(timestamp)
    return f"{day.day} {day:%b %Y}"


def when(timestamp: str) -> str:
    today = day_of(timestamp) == date.today()
    return f"Today, {timestamp[11:16]}" if today else calendar_day(timestamp)


def how_long_ago(timestamp: str) -> str:
    days = (date.today() - day_of(timestamp)).days
    if days < 0:
        return calendar_day(timestamp)
    return {0: "today", 1: "yesterday"}.get(days, f"{days:,} days ago")


def question(protocol: str) -> str:
    return QUESTIONS.get(protocol, f"Protocol “{protocol}”")


def ending(visit: Listing) -> str:
    return describe_ending(visit.ending)


def is_volunteer(visit: Listing) -> bool:
    return visit.lesion_side == "none" and visit.group == CONTROL_GROUP


def lesion(visit: Listing) -> str:
    return VOLUNTEER if is_volunteer(visit) else SIDES[visit.lesion_side]


def field_served(side: LesionSide) -> str:
    field = contralesional_field(side)
    return (
        f"The {side} hemisphere serves the {field} field."
        if field
        else "Neither field is singled out."
    )


def conclusion(visit: Listing, glance: Glance | None) -> str:
    if unseen := _fields_in(glance, "unseen"):
        return f"Dots missed on {f'the {unseen[0]}' if len(unseen) == 1 else 'both sides'}"
    return _CONCLUSIONS[visit.conclusion] + ", severe" * bool(_fields_in(glance, "severe"))


def alerts(visit: Listing, glance: Glance | None) -> list[str]:
    """A few words for each thing that a reader must know, the most important first."""
    unseen, contra = _fields_in(glance, "unseen"), contralesional_field(visit.lesion_side)
    ipsi = contra and other_field(contra)
    cause = glance and glance.not_testable_cause
    raised = {
        "Check the lesion side": visit.conclusion == f"{ipsi}_worse" or unseen == [ipsi],
        "Examine for field loss or neglect": bool(unseen),
        "Tasks not understood": cause == "not_understood",
        f"Reliability {visit.reliability}": visit.reliability in ("doubtful", "poor"),
    }
    found = [words for words, holds in raised.items() if holds]
    if glance and not found:
        found = glance.alerts[visit.simulated :][:1]  # a simulated one's first says just that
    return ["Simulated patient"] * visit.simulated + found + ["Date in doubt"] * visit.date_in_doubt


def _fields_in(glance: Glance | None, state: str) -> list[str]:
    return [field for field, own in glance.states.items() if own == state] if glance else []
