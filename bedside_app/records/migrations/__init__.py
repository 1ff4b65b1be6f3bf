"""Brings older records up to date, in one transaction: a kill leaves them as they were.

Each step takes the database from one version to the next. None may commit.
"""

import logging
import sqlite3
from collections.abc import Callable
from importlib import import_module

_QUICK_SESSIONS = 100


def migrate(connection: sqlite3.Connection, latest: int) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read under the lock, since another process may have got there first.
        [(version,)] = connection.execute("PRAGMA user_version")
        [(sessions,)] = connection.execute("SELECT count(*) FROM sessions")
        if version < latest and sessions > _QUICK_SESSIONS:
            logging.getLogger(__name__).warning(
                "Bringing %d sessions up to date, which can take a few minutes.", sessions
            )
        for target in range(version + 1, latest + 1):
            module = import_module(f"{__name__}.to_version_{target}")
            step: Callable[[sqlite3.Connection], None] = module.upgrade
            step(connection)
            connection.execute(f"PRAGMA user_version = {target}")
