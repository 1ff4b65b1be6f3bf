import pytest

from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.report import chart_note
from tests.support.patients import guessing_when, result_of, steady, wrong
from tests.support.stored import clinic_model, store


@pytest.mark.parametrize("task", ["form", "direction"])
def test_one_failed_task_is_never_called_no_deficit_or_no_difference(tmp_path, task):
    def respond(trial):
        fails = (trial.task, trial.field, trial.kind) == (task, "left", "test")
        return wrong(trial) if fails else steady(trial)

    session = store(tmp_path, respond)
    with Database(tmp_path) as database:
        record = load_record(database, session)
        said = chart_note(record) + record.result.model_dump_json()
        assert not record.result.prediction.reassures
    assert "easiest level failed" in said
    assert "No motion deficit" not in said
    assert "No difference" not in said


def test_a_clinics_model_predicts_nothing_from_the_seeing_field_alone():
    result = result_of(guessing_when(lambda trial: trial.field == "left", 1), model=clinic_model())
    assert sum(test.scored for test in result.tests) == 6
    assert result.prediction is None
    assert "not seen" in result.no_prediction
