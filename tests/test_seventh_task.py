"""The shape of the code: a new task takes one module and one entry in the config."""

import io
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import stimuli
from bedside_app.display import run_session
from bedside_app.display.cards import response_cards
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.languages import load_language
from bedside_app.domain.settings import load_settings, with_config_words
from bedside_app.export import FORMATS, export
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.report import issue_report
from tests.display.fakes import FakeWindow, calibration_for
from tests.support.patients import answer, start, steady, wrong

ENTRY = {
    "title": "Rotation",
    "unit": "percent",
    "hardest": 1,
    "easiest": 100,
    "assumed_normal": 15,
    "trial_s": 3,
    "abbreviations": [],
    "stimulus": {},
    "choices": {
        "clockwise": {"key": "right", "label": "Clockwise"},
        "anticlockwise": {"key": "left", "label": "Anticlockwise"},
    },
    "instruction": "Which way do the dots turn?",
    "control_instruction": "Which way do the arrows turn?",
}


@pytest.fixture(autouse=True)
def rotation_module(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("seventh_task.py"), tmp_path / "rotation.py")
    monkeypatch.setattr(stimuli, "__path__", [*stimuli.__path__, str(tmp_path)])
    yield
    del sys.modules["stimuli.rotation"]


def test_its_dots_turn():
    points = stimuli.generate("rotation", 100, "clockwise", 1).intervals[0] @ [1, 1j]
    arcs_deg = np.angle(points[1:] / points[:-1]) * np.abs(points[1:])
    assert np.median(arcs_deg) == pytest.approx(-0.15)


def test_it_is_shown_scored_reported_and_exported(tmp_path):
    def choose(trial):
        sees = trial.level > session.settings.tasks[trial.task].assumed_normal
        return trial.correct_choice if sees else trial.choices[0]

    def key():
        trial = session.next_trial()
        return session.settings.tasks[trial.task].choices[choose(trial)].key

    with start(data_dir=tmp_path / "data", config={"tasks": {"rotation": ENTRY}}) as session:
        answer(session, choose, until=lambda trial: trial.task == "rotation")
        window = FakeWindow(session.settings, respond=key)
        run_session(window, session, calibration_for())
    assert ENTRY["instruction"] in " ".join(window.words("instruction").split())
    result = session.result()
    for test in result.tests[-2:]:
        assert (test.task, test.status) == ("rotation", "complete")
        assert test.low < 15 < test.high
    assert len(result.prediction.history) == 12
    assert (
        "Clockwise"
        in PdfReader(io.BytesIO(response_cards(session.settings))).pages[6].extract_text()
    )
    with Database(tmp_path / "data") as database:
        assert "Rotation" in issue_report(database, session.id).read_text()
        for format in set(FORMATS) - {"pdf"}:
            files = export(database, list_sessions(database), format, tmp_path / format)
            assert any("rotation" in path.read_text().lower() for path in files)


def test_six_tasks_of_seven_are_named_and_not_called_every_task():
    def sees_only_the_right(trial):
        if trial.field == "left":
            return wrong(trial)
        return wrong(trial) if trial.task == "rotation" else steady(trial)

    session = start(protocol="screen", config={"tasks": {"rotation": ENTRY}})
    answer(session, sees_only_the_right)
    result = session.result()
    assert len(result.fields["right"].cleared_tasks) == 6
    assert "form from motion" in result.conclusion.headline


def test_its_words_come_from_its_entry_until_a_language_has_them(tmp_path):
    settings = load_settings({"tasks": {"rotation": ENTRY}})
    spanish = with_config_words(load_language("es"), settings)
    assert spanish.tasks["rotation"].instruction == ENTRY["instruction"]
    own = "tasks: {rotation: {instruction: '¿Gira?', control_instruction: Flechas, labels: {}}}"
    (tmp_path / "es.yaml").write_text(own, "utf-8")
    words = with_config_words(load_language("es", tmp_path), settings).tasks["rotation"]
    assert (words.instruction, words.labels["clockwise"]) == ("¿Gira?", "Clockwise")
    with pytest.raises(BedsideError, match="rotation needs instruction"):
        load_settings({"tasks": {"rotation": ENTRY | {"instruction": None}}})
