"""The sessions to export, each with its place among the patient's visits."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import Listing, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from bedside_app.report import Paper

Progress = Callable[[int, int], object]

_DIGEST_CHARACTERS = 12
_LOOKS_ENCODED = re.compile(f".*x[0-9a-f]{{{_DIGEST_CHARACTERS}}}", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    notes: bool  # notes, observations, the examiner, and reasons for a skip, a stop or a void
    dates: bool
    paper: Paper


@dataclass(frozen=True, kw_only=True)
class ExportedSession:
    record: Record
    label: str  # the patient's ID in ASCII letters and digits, never shared with another's
    visit: int  # from 1, among all the patient's sessions, exported or not
    day: int | None  # since the first of them, unless either date is in doubt
    options: ExportOptions


def exported_sessions(
    database: Database,
    chosen: Collection[str],
    options: ExportOptions,
    progress: Progress | None = None,
) -> Iterator[ExportedSession]:
    """Patient by patient, oldest visit first, and one at a time so that memory stays flat."""
    people: dict[str, list[Listing]] = defaultdict(list)
    oldest_first = reversed(list_sessions(database))
    for listing in sorted(oldest_first, key=lambda each: each.simulated):
        people[listing.person].append(listing)
    if gone := set(chosen) - {listing.id for visits in people.values() for listing in visits}:
        raise BedsideError(f"There is no session {min(gone)!r} in {database.folder.root}.")
    done = 0
    named = ((first.patient, first.simulated) for first, *_ in people.values())
    for label, visits in zip(labels(named), people.values(), strict=True):
        first = visits[0]
        for visit, listing in enumerate(visits, 1):
            if listing.id in chosen:
                day = None if visit > 1 and _in_doubt(first, listing) else _days(first, listing)
                record = Record(database, listing)
                yield ExportedSession(
                    record=record, label=label, visit=visit, day=day, options=options
                )
                done += 1
                if progress:
                    progress(done, len(chosen))


def _in_doubt(first: Listing, later: Listing) -> bool:
    return first.date_in_doubt or later.date_in_doubt


def _days(first: Listing, later: Listing) -> int:
    return (date.fromisoformat(later.started[:10]) - date.fromisoformat(first.started[:10])).days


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
