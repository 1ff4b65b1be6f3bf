import numpy as np
import pytest

from bedside_app import Session
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import load_settings
from bedside_app.records.catalogue import label_patient, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import load_records
from bedside_app.research import clinic_model
from bedside_app.research.cohort import cohort_table, read_cohort
from bedside_app.research.tables.options import TableOptions
from bedside_app.research.tables.write import csv_text
from tests.support.stored import unsynced
from tests.support.tables import study_of

# ID, lesion side, group, thresholds as multiples of normal, answers before stopping.
SITTINGS = [
    ("007", "right", "frontal", 1, 170),
    ("7", "left", "frontal", 1, 150),
    ("7", "left", "frontal", 1, 40),
    ("=1+1", "right", "frontal", 1, 160),
    ("'-4", "right", "dorsal-parietal", 2, 170),
    ("NA", "left", "dorsal-parietal", 2, 160),
    ("severe", "left", "dorsal-parietal", 4, 200),
    ("healthy", "none", "control", 1, 90),
    ("unlabelled", "left", None, 1, 40),
    ("demo", "left", None, 1, 40),
]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("records"), np.random.default_rng(0)
    for seed, (patient, side, _, factor, answers) in enumerate(SITTINGS):
        simulated = patient == "demo"
        with Session.start(
            patient, side, data_dir=folder, seed=seed, simulated=simulated
        ) as session:
            unsynced(session)
            while (trial := session.next_trial()) and trial.index < answers:
                limit = factor * session.settings.tasks[trial.task].assumed_normal
                sure = trial.kind != "test" or trial.level > limit
                session.answer(trial.correct_choice if sure else str(rng.choice(trial.choices)))
    with Database(folder) as database:
        for patient, _, group, *_ in SITTINGS[:-2]:
            label_patient(database, patient, group)
        yield database


@pytest.fixture(scope="module")
def exported(database):
    path = database.folder.root / "cohort.csv"
    text = csv_text(*cohort_table(load_records(database, list_sessions(database))))
    path.write_text(text, newline="")
    return path


@pytest.fixture(scope="module")
def from_records(database):
    return clinic_model.train_from_records(database, load_settings())


def test_the_exported_table_trains_the_same_model_as_the_records(exported, from_records):
    assert clinic_model.train_from_tables([exported], load_settings()).model == from_records.model
    assert from_records.model.group_counts == {"dorsal-parietal": 3, "frontal": 3}
    assert not from_records.model.stimulus_assumed
    assert "A session of unlabelled is left out: it has no group." in from_records.notes


def test_the_table_reads_back_as_the_sessions_scored_it(database, exported):
    records = {r.listing.patient: r for r in load_records(database, list_sessions(database))}
    entries = {visit.patient: visit for visit in read_cohort([exported]).visits()}
    assert entries.keys() == records.keys() - {"demo"}
    for patient in entries.keys() - {"7"}:
        scored = [test for test in records[patient].result.tests if test.scored]
        expected = {t.test: (t.threshold, t.low, t.high, t.status) for t in scored}
        found = entries[patient].measurements
        assert {test: tuple(vars(m).values()) for test, m in found.items()} == expected


def test_order_finds_only_thresholds_in_the_exported_table(exported):
    study = study_of(exported)
    assert (
        {"discontinuity_contra"}
        <= {t.name for t in study.tests}
        <= load_settings().test_scales().keys()
    )
    assert study.groups == ["dorsal-parietal", "frontal"]


def test_rows_of_another_range_keep_it_or_are_left_out(database, exported, from_records):
    lower = load_settings({"tasks": {"discontinuity": {"easiest": 30}}})
    assert clinic_model.train_from_tables([exported], lower).model == from_records.model
    assert from_records.model.stimulus["discontinuity.easiest"] == 100
    with pytest.raises(BedsideError, match=r"other stimulus settings .discontinuity.easiest"):
        clinic_model.train_from_records(database, lower, TableOptions(current_settings_only=True))


def test_records_without_labels_say_what_to_do(tmp_path):
    with Database(tmp_path) as empty, pytest.raises(BedsideError, match=r"bedside label"):
        clinic_model.train_from_records(empty, load_settings())
