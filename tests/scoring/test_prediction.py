import math
import re

import numpy as np
import pytest

from bedside_app.domain.result import GroupFinding, Prediction
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.report import chart_note
from bedside_app.research.predicted.table import predict_table
from bedside_app.research.tables.write import csv_text
from bedside_app.scoring.lesion_sentence import lesion_sentence
from models.comparison.controls import build_norms
from models.lesion.cohort import CohortVisit, Measurement
from models.lesion.model import Pattern, reference_model
from tests.support.patients import (
    SETTINGS,
    answer,
    guessing_when,
    raised,
    result_of,
    start,
    steady,
    wrong,
)
from tests.support.stored import clinic_model, store

SCALES, NORMAL = SETTINGS.test_scales(), SETTINGS.assumed_log_normals()


def thresholds_at(ratio):
    return {test: SCALES[test].to_level(at + math.log10(ratio)) for test, at in NORMAL.items()}


def norms_at(ratio):
    controls = [
        CohortVisit(str(n), "control", {t: Measurement(x) for t, x in thresholds_at(own).items()})
        for n, own in enumerate(ratio * np.geomspace(0.6, 1 / 0.6, 20))
    ]
    scales = SETTINGS.task_scales()
    return build_norms(controls, scales, stimulus=SETTINGS.stimulus_signature())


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
        assert not record.result.prediction.findings[0].no_deficit
    assert "easiest level failed" in said
    assert "no motion deficit" not in said.lower()
    assert "No difference" not in said


def test_a_clinics_model_predicts_nothing_from_the_seeing_field_alone():
    result = result_of(guessing_when(lambda trial: trial.field == "left", 1), model=clinic_model())
    assert sum(test.scored for test in result.tests) == 6
    assert result.prediction is None
    assert "not seen" in result.no_prediction


def test_a_model_that_misses_a_deficit_that_was_found_predicts_nothing():
    model = reference_model()
    blind = [Pattern(means=model.normal, shares=[1] * len(model.groups))]
    model = model.model_copy(update={"patterns": blind})
    result = result_of(raised(left=5), model=model, protocol="screen")
    assert (result.conclusion.code, result.prediction) == ("left_worse", None)
    assert "fits none of the model's lesion groups" in result.summary[-1]


def test_a_session_is_judged_against_the_clinics_norms():
    def chance_of_no_deficit(norms):
        session = start(protocol="screen", norms=norms)
        answer(session, raised(left=3, right=3), 120)
        return next(f.probability for f in session.result().prediction.findings if f.no_deficit)

    assert chance_of_no_deficit(None) + 0.1 < chance_of_no_deficit(norms_at(4))


def test_a_table_is_judged_against_the_clinics_norms(tmp_path):
    path, row = tmp_path / "new.csv", thresholds_at(4)
    path.write_text(csv_text(["patient", *row], [["a", *row.values()]]))
    leading = [
        predict_table(path, reference_model(), SETTINGS, norms=norms).rows[0].prediction.findings[0]
        for norms in (None, norms_at(4))
    ]
    assert [found.groups for found in leading] == [
        ["dorsal-parietal"],
        ["occipito-temporal", "frontal"],
    ]


def test_a_patient_who_is_still_learning_is_not_given_a_deficit_in_both_fields():
    session = start(protocol="screen", norms=norms_at(1.35))
    answer(session, raised(left=2.2, right=2.2), 45)
    assert session.result().prediction.probabilities["dorsal-parietal"] < 0.2


def test_brief_dots_give_no_group_and_say_why():
    session = start(protocol="rapid", brief=True)
    answer(session, steady, 40)
    assert session.result().summary[-1] == (
        "No lesion group is predicted, because the model was made for other stimulus settings "
        "(dots of 1 s against 0.3 s)."
    )


@pytest.mark.parametrize(
    ("healthy", "parietal", "reassures", "begins"),
    [
        (0.8, 0.15, True, "The results best fit people with no motion deficit, which does not"),
        (0.8, 0.15, False, "The results point to no lesion group, but do not rule out a deficit;"),
        (0.03, 0.95, False, "The results best fit the parietal group;"),
        (0.35, 0.6, False, "The results lean toward the parietal group, though a lesion elsewhere"),
        (0.35, 0.6, True, "No large deficit was found, though"),
        (0.3, 0.4, False, "The results do not settle the lesion group;"),
    ],
)
def test_the_sentence_has_no_figures_and_follows_the_conclusion(
    healthy, parietal, reassures, begins
):
    chances = {"frontal": healthy, "parietal": parietal, "other": 1 - healthy - parietal}
    findings = [
        GroupFinding(groups=[group], label=group, probability=chance, no_deficit=group == "frontal")
        for group, chance in sorted(chances.items(), key=lambda item: -item[1])
    ]
    prediction = Prediction(
        probabilities=chances,
        likely=[group for group, chance in chances.items() if chance > 0.1],
        findings=findings,
        history=[],
        basis="It rests on a simulated cohort.",
        simulated_model=True,
        nested_error=None,
        resembles_no_group=False,
        reassures=reassures,
    )
    sentence = lesion_sentence(prediction, None)
    assert sentence.startswith(begins)
    assert re.fullmatch(r"[^.%\d]+; it rests on a simulated cohort\.", sentence)
