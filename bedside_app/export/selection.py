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


@dataclass(frozen=True)
class ExportedSession:
    record: Record
    label: str  # the patient's ID in ASCII letters and digits, never shared with another's
    visit: int  # from 1, among all the patient's sessions, exported or not
    day: int | None  # since the first of them, unless either date is in doubt
    options: ExportOptions


@dataclass(frozen=True)
class Selection:
    """What to export. Iterating reads one session at a time, so that memory stays flat."""

    database: Database
    session_ids: Collection[str]
    options: ExportOptions
    progress: Progress | None

    def __iter__(self) -> Iterator[ExportedSession]:
        """Patient by patient, oldest visit first."""
        people, done = self._visits_by_person(), 0
        named = ((visits[0].patient, visits[0].simulated) for visits in people)
        for label, visits in zip(labels(named), people, strict=True):
            for visit, listing in enumerate(visits, 1):
                if listing.id not in self.session_ids:
                    continue
                record, day = Record(self.database, listing), _days_between(visits[0], listing)
                yield ExportedSession(record, label, visit, day, self.options)
                done += 1
                if self.progress:
                    self.progress(done, len(self.session_ids))

    def _visits_by_person(self) -> list[list[Listing]]:
        """Of everyone, chosen or not. Real people come first, and so keep their IDs as labels."""
        people: dict[str, list[Listing]] = defaultdict(list)
        oldest_first = list_sessions(self.database)[::-1]
        if gone := set(self.session_ids) - {listing.id for listing in oldest_first}:
            raise BedsideError(f"There is no session {min(gone)!r} in {self.database.folder.root}.")
        for listing in sorted(oldest_first, key=lambda each: each.simulated):
            people[listing.person].append(listing)
        return list(people.values())


def _days_between(first: Listing, later: Listing) -> int | None:
    if later is not first and (first.date_in_doubt or later.date_in_doubt):
        return None
    return (date.fromisoformat(later.started[:10]) - date.fromisoformat(first.started[:10])).days


def labels(people: Iterable[tuple[str, bool]]) -> Iterator[str]:
    """For each (ID, simulated), a label that differs from the rest in more than letter case.

    An ID of ASCII letters and digits stays as it is, for whoever had it first. Any other gets a
    digest.
    """
    taken = set()
    for patient, simulated in people:
        label = re.sub("[^A-Za-z0-9]", "", patient)
        if label != patient or label.lower() in taken or _LOOKS_ENCODED.fullmatch(label):
            digest = hashlib.sha256(f"{simulated:d}{patient}".encode()).hexdigest()
            label = f"{label[:20]}x{digest[:_DIGEST_CHARACTERS]}"
        taken.add(label.lower())
        yield label
