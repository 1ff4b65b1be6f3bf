"""Draws docs/images/report.png: the first page of a simulated patient's third report.

Needs `pdftoppm`, from Poppler.
"""

import subprocess
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from bedside_app import Session
from bedside_app.domain.names import Slot
from bedside_app.records.database import Database
from bedside_app.report import issue_report, pdf_of
from bedside_app.research.simulation.responder import responder, sit
from models.simulation.patients import SimulatedPatient

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "report.png"
# Days since the stroke, and how far the contralesional thresholds are raised then, in log10.
VISITS = {14: 1.0, 45: 0.95, 90: 0.45}


def store_visit(data_dir: str, day: int, deficit: float) -> str:
    """Stores a simulated session, dated back to its day, and returns its ID."""
    details = {"age": 67, "days_since_stroke": day, "acuity": "6/9", "glasses": True}
    with Session.start(
        "SAMPLE", "right", data_dir=data_dir, seed=day, simulated=True, details=details
    ) as session:
        normal = session.settings.assumed_log_normals()
        contralesional = (Slot(task, "left").name("right") for task in session.settings.tasks)
        levels = normal | {test: normal[test] + deficit for test in contralesional}
        patient = SimulatedPatient(group="", log_thresholds=levels)
        sit(session, responder(patient, "right", session.settings, np.random.default_rng(day)))
    started = datetime.fromisoformat(session.info.started) - timedelta(days=max(VISITS) - day)
    with Database(data_dir) as database, database.transaction() as connection:
        query = "UPDATE sessions SET started = ? WHERE id = ?"
        connection.execute(query, (started.isoformat(), session.id))
    return session.id


def main() -> None:
    with tempfile.TemporaryDirectory() as data_dir:
        *_, latest = (store_visit(data_dir, *each) for each in VISITS.items())
        with Database(data_dir) as database:
            pdf = pdf_of(issue_report(database, latest))
        command = ["pdftoppm", "-png", "-r", "110", "-singlefile", pdf, PICTURE.with_suffix("")]
        subprocess.run(command, check=True)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
