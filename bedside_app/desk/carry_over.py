"""What a new visit takes from a patient's earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from bedside_app.desk.words import day_of
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.glances import read_glances
from bedside_app.workflows import lazy
from bedside_app.workflows.at_a_glance import has_deficit

_DAYS_IN_A_YEAR = 365.25


@dataclass(frozen=True)
class CarriedOver:
    last_visit: Listing
    details: dict[str, Any]  # as in `Details`, without the examiner
    language: str
    brief: bool  # Visits are compared only if their dots last equally long.
    has_deficit: bool


def carry_over(database: Database, patient: str, today: date) -> CarriedOver:
    visits = [each for each in list_sessions(database, patient=patient) if not each.simulated]
    if not visits:
        raise BedsideError(f"Patient {patient} has no earlier visit.")
    infos = [lazy.record.Record(database, visit).info for visit in visits]
    ages, since_stroke = [], []
    for visit, info in zip(visits, infos, strict=True):
        earlier, days = info.details, (today - day_of(visit.started)).days
        # A date that cannot be right says nothing of how much time has passed.
        trusted = days >= 0 and not visit.date_in_doubt
        if earlier.age is not None:
            ages.append(earlier.age + (int(days / _DAYS_IN_A_YEAR) if trusted else 0))
        if earlier.days_since_stroke is not None and trusted:
            since_stroke.append(earlier.days_since_stroke + days)
    updated = {"age": _age(ages), "days_since_stroke": next(iter(since_stroke), None)}
    details = infos[0].details.model_dump(exclude={"examiner"}) | updated
    deficit = has_deficit(visits, read_glances(database, (visit.id for visit in visits)))
    return CarriedOver(visits[0], details, infos[0].language, infos[0].brief, deficit)


def _age(newest_first: Sequence[int]) -> int | None:
    """Today's age, from the age that each earlier visit implies.

    Going by the newest alone, someone seen every few months would never grow older, so an older
    visit may add one year. A larger disagreement is a typing mistake that was corrected later.
    """
    return max((age for age in newest_first if age <= newest_first[0] + 1), default=None)
