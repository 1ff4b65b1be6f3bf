"""Notices a clock that is behind the records, and keeps it from reordering visits."""

import sqlite3
from collections.abc import Iterable
from datetime import datetime

from bedside_app.domain.clock import now
from bedside_app.records.database import Database


def clock_warning(database: Database, at: str | None = None) -> str | None:
    """What to tell the examiner before a new session, if a stored one is dated after now."""
    at = at or now()
    query = """
        SELECT id, started FROM sessions WHERE julianday(started) > julianday(?)
        ORDER BY julianday(started) DESC LIMIT 1
    """
    for session, started in database.rows(query, at):
        zone = datetime.fromisoformat(at).tzinfo
        latest = datetime.fromisoformat(started).astimezone(zone)
        return (
            f"This computer's clock says {at[:10]} {at[11:16]}, but session {session} is dated "
            f"later, {latest:%Y-%m-%d %H:%M}. Set the clock or, if it is right, correct that "
            "session's date (`bedside correct --date`). A session that begins now still counts as "
            "the later one, and its date is marked as in doubt."
        )
    return None


def mark_dates_in_doubt(connection: sqlite3.Connection, sessions: Iterable[str]) -> None:
    """Sets `not_before` for each of these that is dated before one that was stored earlier."""
    wanted, updates = set(sessions), []
    latest_day, latest = 0.0, None
    query = "SELECT id, started, coalesce(julianday(started), 0) FROM sessions ORDER BY rowid"
    for session, started, day in connection.execute(query):
        if session in wanted:
            updates.append((latest if day < latest_day else None, session))
        if day > latest_day:
            latest_day, latest = day, started
    connection.executemany("UPDATE sessions SET not_before = ? WHERE id = ?", updates)


def lift_doubts_from(connection: sqlite3.Connection, started: str) -> None:
    """A session's date was corrected or erased, so it no longer puts those after it in doubt."""
    query = "SELECT id FROM sessions WHERE not_before = ?"
    if doubted := [session for (session,) in connection.execute(query, (started,))]:
        mark_dates_in_doubt(connection, doubted)
