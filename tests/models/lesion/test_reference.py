import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside_app.domain.assumed import assumptions_for
from bedside_app.scoring.prediction import NO_DEFICIT_LABEL, predict
from models.lesion.cohort import Measurement, Readings
from models.lesion.model import reference_model
from models.lesion.reference import belief_under
from models.simulation.reference import published_world
from scripts.reference_model import build_reference_model
from tests.support.patients import SETTINGS

SCALES, NORMAL = SETTINGS.test_scales(), SETTINGS.assumed_log_normals()


def predicted(log_thresholds):
    row = {test: Measurement(SCALES[test].to_level(at)) for test, at in log_thresholds.items()}
    readings = Readings.from_measurements([row], SCALES)
    evidence = {test: readings.test(list(SCALES).index(test)) for test in row}
    return predict(reference_model(), evidence, stimulus=SETTINGS.stimulus_signature())


def test_the_shipped_model_is_what_the_script_builds():
    built = build_reference_model(assumptions_for(SETTINGS), SETTINGS.stimulus_signature())
    assert built == reference_model(), "run scripts/reference_model.py"


def test_begins_with_the_published_tests_and_offers_no_error_or_norms():
    model = reference_model()
    assert model.order[:2] == ["discontinuity_contra", "direction_contra"]
    assert (model.validation, model.norms) == (None, None)


def test_a_deficit_on_one_task_is_a_known_pattern_that_an_occipito_temporal_lesion_can_give():
    healthy, _ = predicted(NORMAL)
    selective, _ = predicted(NORMAL | {"direction_contra": NORMAL["direction_contra"] + 0.95})
    assert NO_DEFICIT_LABEL in healthy.findings[0].label
    assert not selective.resembles_no_group
    assert [found.label for found in selective.findings[:2]] == [
        "occipito-parietal",
        "occipito-temporal",
    ]
    assert "occipito-temporal" in selective.likely
    assert "frontal" not in selective.likely


def test_it_is_as_sure_as_it_is_right_in_people_who_do_not_share_its_assumptions():
    """The model is 2.7 points too sure on average, with an SD over seeds of under one point."""
    rng, model = np.random.default_rng(18), reference_model()
    worlds = [published_world(rng, NORMAL) for _ in range(600)]
    true = np.array([world.thresholds(rng, group) for world in worlds for group in model.groups])
    wander = rng.normal(0, 0.15, (len(true), 6)).repeat(2, axis=1)
    measured = true + wander + rng.normal(0, 0.15, true.shape)
    readings = Readings(measured, np.full_like(true, 0.13), np.zeros_like(true))
    confidence, right = [], []
    for rows in np.arange(len(true)).reshape(-1, 200):
        belief = belief_under(model, assumptions_for(SETTINGS), mixed=True)
        for column, test in enumerate(model.trained_tests):
            belief = belief.observe(column, readings.rows(rows).test(list(NORMAL).index(test)))
        chances = model.by_finding(model.probabilities(belief).T)
        confidence += chances.max(axis=0).tolist()
        right += [
            model.groups[row % 4] in model.findings[best]
            for row, best in zip(rows, chances.argmax(axis=0), strict=True)
        ]
    assert np.mean(confidence) == pytest.approx(np.mean(right), abs=0.06)


@given(st.dictionaries(st.sampled_from(list(SCALES)), st.floats(0, 1), min_size=1))
def test_any_thresholds_give_a_coherent_prediction(positions):
    """`positions` puts each test's threshold at a share of its log range."""
    prediction, reason = predicted(
        {t: np.interp(at, (0, 1), (SCALES[t].bottom, SCALES[t].top)) for t, at in positions.items()}
    )
    has_contra = any("contra" in test for test in positions)
    if prediction is None:
        assert not has_contra
        assert "contralesional" in reason
        return
    chances, likely = prediction.probabilities, prediction.likely
    assert has_contra or "frontal" not in likely
    assert sum(chances.values()) == pytest.approx(1)
    assert sum(chances[group] for group in likely) >= 0.9
    assert sum(p for p in chances.values() if p > min(chances[group] for group in likely)) < 0.9
    [merged] = [found for found in prediction.findings if len(found.groups) == 2]
    assert (NO_DEFICIT_LABEL in merged.label) == (merged.no_deficit and prediction.reassures)
    assert merged.probability == pytest.approx(chances["frontal"] + chances["occipito-temporal"])
    assert "simulated cohort" in prediction.basis
    assert "not clinically validated" in prediction.basis
