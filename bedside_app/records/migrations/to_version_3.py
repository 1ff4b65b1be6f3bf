"""Version 3 gives each person a permanent key, and stores checksums."""

import sqlite3

from bedside_app.records.checksums import store_checksums
from bedside_app.records.digests import digest
from bedside_app.records.migrations.version_3_results import upgrade_results
from bedside_app.records.people import Fact, people_before_keys, store_people

_SCHEMA = (
    "ALTER TABLE sessions ADD COLUMN person TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE sessions ADD COLUMN moves TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX sessions_by_person ON sessions (person)",
    """CREATE TABLE facts (
        person TEXT NOT NULL, what TEXT NOT NULL, value TEXT NOT NULL, edits TEXT NOT NULL,
        PRIMARY KEY (person, what)
    ) WITHOUT ROWID""",
    "CREATE TABLE checksums (subject TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID",
    "DROP TABLE labels",
)


def upgrade(connection: sqlite3.Connection) -> None:
    people = people_before_keys(connection)
    groups = dict(connection.execute("SELECT patient, confirmed_group FROM labels").fetchall())
    for person in people:
        if not person.simulated and (group := groups.get(person.patient)) is not None:
            # Two laptops' marks agree if their labels do. Otherwise a merge asks which is right.
            person.facts["group"] = Fact(group, frozenset([digest(group)[:12]]))
    for statement in _SCHEMA:
        connection.execute(statement)
    store_people(connection, people)
    upgrade_results(connection)
    store_checksums(connection)
