import csv
import datetime
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import stimuli
from bedside_app.export import choose, export
from bedside_app.records.catalogue import label_patient
from bedside_app.records.database import Database
from bedside_app.records.observations import add_observation
from tests.support.patients import SETTINGS, answer, attentive, guessing_when, start, steady
from tests.support.stored import clinic_model, store, unsynced
from tests.support.upkeep import skip_waiting_for_files

SECRET = '=cmd|"Mrs Ødegård",\tfell\nasleep'
DETAILS = {"examiner": "Dr Ødegård", "acuity": "6/9", "aphasia": True, "double_vision": False}


@pytest.fixture(scope="session")
def ward(tmp_path_factory):
    """Every kind of session in one data folder, with the ID of each kind."""
    folder = tmp_path_factory.mktemp("ward")
    blind = guessing_when(lambda trial: trial.field == "left" and trial.kind != "control", 1)
    trained = clinic_model(date=datetime.date(2026, 3, 1))
    with start(data_dir=folder, patient="=1+1", notes=SECRET, details=DETAILS) as eventful:
        unsynced(eventful)
        answer(eventful, steady, 20)
        eventful.void()
        eventful.void(SECRET)
        answer(eventful, steady, 1)
        eventful.undo()
        answer(eventful, steady, 5)
        eventful.skip(SECRET)
        answer(eventful, steady, 25)
        eventful.stop(SECRET)
    ward = SimpleNamespace(
        folder=folder,
        secret=SECRET,
        eventful=eventful.id,
        second=store(folder, attentive(1), on="2026-03-02", model=trained),
        severe=store(folder, blind, on="2026-01-31"),
        sideless=store(folder, steady, 90, patient="A-1", side="bilateral"),
        empty=store(folder, patient="A_1"),
        upper=store(folder, steady, 3, patient="AB"),
        lower=store(folder, steady, 3, patient="ab"),
        simulated=store(folder, steady, 60, simulated=True),
        seventh=_with_a_seventh_task(folder, tmp_path_factory.mktemp("task")),
    )
    with Database(folder) as database:
        label_patient(database, "007", "occipito-parietal")
        add_observation(database, ward.eventful, "Mr Ødegård sat in")
    return ward


def _with_a_seventh_task(folder, modules):
    shutil.copy(Path(__file__).parents[1] / "seventh_task.py", modules / "rotation.py")
    choices = {
        "clockwise": {"key": "left", "label": "Clockwise"},
        "anticlockwise": {"key": "right", "label": "Anticlockwise"},
    }
    own = {"title": "Rotation", "abbreviations": [], "choices": choices}
    own |= {"instruction": "Which way?", "control_instruction": "Which arrow?"}
    config = {"tasks": {"rotation": SETTINGS.tasks["radial"].model_dump() | own}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stimuli, "__path__", [*stimuli.__path__, str(modules)])
        session = store(folder, lambda trial: trial.correct_choice, patient="患者", config=config)
    sys.modules.pop("stimuli.rotation", None)
    return session


@pytest.fixture
def exported(ward, tmp_path, monkeypatch):
    skip_waiting_for_files(monkeypatch)

    def run(format, *, out=tmp_path / "out", patients=(), sessions=(), **options):
        with Database(ward.folder) as database:
            chosen = choose(database, patients=patients, sessions=sessions)
            export(database, chosen, format, out, **options)
        return out

    return run


@pytest.fixture
def rows():
    def read(path, **wanted):
        with path.open(encoding="utf-8", newline="") as file:
            found = list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
        assert all(None not in row and None not in row.values() for row in found)
        return [row for row in found if wanted.items() <= row.items()]

    return read
