"""Brings older records up to date, in one transaction: a kill leaves them as they were.

Each step takes the database from one version to the next. None may commit.
"""

import logging
import sqlite3
from contextlib import nullcontext

from bedside_app.records.copies import keep_before_upgrade
from bedside_app.records.folder import DataFolder
from bedside_app.records.migrations import to_version_2, to_version_3
from bedside_app.records.schema import SCHEMA_VERSION

_STEPS = {2: to_version_2.upgrade, 3: to_version_3.upgrade}
_QUICK_SESSIONS = 100  # with more than this, the user is warned of the wait


def migrate(connection: sqlite3.Connection, keep_in: DataFolder | None) -> None:
    """`keep_in` is the connection's data folder, if a copy of it as it was is to be kept."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read under the lock, since another process may have got there first.
        [(version,)] = connection.execute("PRAGMA user_version")
        if version == SCHEMA_VERSION:
            return
        [(sessions,)] = connection.execute("SELECT count(*) FROM sessions")
        if sessions > _QUICK_SESSIONS:
            logging.getLogger(__name__).warning(
                "Bringing %d sessions up to date, which can take a few minutes.", sessions
            )
        with keep_before_upgrade(keep_in) if keep_in else nullcontext():
            for target in range(version + 1, SCHEMA_VERSION + 1):
                _STEPS[target](connection)
                connection.execute(f"PRAGMA user_version = {target}")
