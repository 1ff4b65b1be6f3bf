"""A checksum of everything that is stored about each session and each person.

It is the sum of the CRC-32 of each of their rows. Triggers on Bedside's own connection add and
subtract as rows change, so any write of Bedside's keeps it right, and none can hide earlier damage.
"""

import sqlite3
import zlib

# Each table's column that says whose row it is.
_SUBJECTS = {"sessions": "id", "facts": "person"} | dict.fromkeys(
    ("setups", "outcomes", "events", "corrections", "observations", "declined"), "session"
)
_CHANGES = {"INSERT": ["new"], "DELETE": ["old"], "UPDATE": ["old", "new"]}


def register_checksum(connection: sqlite3.Connection) -> None:
    connection.create_function("row_checksum", -1, _row_checksum, deterministic=True)


def store_checksums(connection: sqlite3.Connection) -> None:
    """For records that have none yet."""
    connection.execute(
        f"INSERT INTO checksums SELECT subject, sum(total) FROM ({_totals(connection)}) GROUP BY 1"
    )


def keep_checksums(connection: sqlite3.Connection) -> None:
    """From now until the connection closes."""
    connection.execute("PRAGMA recursive_triggers = ON")  # or REPLACE would delete a row unseen
    for table, subject in _SUBJECTS.items():
        for change, rows in _CHANGES.items():
            updates = "".join(
                f"INSERT INTO checksums VALUES ({row}.{subject},"
                f" {'-' if row == 'old' else ''}{_checksum_sql(connection, table, row)})"
                " ON CONFLICT DO UPDATE SET total = total + excluded.total;"
                for row in rows
            )
            connection.execute(
                f"CREATE TEMP TRIGGER IF NOT EXISTS {table}_{change}"
                f" AFTER {change} ON main.{table} BEGIN {updates} END"
            )


def find_changed(connection: sqlite3.Connection, only: str | None = None) -> list[str]:
    """The sessions and person keys whose rows differ from their checksum."""
    where = "TRUE" if only is None else "subject = :only"
    query = f"""
        SELECT subject FROM (
            {_totals(connection, where)}
            UNION ALL SELECT subject, -total FROM checksums WHERE {where}
        ) GROUP BY 1 HAVING total(total) != 0
    """
    return [subject for (subject,) in connection.execute(query, {"only": only})]


def _totals(connection: sqlite3.Connection, where: str = "TRUE") -> str:
    return " UNION ALL ".join(
        f"SELECT {subject} AS subject, sum({_checksum_sql(connection, table, table)}) AS total"
        f" FROM {table} WHERE {where} GROUP BY 1"
        for table, subject in _SUBJECTS.items()
    )


def _checksum_sql(connection: sqlite3.Connection, table: str, row: str) -> str:
    """Floats are passed as they are, since SQLite's versions write them as text differently."""
    columns = connection.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()
    quoted = " || ',' || ".join(f"quote({row}.{name})" for name, kind in columns if kind != "REAL")
    floats = "".join(f", {row}.{name}" for name, kind in columns if kind == "REAL")
    return f"row_checksum(CAST({quoted} AS BLOB){floats})"


def _row_checksum(quoted: bytes, *floats: float | None) -> int:
    return zlib.crc32(ascii(floats).encode(), zlib.crc32(quoted))
