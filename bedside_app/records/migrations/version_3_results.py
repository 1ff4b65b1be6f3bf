"""Stored setups and results, rewritten for version 3."""

import sqlite3


def upgrade_results(connection: sqlite3.Connection) -> None:
    """Runs after version 3's changes to the tables, and before the checksums are computed."""
