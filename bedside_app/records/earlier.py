"""A person's earlier visits. Light to import, so that a list can tell whether they changed."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bedside_app.records.catalogue import NEWEST_FIRST
from bedside_app.records.digests import digest

_VISITS = f"""
    SELECT id, lesion_side, tests_scored, conclusion, reliability,
           (SELECT max(position) FROM events WHERE session = sessions.id AND type = 'answer')
    FROM sessions WHERE person = ? {NEWEST_FIRST}
"""


class EarlierVisit(NamedTuple):
    """Enough of a visit to choose it, and to notice that it has changed since."""

    id: str
    lesion_side: str
    tests_scored: int
    conclusion: str | None
    reliability: str | None
    last_answer: int | None


def visits_before(
    rows: Callable[[str, str], list[Any]], person: str, session_id: str | None = None
) -> list[EarlierVisit]:
    """The person's visits before this session that scored any test, newest first.

    With no session, it is all such visits. `rows` runs a query, as `Database.rows` does.
    """
    visits = list(map(EarlierVisit._make, rows(_VISITS, person)))
    ids = [visit.id for visit in visits]
    first = ids.index(session_id) + 1 if session_id in ids else 0
    return [visit for visit in visits[first:] if visit.tests_scored]


def digest_of_visits(visits: Sequence[EarlierVisit]) -> str:
    """A result stores this as `change_basis`, to notice later that these visits have changed."""
    return digest([tuple(visit) for visit in visits])[:16] if visits else ""
