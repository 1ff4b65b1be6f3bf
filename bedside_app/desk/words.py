"""How the desk words dates, lesion sides and the other facts of a visit."""

from datetime import date
from typing import TYPE_CHECKING

from bedside_app.desk.questions import question_of
from bedside_app.domain.endings import describe_ending
from bedside_app.domain.names import CONTROL_GROUP, LesionSide, contralesional_field
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import Listing
from bedside_app.workflows.at_a_glance import ending_without_reason, is_hidden

if TYPE_CHECKING:
    from bedside_app.session import Outlook

VOLUNTEER = "Healthy volunteer"
SIDES: dict[LesionSide, str] = {
    "right": "Right hemisphere",
    "left": "Left hemisphere",
    "bilateral": "Both hemispheres",
    "unknown": "Unknown side",
    "none": "No lesion",
}
SIDE_CHOICES = {text: side for side, text in SIDES.items()}
MODES = {"Presses keys": "keys", "Touches or clicks": "touch", "Points at a card": "card"}


def usual_and_longest(outlook: Outlook) -> str:
    usual = max(round(outlook.minutes_left), 1)
    longest = max(round(outlook.longest_minutes_left), usual)
    return f"about {count(usual, 'minute')}, {longest} at most"


def day_of(timestamp: str) -> date:
    return date.fromisoformat(timestamp[:10])


def calendar_day(timestamp: str) -> str:
    day = day_of(timestamp)
    return f"{day.day} {day:%b %Y}"


def is_today(timestamp: str) -> bool:
    return day_of(timestamp) == date.today()


def when(timestamp: str) -> str:
    return f"Today, {timestamp[11:16]}" if is_today(timestamp) else calendar_day(timestamp)


def how_long_ago(timestamp: str) -> str:
    days = (date.today() - day_of(timestamp)).days
    if days < 0:
        return calendar_day(timestamp)
    return {0: "today", 1: "yesterday"}.get(days, f"{days:,} days ago")


def question_and_ending(visit: Listing) -> str:
    """A blind examiner is not told why a session ended early, since that is its result."""
    ending = ending_without_reason(visit) if is_hidden(visit) else describe_ending(visit.ending)
    return f"{question_of(visit.protocol).title}, {ending}"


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
