"""Data stored by each release still opens. The folders hold simulated answers, and never change."""

import json
import shutil
from pathlib import Path

import pytest

from bedside_app import Session
from bedside_app.export import FORMATS, choose, export
from bedside_app.records.calibrations import load_calibrations
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.scoring.prediction import load_model
from tests.support.patients import answer, steady

RELEASES = sorted(Path(__file__).with_name("released").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def database(request, tmp_path):
    with Database(shutil.copytree(request.param, tmp_path / "data")) as database:
        yield database


def test_records_open_whole_and_unfinished_ones_go_on(database):
    expected = json.loads((database.folder.root / "expected.json").read_bytes())
    for session, stored in expected.items():
        record, result = load_record(database, session), stored["result"]
        assert record.listing._asdict() == stored["listing"]
        assert (len(record.events), len(record.corrections)) == (
            stored["events"],
            stored["corrections"],
        )
        assert "simulated" in record.info.notes
        assert record.result.to_dict()["tests"] == result["tests"]
        if result["ending"] is None:
            with Session.resume(session, data_dir=database.folder.root) as resumed:
                answer(resumed, steady)
                assert resumed.result().ending in ("finished", "settled", "stopped")


def test_records_export_in_every_format(database, tmp_path):
    for format in FORMATS:
        assert export(database, choose(database), format, tmp_path / format)


def test_the_model_and_the_calibration_open(database):
    model = load_model(database.folder.model())
    assert (sum(model.group_counts.values()), model.norms["direction"].controls) == (24, 6)
    assert [found.px_per_cm for found in load_calibrations(database.folder)] == [44]
