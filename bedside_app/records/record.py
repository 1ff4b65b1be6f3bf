"""One stored session, whole."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Event, calibrations
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import Slot, Verdict
from bedside_app.domain.result import Result
from bedside_app.records.catalogue import Listing, get_session
from bedside_app.records.database import Database
from bedside_app.records.event_rows import COLUMNS, from_row
from bedside_app.records.observations import Observation, read_observations
from bedside_app.records.outcomes import read_verdicts
from bedside_app.scoring.scores import score_session

# These live in `sessions` alone, so that a correction has one place to change.
LISTED_FIELDS = {"id", "patient", "started", "lesion_side", "protocol", "simulated"}


class Correction(NamedTuple):
    at: str
    what: str  # "patient" or "lesion_side"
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
        [(stored,)] = self._rows("SELECT info FROM setups WHERE session = ?")
        listed = {field: getattr(self.listing, field) for field in LISTED_FIELDS}
        try:
            return SessionInfo.model_validate(json.loads(stored) | listed)
        except ValueError as error:
            raise BedsideError(f"Session {self.listing.id} is damaged: {error}") from None

    @cached_property
    def events(self) -> list[Event]:
        """The whole log. `events.answers` gives the answers that stand."""
        rows = self._rows(f"SELECT {COLUMNS} FROM events WHERE session = ? ORDER BY position")
        try:
            return list(map(from_row, rows))
        except (ValueError, LookupError, TypeError) as error:
            raise BedsideError(f"Session {self.listing.id} is damaged: {error}") from None

    @cached_property
    def verdicts(self) -> dict[Slot, Verdict]:
        [(stored,)] = self._rows("SELECT verdicts FROM outcomes WHERE session = ?")
        return read_verdicts(stored)

    @cached_property
    def result(self) -> Result:
        """As it was when the session ended, whatever has changed in the software since."""
        [(stored,)] = self._rows("SELECT result FROM outcomes WHERE session = ?")
        return Result.model_validate_json(stored) if stored else self.score()

    @cached_property
    def corrections(self) -> list[Correction]:
        query = "SELECT at, what, old, new FROM corrections WHERE session = ? ORDER BY rowid"
        return list(map(Correction._make, self._rows(query)))

    @cached_property
    def observations(self) -> list[Observation]:
        return read_observations(self.database, self.listing.id)

    @property
    def calibrations(self) -> list[dict[str, Any]]:
        return calibrations(self.info.calibration, self.events)

    def score(self, info: SessionInfo | None = None) -> Result:
        """Afresh from the log. Give `info` to score it with another model or lesion side."""
        return score_session(info or self.info, self.events, self.verdicts, self.listing.ending)

    def _rows(self, query: str) -> list[Any]:
        return self.database.rows(query, self.listing.id)


def load_record(database: Database, session_id: str) -> Record:
    return Record(database, get_session(database, session_id))


def load_records(database: Database, listings: Iterable[Listing]) -> Iterator[Record]:
    """One at a time, so that thousands need no more memory than one."""
    return (Record(database, listing) for listing in listings)
