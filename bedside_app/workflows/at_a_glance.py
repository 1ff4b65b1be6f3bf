"""A visit's result in a few words, for the desk's lists and `bedside list`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from bedside_app.domain.endings import describe_ending
from bedside_app.domain.names import CONDITIONS, Field, only_ipsilesional
from bedside_app.records.catalogue import Listing
from bedside_app.records.glances import Glance

if TYPE_CHECKING:
    from bedside_app.domain.result import ChangeCode, ConclusionCode

_CONCLUSIONS: dict[ConclusionCode | None, str] = {
    "left_worse": "Left field worse",
    "right_worse": "Right field worse",
    "both_raised": "Both fields impaired",
    "fields_alike": "Fields alike",
    "alike_so_far": "Alike so far",
    "undecided": "Undecided",
    "not_testable": "Not testable",
    None: "No conclusion yet",
}
_CHANGES: dict[ChangeCode | None, str] = {
    "improved": "Improved",
    "worsened": "Worsened",
    "steady": "Steady",
    "cannot_say": "Cannot say",
    None: "",
}
_MOST_TASKS_NAMED = 2


def is_hidden(visit: Listing) -> bool:
    """Only a blind study leaves a visit that has ended without a conclusion."""
    return visit.ending is not None and visit.conclusion is None


def ending_without_reason(visit: Listing) -> str:
    return describe_ending(visit.ending).partition(",")[0]


def conclusion(visit: Listing, glance: Glance | None) -> str:
    if is_hidden(visit):
        return "Hidden by the blind study"
    words = _CONCLUSIONS[visit.conclusion]
    if glance is None:
        return words
    if unseen := glance.fields_in("unseen"):
        return f"Dots not seen {_on(unseen)}"
    return f"{words} (severe)" if glance.fields_in("severe") else words


def extent(visit: Listing, glance: Glance | None) -> str:
    """Which tasks the conclusion rests on, or how much of a field went unseen."""
    if glance is None:
        return ""
    if unseen := glance.fields_in("unseen"):
        if impaired := glance.fields_in("impaired", "severe"):
            return f"and impaired {_on(impaired)}"
        partly = any("seen" in glance.parts[field].values() for field in unseen)
        return "in part of the field" if partly else ""
    if visit.conclusion == "undecided":
        return ""
    finding = "alike" if visit.conclusion in ("fields_alike", "alike_so_far") else visit.conclusion
    tasks = glance.tasks_with(finding)
    if len(tasks) > _MOST_TASKS_NAMED:
        return f"on {len(tasks)} of {len(glance.tasks)} tasks"
    return f"on {' and '.join(tasks)}" if tasks else ""


def many_misses(field: Field) -> str:
    return f"Many misses on the {field}"


def change(glance: Glance | None) -> str:
    return _CHANGES[glance.change if glance else None]


def alerts(visit: Listing, glance: Glance | None) -> list[str]:
    """A few words for each thing that a reader must know, the most important first."""
    found = ["Simulated patient"] if visit.simulated else []
    if glance:
        found += _alerts_about_fields(visit, glance)
    if visit.reliability in ("doubtful", "poor"):
        found.append(f"{CONDITIONS} {visit.reliability}")
    if glance and glance.not_understood:
        found.append("A task was not understood")
    if glance and glance.revised:
        found.append("Result revised")
    if glance and glance.resumed_on_another_day:
        found.append("Resumed on another day")
    if visit.date_in_doubt:
        found.append("Date in doubt")
    return found


def _alerts_about_fields(visit: Listing, glance: Glance) -> Iterator[str]:
    unseen = glance.fields_in("unseen")
    affected = unseen or glance.fields_in("impaired", "severe") or glance.unnoticed
    if only_ipsilesional(affected, visit.lesion_side):
        yield "Check the lesion side"
    for field in glance.unnoticed:
        advice = "" if field in glance.known_loss else ": examine for neglect"
        yield many_misses(field) + advice
    if set(unseen) - set(glance.known_loss):
        yield "Examine for field loss or neglect"
    if glance.known_loss:
        yield f"Field loss or neglect recorded {_on(glance.known_loss)}"


def _on(fields: Sequence[Field]) -> str:
    return f"on the {fields[0]}" if len(fields) == 1 else "on both sides"


def has_deficit(visits: Sequence[Listing], glances: Mapping[str, Glance]) -> bool:
    """Whether one of these visits, newest first, found a deficit that no later one cleared."""
    cleared_since: set[str] = set()
    for glance in (glances[visit.id] for visit in visits if visit.id in glances):
        if glance.fields_in("impaired", "severe"):
            affected = glance.tasks_with("left_worse", "right_worse", "both_raised")
            if not affected or not cleared_since.issuperset(affected):
                return True
        cleared_since.update(glance.tasks_with("alike"))
    return False
