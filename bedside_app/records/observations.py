"""What the examiner writes about a session afterwards."""

from typing import NamedTuple

from bedside_app.domain.clock import now
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import MAX_TEXT_CHARACTERS
from bedside_app.records.catalogue import get_session
from bedside_app.records.database import Database


class Observation(NamedTuple):
    at: str
    text: str


def add_observation(database: Database, session_id: str, text: str) -> Observation:
    """Observations are only ever added. The session's next report shows them."""
    session, added = get_session(database, session_id), Observation(now(), text.strip())
    if not 0 < len(added.text) <= MAX_TEXT_CHARACTERS:
        raise BedsideError(f"An observation needs 1 to {MAX_TEXT_CHARACTERS:,} characters.")
    with database.transaction() as connection:
        connection.execute(
            "INSERT OR IGNORE INTO observations VALUES (?, ?, ?)", (session.id, *added)
        )
    return added


def read_observations(database: Database, session_id: str) -> list[Observation]:
    """Oldest first."""
    query = "SELECT at, text FROM observations WHERE session = ? ORDER BY julianday(at), rowid"
    return list(map(Observation._make, database.rows(query, session_id)))
