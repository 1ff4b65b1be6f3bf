"""The little of a stored result that a list shows, read without loading the statistics."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from bedside_app.domain.names import FIELDS, Field
from bedside_app.records.database import Database

if TYPE_CHECKING:
    from bedside_app.domain.result import FieldState, NotTestableCause


class Glance(NamedTuple):
    """These are the result's own values of the same names."""

    states: dict[Field, "FieldState"]
    not_testable_cause: "NotTestableCause | None"
    alerts: list[str]


def read_glances(database: Database, session_ids: Iterable[str]) -> dict[str, Glance]:
    """An open session has none. Nor has a damaged one, which says so when it is opened."""
    query = """
        SELECT session, result FROM outcomes
        WHERE session IN (SELECT value FROM json_each(?)) AND result IS NOT NULL
    """
    if database.folder.is_blind:
        return {}
    glances = {}
    for session, stored in database.rows(query, json.dumps(list(session_ids))):
        try:
            result = json.loads(stored)
            states = {field: result["fields"][field]["state"] for field in FIELDS}
            glances[session] = Glance(states, result["not_testable_cause"], result["alerts"])
        except (ValueError, LookupError, TypeError):
            continue
    return glances
