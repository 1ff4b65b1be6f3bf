"""One stored session, whole."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from pydantic import BaseModel, SkipValidation

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event, calibrations
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Slot, Verdict
from bedside_app.domain.result import Result
from bedside_app.domain.settings import Settings, stimulus_differences
from bedside_app.records.blinding import BlindError, hides_result
from bedside_app.records.catalogue import Listing, get_session, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.earlier import EarlierVisit, digest_of_visits, visits_before
from bedside_app.records.event_rows import COLUMNS, from_row
from bedside_app.records.observations import Observation, read_observations
from bedside_app.records.outcomes import read_verdicts
from bedside_app.scoring.change import FIRST_VISIT, Baseline, History
from bedside_app.scoring.scores import score_session
from models.comparison.norms import Norms
from models.lesion.model import LesionModel

# These fields of SessionInfo are stored in `sessions` alone, so a correction changes one place.
LISTED_FIELDS = ("id", "patient", "started", "lesion_side", "protocol", "simulated")
# Validating these is slow and most sessions have the same ones, so each is validated only once.
_SHARED: dict[str, type[BaseModel]] = {"settings": Settings, "model": LesionModel, "norms": Norms}
_SETUP = """
    SELECT json_remove(info, '$.settings', '$.model', '$.norms'), json_extract(info, '$.settings'),
           json_extract(info, '$.model'), json_extract(info, '$.norms')
    FROM setups WHERE session = ? AND json_valid(info)
"""
_EARLIER_VISITS_CHANGED = (
    "The record of earlier visits has changed, so the change since then was worked out again."
)


class _InfoOfCheckedParts(SessionInfo):
    """Validates the rest of a session's setup, once the shared parts have been validated."""

    settings: SkipValidation[Settings]
    model: SkipValidation[LesionModel]


class Correction(NamedTuple):
    at: str
    what: str  # "patient", "lesion_side" or "started"
    old: str
    new: str


@dataclass(frozen=True)
class Record:
    """Each part is read when first used, so the database must still be open then."""

    database: Database
    listing: Listing

    @property
    def group(self) -> str | None:
        return self.listing.group

    @cached_property
    def info(self) -> SessionInfo:
        listed = {field: getattr(self.listing, field) for field in LISTED_FIELDS}
        with self.reading():
            [(own, *shared)] = self._rows(_SETUP)
            parts = {name: _shared(name, text) for name, text in zip(_SHARED, shared, strict=True)}
            if not (parts["settings"] and parts["model"]):
                raise LookupError("every session has settings and a model")
            checked = _InfoOfCheckedParts.model_validate(json.loads(own) | parts | listed)
            return SessionInfo.model_construct(**vars(checked))

    @cached_property
    def events(self) -> list[Event]:
        """The whole log. `events.answers` gives the answers that were not undone."""
        self.database.verify_session(self.listing.id)
        return self.events_where("TRUE")

    def events_where(self, condition: str) -> list[Event]:
        """The events that meet an SQL condition. It is quick, since no checksum is verified."""
        query = f"SELECT {COLUMNS} FROM events WHERE session = ? AND {condition} ORDER BY position"
        with self.reading():
            return list(map(from_row, self._rows(query)))

    @cached_property
    def verdicts(self) -> dict[Slot, Verdict]:
        with self.reading():
            [(stored,)] = self._rows("SELECT verdicts FROM outcomes WHERE session = ?")
            return read_verdicts(stored)

    @cached_property
    def result(self) -> Result:
        """The result as it was when the session ended, whatever has changed in the software since.

        Only its `change` is kept up to date, since earlier visits can be corrected, merged in or
        erased. An open session is scored afresh.
        """
        self.refuse_if_blind()
        with self.reading():
            [(stored,)] = self._rows("SELECT result FROM outcomes WHERE session = ?")
            if not stored:
                return self.score()
            result = Result.model_validate_json(stored)
            if result.change_basis == digest_of_visits(self.earlier_visits):
                return result
            change = self.score().change
        if change == result.change:
            return result
        return result.model_copy(update={"change": change}).revised(_EARLIER_VISITS_CHANGED)

    @cached_property
    def history(self) -> History:
        load = partial(_baseline, self.database)
        return history_from(self.earlier_visits, self.info.settings, load)

    @cached_property
    def earlier_visits(self) -> list[EarlierVisit]:
        """The person's earlier visits that scored any test, newest first."""
        return visits_before(self.database.rows, self.listing.person, self.listing.id)

    @cached_property
    def corrections(self) -> list[Correction]:
        query = "SELECT at, what, old, new FROM corrections WHERE session = ? ORDER BY rowid"
        return list(map(Correction._make, self._rows(query)))

    @cached_property
    def observations(self) -> list[Observation]:
        return read_observations(self.database, self.listing.id)

    @property
    def calibrations(self) -> list[dict[str, Any]]:
        return calibrations(self.info.calibration, self.events_where("type = 'resume'"))

    def score(self, info: SessionInfo | None = None) -> Result:
        """Scores the log afresh. Give `info` to use another model or lesion side."""
        self.refuse_if_blind()
        ending = self.listing.ending
        return score_session(info or self.info, self.events, self.verdicts, ending, self.history)

    @property
    def blind(self) -> bool:
        return hides_result(self.database.folder, simulated=self.listing.simulated)

    def refuse_if_blind(self) -> None:
        if self.blind:
            raise BlindError

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reports any failure to parse what is stored as damage to the records."""
        try:
            yield
        except BedsideError:
            raise
        except ValueError, LookupError, TypeError:
            get_session(self.database, self.listing.id)  # it may have been erased meanwhile
            raise self.database.damaged_session(self.listing.id) from None

    def _rows(self, query: str) -> list[Any]:
        return self.database.rows(query, self.listing.id)


@lru_cache(maxsize=64)
def _shared(name: str, stored: str | None) -> Any:
    return stored and _SHARED[name].model_validate(json.loads(stored))


def _baseline(database: Database, session_id: str) -> Baseline:
    record = load_record(database, session_id)
    return Baseline(record.info, record.events, record.verdicts)


def history_from(
    visits: Sequence[EarlierVisit], settings: Settings, load: Callable[[str], Baseline]
) -> History:
    """The two visits that a session with these settings is compared with.

    They are the latest with the same stimulus and no poor testing conditions. A visit without a
    conclusion is used only if there are too few others.
    """
    trusted = [visit for visit in visits if visit.reliability != "poor"]
    found: list[Baseline] = []
    for visit in sorted(trusted, key=lambda each: each.conclusion in (None, "undecided")):
        try:
            loaded = load(visit.id)
        except BedsideError:  # it is damaged, and says so when it is opened itself
            continue
        stimulus = loaded.info.settings.stimulus_signature()
        if not stimulus_differences(stimulus, settings.stimulus_signature()):
            found.append(loaded)
        if len(found) == 2:
            break
    return History(digest_of_visits(visits), *found)


def history_of_patient(
    database: Database, patient: str, settings: Settings, *, simulated: bool
) -> History:
    """The visits to compare with, for a session with these settings that is about to begin."""
    own = [each for each in list_sessions(database, patient=patient) if each.simulated == simulated]
    if not own:
        return FIRST_VISIT
    visits = visits_before(database.rows, own[0].person)
    return history_from(visits, settings, partial(_baseline, database))


def load_record(database: Database, session_id: str) -> Record:
    return Record(database, get_session(database, session_id))


def load_records(database: Database, listings: Iterable[Listing]) -> Iterator[Record]:
    """One at a time, so that thousands need no more memory than one."""
    return (Record(database, listing) for listing in listings)
