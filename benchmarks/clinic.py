"""A data folder full of sessions, made in seconds, for other benchmarks to run on."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from bedside_app import Session
from bedside_app.domain.settings import load_settings
from bedside_app.records.database import Database
from bedside_app.records.earlier import digest_of_visits, visits_before
from bedside_app.records.event_rows import COLUMNS
from bedside_app.research.simulation.responder import responder, sit
from models.simulation.patients import draw_patients
from models.simulation.reference import reference_population

_ORIGINALS = 12
_VISITS_EACH = 3
_COPIED = {
    "setups": "info",
    "outcomes": "verdicts, result",
    "events": f"position, {COLUMNS}",
}


def fill_clinic(data_dir: Path, sessions: int, *, seed: int = 0) -> list[str]:
    """Full standard batteries, three to a labelled patient. Returns their IDs, oldest first.

    A dozen go through the engine, and the rest are copies of those. They are not marked as
    simulated, so that they take every path that real ones do: use a scratch folder only.
    """
    rng, settings = np.random.default_rng(seed), load_settings()
    population = reference_population(settings.assumed_log_normals())
    patients, originals = draw_patients(population, rng, min(sessions, _ORIGINALS)), []
    for number, patient in enumerate(patients):
        with Session.start("original", "right", data_dir=data_dir, seed=seed + number) as session:
            respond = responder(patient, "right", settings, rng)
            originals.append(sit(session, respond).id)

    ids = [f"s{number:010x}" for number in range(sessions)]
    with Database(data_dir) as database, database.transaction() as connection:
        for number, copy in enumerate(ids):
            person, visit = divmod(number, _VISITS_EACH)
            name = f"{person + 1:05}"
            # Groups take turns among the originals, so a patient's visits share a group.
            which = (person + visit * len(population.groups)) % len(originals)
            started = datetime(2024, 1, 1, 9).astimezone() + timedelta(
                days=30 * visit, hours=person
            )
            connection.execute(
                "INSERT INTO sessions SELECT ?, ?, ?, lesion_side, protocol, simulated, ending,"
                " tests_scored, tests_left, conclusion, headline, reliability, NULL, ?, ''"
                " FROM sessions WHERE id = ?",
                (copy, name, started.isoformat(), f"p{person:016x}", originals[which]),
            )
            for table, columns in _COPIED.items():
                connection.execute(
                    f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE session = ?",
                    (copy, originals[which]),
                )
            # As if it had been compared with its earlier visits, so that it is not scored again.
            earlier = digest_of_visits(visits_before(database.rows, f"p{person:016x}", copy))
            connection.execute(
                "UPDATE outcomes SET result = json_set(result, '$.change_basis', ?)"
                " WHERE session = ?",
                (earlier, copy),
            )
            label = f"p{person:016x}", patients[which].group
            connection.execute("INSERT OR IGNORE INTO facts VALUES (?, 'group', ?, 'set')", label)
        connection.execute("DELETE FROM sessions WHERE patient = 'original'")
    return ids
