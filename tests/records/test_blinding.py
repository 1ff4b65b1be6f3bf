"""While a study is blind, no way of showing a result shows one. Lifting it loses nothing."""

import pytest
from typer.testing import CliRunner

from bedside_app.cli import app
from bedside_app.domain.errors import BedsideError
from bedside_app.export import FORMATS
from bedside_app.records.blinding import BlindError, set_blind
from bedside_app.records.catalogue import get_session
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.glances import read_glances
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import back_up, restore
from bedside_app.session import Session
from tests.support.patients import attentive, start
from tests.support.stored import store


def run(data, *arguments):
    done = CliRunner().invoke(app, [*arguments, "--data-dir", str(data)], catch_exceptions=False)
    return done.stdout


@pytest.fixture
def blind(tmp_path):
    data = tmp_path / "data"
    run(data, "study", "--blind")
    options = {"side": "unknown", "protocol": "screen", "tasks": ["coherence"], "stop": ""}
    return data, store(data, attentive(0, contra=8), **options)


def test_nothing_shows_a_result_until_the_blinding_is_lifted(blind, tmp_path):
    data, session = blind
    exports = [("export", "--format", name, "--out", str(tmp_path / name)) for name in FORMATS]
    side = "correct", session, "--lesion-side", "right"
    for command in ("report", session), ("study", "--json"), side, *exports:
        with pytest.raises(BlindError, match="--lift"):
            run(data, *command)
    assert [path.name for path in tmp_path.iterdir() if any(path.iterdir())] == ["data"]
    assert "worse" not in run(data, "list")
    with Database(data) as database:
        listing = get_session(database, session)
        assert (listing.headline, listing.tests_scored) == (None, None)
        assert read_glances(database, [session]) == {}
    with Session.resume(session, data_dir=data) as resumed, pytest.raises(BlindError):
        resumed.result()

    run(data, "study", "--lift")
    assert "worse" in run(data, "list")
    with Database(data) as database:
        assert load_record(database, session).info.blind


def test_no_side_or_label_is_taken(blind):
    data, _ = blind
    with pytest.raises(BedsideError, match="no lesion side is entered"):
        start(side="right", data_dir=data)
    with pytest.raises(BedsideError, match="no lesion side is entered"):
        run(data, "run", "--patient", "2", "--lesion-side", "left")
    with pytest.raises(BedsideError, match="a label would show"):
        run(data, "label", "007", "frontal")
    with start(side="right", data_dir=data, patient="demo", simulated=True) as demo:
        assert demo.result().simulated


def test_a_backup_stays_blind_on_another_laptop(blind, tmp_path):
    with Database(blind[0]) as database:
        backup = back_up(database, tmp_path)
    other = DataFolder.at(tmp_path / "other")
    restore(other, backup, {})
    assert DataFolder.at(backup).is_blind and other.is_blind
    set_blind(other, False)
    assert not other.is_blind
