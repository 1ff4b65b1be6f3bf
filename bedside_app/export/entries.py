"""The sessions to export, each with its place among the patient's visits."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from bedside_app.report import Paper
from bedside_app.report.visits import oldest_first

_DIGEST_CHARACTERS = 12
_LOOKS_ENCODED = re.compile(f".*x[0-9a-f]{{{_DIGEST_CHARACTERS}}}", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Options:
    notes: bool  # free text: notes, and the reasons typed for a skip, a stop or a void
    dates: bool
    paper: Paper


@dataclass(frozen=True, kw_only=True)
class Entry:
    record: Record
    label: str  # the patient's ID in ASCII letters and digits, never shared with another's
    visit: int  # from 1, among all the patient's sessions, exported or not
    day: int  # since the first of them
    options: Options


def entries(database: Database, chosen: Container[str], options: Options) -> Iterator[Entry]:
    """Patient by patient, oldest visit first, and one at a time so that memory stays flat."""
    # A simulated patient is never the real one of the same ID.
    people: dict[tuple[str, bool], list[Listing]] = defaultdict(list)
    for listing in sorted(oldest_first(list_sessions(database)), key=lambda each: each.simulated):
        people[listing.patient, listing.simulated].append(listing)
    for label, visits in zip(labels(people), people.values(), strict=True):
        first = date.fromisoformat(visits[0].started[:10])
        for visit, listing in enumerate(visits, 1):
            if listing.id in chosen:
                day = (date.fromisoformat(listing.started[:10]) - first).days
                record = Record(database, listing)
                yield Entry(record=record, label=label, visit=visit, day=day, options=options)


def labels(people: Iterable[tuple[str, bool]]) -> Iterator[str]:
    """For each (ID, simulated), a label that differs from the rest in more than letter case.

    An ID that can be spelled stays as it is, for whoever had it first. Any other gets a digest.
    """
    taken = set()
    for patient, simulated in people:
        label = re.sub("[^A-Za-z0-9]", "", patient)
        if label != patient or label.lower() in taken or _LOOKS_ENCODED.fullmatch(label):
            digest = hashlib.sha256(f"{simulated:d}{patient}".encode()).hexdigest()
            label = f"{label[:20]}x{digest[:_DIGEST_CHARACTERS]}"
        taken.add(label.lower())
        yield label
