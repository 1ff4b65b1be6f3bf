import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside_app.scoring.prediction import NO_DEFICIT_LABEL, predict
from models.lesion.cohort import Measurement, Readings
from models.lesion.model import reference_model
from models.simulation.reference import build_reference_model
from tests.support.patients import SETTINGS

SCALES = SETTINGS.test_scales()


def predicted(positions):
    """`positions` puts each test's threshold at a share of its log range."""
    row = {
        test: Measurement(
            SCALES[test].to_level(np.interp(at, (0, 1), (SCALES[test].bottom, SCALES[test].top)))
        )
        for test, at in positions.items()
    }
    readings = Readings.of([row], SCALES)
    evidence = {test: readings.test(list(SCALES).index(test)) for test in row}
    return predict(reference_model(), evidence, stimulus=SETTINGS.stimulus_signature())


def test_the_shipped_model_is_what_the_script_builds():
    built = build_reference_model(SETTINGS.assumed_log_normals(), SETTINGS.stimulus_signature())
    shipped, numbers = reference_model(), {"means", "covariance"}
    assert built.model_dump(exclude=numbers) == shipped.model_dump(exclude=numbers)
    assert np.allclose(built.means, shipped.means, atol=2e-4)
    assert np.allclose(built.covariance, shipped.covariance, atol=2e-5)


def test_begins_with_the_published_tests_and_offers_no_error_or_norms():
    model = reference_model()
    assert model.order[:2] == ["discontinuity_contra", "direction_contra"]
    assert (model.validation, model.norms) == (None, {})


@given(st.dictionaries(st.sampled_from(list(SCALES)), st.floats(0, 1), min_size=1))
def test_the_two_unimpaired_groups_are_one_finding_whatever_the_answers(positions):
    prediction, reason = predicted(positions)
    has_contra = any("contra" in test for test in positions)
    if prediction is None:
        assert not has_contra
        assert "contralesional" in reason
        return
    chances, likely = prediction.probabilities, prediction.likely
    assert chances["frontal"] == chances["occipito-temporal"]
    assert ("frontal" in likely) == ("occipito-temporal" in likely)
    assert has_contra or "frontal" not in likely
    assert sum(chances.values()) == pytest.approx(1)
    assert sum(chances[group] for group in likely) >= 0.9
    assert sum(p for p in chances.values() if p > min(chances[group] for group in likely)) < 0.9
    [merged] = [found for found in prediction.findings if len(found.groups) == 2]
    assert (NO_DEFICIT_LABEL in merged.label) != prediction.resembles_no_group
    assert merged.probability == 2 * chances["frontal"]
    assert "simulated cohort" in prediction.basis
    assert "not clinically validated" in prediction.basis
