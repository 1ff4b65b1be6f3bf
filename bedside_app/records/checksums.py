"""A checksum of everything that is stored about each session and each person.

It is the sum of the CRC-32 of each of their rows. Triggers on Bedside's own connection add and
subtract as rows change, so every write of Bedside's keeps it right, and none hides earlier damage.
"""

import json
import sqlite3
import zlib
from collections.abc import Collection

# For each table, the column that holds a row's subject: a session's ID or a person's key.
_SUBJECT_COLUMNS = {"sessions": "id", "facts": "person"} | dict.fromkeys(
    ("setups", "outcomes", "events", "corrections", "observations", "declined"), "session"
)
_TRIGGER_ROWS = {"INSERT": ["new"], "DELETE": ["old"], "UPDATE": ["old", "new"]}


def register_function(connection: sqlite3.Connection) -> None:
    connection.create_function("row_checksum", -1, _row_checksum, deterministic=True)


def store_checksums(connection: sqlite3.Connection) -> None:
    """Computes every checksum, for records that have none yet."""
    connection.execute(
        f"INSERT INTO checksums SELECT subject, sum(total) FROM ({_totals(connection)}) GROUP BY 1"
    )


def create_triggers(connection: sqlite3.Connection) -> None:
    """Keeps the checksums up to date until the connection closes."""
    connection.execute("PRAGMA recursive_triggers = ON")  # or REPLACE would delete a row unseen
    for table, subject in _SUBJECT_COLUMNS.items():
        for change, rows in _TRIGGER_ROWS.items():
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


def session_is_whole(connection: sqlite3.Connection, session: str) -> bool:
    return not _mismatches(connection, "subject = ?1", session)


def damaged_subjects(connection: sqlite3.Connection, known_whole: Collection[str]) -> list[str]:
    """The session IDs and person keys whose rows do not add up to their checksum."""
    others = "subject IS NULL OR subject NOT IN (SELECT value FROM json_each(?1))"
    return _mismatches(connection, others, json.dumps(list(known_whole)))


def identical_sessions(connection: sqlite3.Connection) -> set[str]:
    """The sessions whose every row, and checksum, is the same in the database attached as `other`.

    If that one is verified, they are whole here too. Comparing rows is several times faster than
    computing their checksums.
    """
    sessions = [session for (session,) in connection.execute("SELECT id FROM other.sessions")]
    return {s for s in sessions if _same_small_rows(connection, s) and _same_log(connection, s)}


def _same_small_rows(connection: sqlite3.Connection, session: str) -> bool:
    def rows(table: str, column: str) -> list[object]:
        query = f"SELECT * FROM {table} WHERE {column} = ?"
        return connection.execute(query, (session,)).fetchall()

    return all(
        rows(f"main.{table}", column) == rows(f"other.{table}", column)
        for table, column in (*_SUBJECT_COLUMNS.items(), ("checksums", "subject"))
        if table != "events"
    )


def _same_log(connection: sqlite3.Connection, session: str) -> bool:
    """No two events of a verified log are equal. So a log as long that has them all is the same."""
    ours, theirs = (f"FROM {each}.events WHERE session = ?1" for each in ("main", "other"))
    as_long = f"SELECT (SELECT count(*) {ours}) = (SELECT count(*) {theirs})"
    # With the ORDER BY, SQLite walks the two primary keys in step instead of sorting.
    lacking = f"SELECT * {theirs} EXCEPT SELECT * {ours} ORDER BY session, position LIMIT 1"
    [(is_as_long,)] = connection.execute(as_long, (session,))
    return bool(is_as_long) and not connection.execute(lacking, (session,)).fetchall()


def _mismatches(connection: sqlite3.Connection, where: str, value: str) -> list[str]:
    query = f"""
        SELECT subject FROM (
            {_totals(connection, where)}
            UNION ALL SELECT subject, -total FROM checksums WHERE {where}
        ) GROUP BY 1 HAVING total(total) != 0
    """
    return [subject for (subject,) in connection.execute(query, (value,))]


def _totals(connection: sqlite3.Connection, where: str = "TRUE") -> str:
    return " UNION ALL ".join(
        f"SELECT {subject} AS subject, sum({_checksum_sql(connection, table, table)}) AS total"
        f" FROM {table} WHERE {where} GROUP BY 1"
        for table, subject in _SUBJECT_COLUMNS.items()
    )


def _checksum_sql(connection: sqlite3.Connection, table: str, row: str) -> str:
    """Floats are passed as they are, since SQLite's versions write them as text differently."""
    columns = connection.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()
    quoted = " || ',' || ".join(f"quote({row}.{name})" for name, kind in columns if kind != "REAL")
    floats = "".join(f", {row}.{name}" for name, kind in columns if kind == "REAL")
    return f"row_checksum(CAST({quoted} AS BLOB){floats})"


def _row_checksum(quoted: bytes, *floats: float | None) -> int:
    return zlib.crc32(b"%b%a" % (quoted, floats))
