"""The part of a stored result that a list shows, read without loading the statistics."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from bedside_app.domain.names import FIELDS, Field, Part
from bedside_app.records.database import Database
from bedside_app.records.earlier import digest_of_visits, visits_before

if TYPE_CHECKING:
    from bedside_app.domain.result import ChangeCode, FieldState, PartState, TaskFinding

_RESULTS = """
    SELECT id, person, result, iif(json_valid(info), json_extract(info, '$.details'), NULL)
    FROM sessions JOIN outcomes ON outcomes.session = id JOIN setups ON setups.session = id
    WHERE id IN (SELECT value FROM json_each(?)) AND result IS NOT NULL
"""
_WITH_MISSES = """
    SELECT id FROM sessions JOIN outcomes ON session = id
    WHERE conclusion = 'not_testable' OR instr(result, '"flagged":true')
"""


class Glance(NamedTuple):
    """The findings that the desk shows beside a session in a list."""

    states: dict[Field, FieldState]
    parts: dict[Field, dict[Part, PartState]]
    tasks: dict[str, TaskFinding]
    unnoticed: list[Field]  # seen, but flagged for omissions
    known_loss: list[Field]  # where the examiner recorded field loss or neglect
    not_understood: bool  # whether any task was not understood
    change: ChangeCode | None
    revised: bool
    resumed_on_another_day: bool

    def fields_in(self, *states: FieldState) -> list[Field]:
        return [field for field in FIELDS if self.states[field] in states]

    def tasks_with(self, *findings: str | None) -> list[str]:
        return [task for task, finding in self.tasks.items() if finding in findings]


def read_glances(database: Database, session_ids: Iterable[str]) -> dict[str, Glance]:
    """By session ID. Open sessions are left out, and so are damaged ones."""
    if database.folder.is_blind:
        return {}
    glances = {}
    for session, person, stored, details in database.rows(_RESULTS, json.dumps([*session_ids])):
        with suppress(ValueError, LookupError, TypeError):
            result = json.loads(stored)
            if result["change"]:
                earlier = visits_before(database.rows, person, session)
                # The stored change is stale once an earlier visit is corrected or erased.
                if result["change_basis"] != digest_of_visits(earlier):
                    result["change"] = None
            glances[session] = _glance(result, json.loads(details))
    return glances


def sessions_with_misses(database: Database) -> set[str]:
    """Sessions that may have an unseen or a neglected field, which `conclusion` does not show."""
    return {session for (session,) in database.rows(_WITH_MISSES)}


def _glance(result: dict[str, Any], details: dict[str, Any]) -> Glance:
    states = {field: result["fields"][field]["state"] for field in FIELDS}
    for field in FIELDS:
        # A field that was tested beside an unseen one has no state, but is the better of the two.
        if states[field] == "unknown" and result["fields"][field]["cleared_tasks"]:
            states[field] = "better"
    flagged = (field for field, own in result["omissions"].items() if own["flagged"])
    recorded = {details.get("field_loss"), details.get("neglect")}
    return Glance(
        states=states,
        parts={field: result["fields"][field]["parts"] for field in FIELDS},
        tasks=result["conclusion"]["tasks"],
        unnoticed=[field for field in flagged if states[field] != "unseen"],
        known_loss=[field for field in FIELDS if recorded & {field, "both"}],
        not_understood=any(test["status"] == "not_understood" for test in result["tests"]),
        change=result["change"] and result["change"]["code"],
        revised=bool(result["revision"]),
        resumed_on_another_day=result["resumed_on_another_day"],
    )
