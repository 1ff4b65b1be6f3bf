import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import load_settings
from bedside_app.records.folder import DataFolder
from bedside_app.research import clinic_model
from bedside_app.research.predicted.table import predict_table
from bedside_app.research.tables.write import csv_text
from bedside_app.scoring.prediction import load_model

SETTINGS = load_settings()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Group b's first test is five times worse than group a's and the controls'."""
    rng, rows = np.random.default_rng(0), []
    for number, group in enumerate(["a", "b"] * 12 + ["control"] * 6):
        levels = 10 * rng.lognormal(0, 0.2, 3) * [5 if group == "b" else 1, 1, 1]
        rows.append([f"{number:03d}", group, *levels.tolist()])
    rows[1][2], rows[2][3] = ">100", None
    path = tmp_path_factory.mktemp("cohort") / "cohort.csv"
    path.write_text(csv_text(["patient", "group", "MDTc", "MDTi", "MCTc"], rows))
    return clinic_model.train_from_tables([path], SETTINGS)


def predict(tmp_path, text, model):
    (tmp_path / "new.csv").write_text(text)
    return predict_table(tmp_path / "new.csv", model, SETTINGS).rows


def test_training_uses_incomplete_rows_and_makes_norms_of_controls(trained):
    assert trained.model.group_counts == {"a": 12, "b": 12, "control": 6}
    assert trained.model.order[0] == "discontinuity_contra"
    assert trained.model.norms.expected("discontinuity", None).mean == pytest.approx(1, abs=0.1)
    assert "Visits in the model: 30" in trained.notes[0]
    assert "used as bounds: 1." in trained.notes[0]
    assert "assumed" in clinic_model.describe_model(trained.model, SETTINGS)[0]


def test_a_group_of_one_is_named_with_its_row_and_column(tmp_path):
    (tmp_path / "t.csv").write_text("patient,group,MDTc\n1,a,9\n2,fronal,9\n3,a,9\n")
    with pytest.raises(BedsideError, match=r"row 3 \(2\), column group: 'fronal' .* one patient"):
        clinic_model.train_from_tables([tmp_path / "t.csv"], SETTINGS)


def test_controls_who_did_other_tests_than_the_patients_are_explained(tmp_path):
    rows = "1,a,30,\n2,a,40,\n3,a,50,\n4,control,20,\n5,control,,4\n"
    (tmp_path / "t.csv").write_text("patient,group,MDTc,DDTc\n" + rows)
    with pytest.raises(BedsideError, match="needs two controls who did some of the patients'"):
        clinic_model.train_from_tables([tmp_path / "t.csv"], SETTINGS)


def test_a_former_default_is_kept(trained, tmp_path):
    folder = DataFolder(tmp_path)
    assert clinic_model.make_default(trained.model, folder, SETTINGS) is None
    assert load_model(folder.model()) == trained.model
    assert load_model(clinic_model.use_reference(folder)) == trained.model
    assert folder.model() is None


def test_unfit_models_cannot_become_the_default(trained, tmp_path):
    wider = load_settings({"stimulus": {"aperture_deg": 12}})
    at_chance = trained.model.validation.model_copy(update={"beats_chance": False})
    for model, settings, reason in [
        (
            trained.model.model_copy(update={"validation": at_chance}),
            SETTINGS,
            "no better than chance",
        ),
        (trained.model, wider, "other stimulus settings"),
        (load_model(None), SETTINGS, "simulated"),
    ]:
        with pytest.raises(BedsideError, match=reason):
            clinic_model.make_default(model, DataFolder(tmp_path), settings)
    assert DataFolder(tmp_path).model() is None


def test_predictions_follow_a_sessions_rules(trained, tmp_path):
    a, b, odd, other, bilateral, empty = predict(
        tmp_path,
        "patient,MDTc,MDTi,stimulus.aperture_deg,lesion_side\n"
        "1,10,10\n2,>100\n3,1,100\n4,10,10,8\n5,10,10,,bilateral\n6\n",
        trained.model,
    )
    assert (a.prediction.likely, b.prediction.likely) == (["control", "a"], ["b"])
    assert [each.prediction.resembles_no_group for each in (a, odd)] == [False, True]
    assert "other stimulus settings" in other.no_prediction
    assert "one known side" in bilateral.no_prediction
    assert empty.no_prediction == "No test is scored."


def test_the_reference_model_never_clears_a_field_that_was_not_seen(tmp_path):
    text = "MDTc,MDTi,DDTc,DDTc_status\n20,20,4\n,20\n20,20,,not_seen\n"
    normal, ipsi_only, unseen = predict(tmp_path, text, load_model(None))
    assert normal.prediction.findings[0].groups == ["occipito-temporal", "frontal"]
    assert (ipsi_only.prediction, unseen.prediction) == (None, None)
