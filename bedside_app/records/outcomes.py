"""A session's outcome so far, stored beside its log so that lists and exports need no replay."""

import json
import sqlite3
from collections.abc import Mapping

from bedside_app.domain.names import Levels, Slot, Verdict
from bedside_app.domain.result import Result


def store_outcome(
    connection: sqlite3.Connection,
    session: str,
    verdicts: Mapping[Slot, Verdict],
    final: Result | None,
) -> None:
    """`final` is the result if the session has ended, and otherwise None."""
    scored = sum(verdict.scored for verdict in verdicts.values())
    left = sum(not verdict.closed for verdict in verdicts.values())
    listed = (
        (final.ending, final.conclusion.code, final.conclusion.headline, final.reliability.grade)
        if final
        else (None,) * 4
    )
    connection.execute(
        "UPDATE sessions SET ending = ?, conclusion = ?, headline = ?, reliability = ?,"
        " tests_scored = ?, tests_left = ? WHERE id = ?",
        (*listed, scored, left, session),
    )
    rows = [[*slot, *verdict] for slot, verdict in verdicts.items()]
    connection.execute(
        "INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?)",
        (session, json.dumps(rows), final and final.model_dump_json()),
    )


def read_verdicts(stored: str) -> dict[Slot, Verdict]:
    return {
        Slot(task, field): Verdict(status, reason, levels and Levels(*levels), closed)
        for task, field, status, reason, levels, closed in json.loads(stored)
    }
