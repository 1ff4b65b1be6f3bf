"""Data stored by each release still opens. The folders hold simulated answers, and never change."""

import json
import shutil
from pathlib import Path

import pytest

from bedside_app import Session
from bedside_app.domain.events import Undone, answers
from bedside_app.domain.names import FINISHED
from bedside_app.export import FORMATS, choose, export
from bedside_app.records.calibrations import load_calibrations
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.scoring.norms import norms_in_use
from bedside_app.scoring.prediction import load_model
from models.thresholds import psychometric
from tests.support.patients import answer, steady
from tests.support.stored import unsynced

RELEASES = sorted(Path(__file__).with_name("released").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def database(request, tmp_path):
    with Database(shutil.copytree(request.param, tmp_path / "data")) as database:
        yield database


@pytest.fixture
def expected(database):
    return json.loads((database.folder.root / "expected.json").read_bytes())


def holds(now, stored):
    """Whether `now` has all that was stored. A later release may add keys."""
    return stored.items() <= now.items()


def closed(tests):
    final = (*FINISHED, "skipped", "not_seen", "not_understood")
    keys = "test", "status", "reason", "threshold", "low", "high", "trials"
    return [{key: test[key] for key in keys} for test in tests if test["status"] in final]


def test_records_open_whole(database, expected):
    for session, stored in expected.items():
        record, result = load_record(database, session), stored["result"]
        listing = stored["listing"]
        if record.result.revision and "used to say" in record.result.revision:
            assert listing.get("headline", "") in record.result.revision
            listing = listing | {"conclusion": record.result.conclusion.code}
            listing["headline"] = record.result.conclusion.headline
        assert holds(record.listing._asdict(), listing)
        assert " ".join(given.choice for given in answers(record.events)) == stored["answers"]
        assert len(record.corrections) == stored["corrections"]
        assert "simulated" in record.info.notes
        now = record.result.to_dict()
        assert all(holds(*pair) for pair in zip(now["tests"], result["tests"], strict=True))
        assert now["ending"] == result["ending"]
        kept = now["prediction"] or now["withdrawn_prediction"]
        if kept or (result["ending"] and result["prediction"]):
            assert kept["probabilities"] == pytest.approx(result["prediction"]["probabilities"])


@pytest.mark.parametrize("changed", [False, True], ids=["as shipped", "with another fit"])
def test_unfinished_sessions_go_on_with_their_past_as_it_was(
    database, expected, changed, monkeypatch, request
):
    if changed:
        monkeypatch.setattr(psychometric, "_SLOPE", psychometric._SLOPE * 1.3)
        monkeypatch.setattr("bedside_app.engine.progress._RISE_SINCE_ABLE_LOG10", 0.05)
        psychometric.correct_table.cache_clear()
        request.addfinalizer(psychometric.correct_table.cache_clear)
    # Most go a little way, and every eighth to its end.
    for number, (session, stored) in enumerate(expected.items()):
        with Session.resume(session, data_dir=database.folder.root) as resumed:
            unsynced(resumed)
            assert resumed.result().ending == stored["result"]["ending"]
            if stored["result"]["ending"]:
                assert resumed.result() == load_record(database, session).result
            if resumed.outlook().can_go_on:
                resumed.go_on()
            to_the_end = number % 8 == changed
            answer(resumed, steady, 2000 if to_the_end else 15)
            result = resumed.result()
            assert not to_the_end or result.ending not in (None, "faded")
            now = closed(result.to_dict()["tests"])
            assert all(test in now for test in closed(stored["result"]["tests"]))
            given = " ".join(each.choice for each in answers(resumed.log))
            assert given.startswith(stored["answers"])


def test_opening_an_ended_session_on_another_screen_leaves_its_result(database, expected):
    screen = {"distance_cm": 50, "px_per_cm": 40, "assumed": True}
    for session in [each for each in expected if expected[each]["result"]["ending"]][::3]:
        before = load_record(database, session).result
        Session.resume(session, data_dir=database.folder.root, calibration=screen).close()
        record = load_record(database, session)
        assert (record.result, record.calibrations[-1]) == (before, screen)


def test_an_undo_reopens_only_what_the_last_answer_closed(database, expected):
    for session, stored in expected.items():
        with Session.resume(session, data_dir=database.folder.root) as resumed:
            unsynced(resumed)
            if stored["answers"]:
                task = answers(resumed.log)[-1].trial.task
                resumed.undo()
                assert any(isinstance(event, Undone) for event in resumed.log)
                now = closed(resumed.result().to_dict()["tests"])
                finished = [t for t in stored["result"]["tests"] if t["status"] in FINISHED]
                others = closed(test for test in finished if test["task"] != task)
                assert all(test in now for test in others)


def test_records_export_in_every_format(database, tmp_path):
    some = choose(database)[::8]
    for format in FORMATS:
        assert export(database, some, format, tmp_path / format)


def test_the_model_the_norms_and_the_calibration_open(database):
    model = load_model(database.folder.model())
    norms = norms_in_use(database.folder.norms(), model)
    assert (sum(model.group_counts.values()), norms.tasks["direction"].controls) == (24, 6)
    assert [found.px_per_cm for found in load_calibrations(database.folder)] == [44]
