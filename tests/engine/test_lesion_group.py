"""When the rapid protocol stops."""

import numpy as np

from bedside_app.research.simulation.responder import sit
from models.lesion.model import LesionModel
from tests.support.patients import SETTINGS, start, steady

NORMAL = SETTINGS.assumed_log_normals()


def rapid(deficits, **settings):
    """A healthy patient's result, by a model whose groups have these deficits on each test."""
    model = LesionModel(
        basis="clinic",
        date="2027-01-01",
        group_counts=dict.fromkeys(deficits, 10),
        order=list(NORMAL),
        recommended_length=12,
        validation=None,
        stimulus={},
        means=[(np.array(list(NORMAL.values())) + each).tolist() for each in deficits.values()],
        covariance=(0.04 * np.eye(12)).tolist(),
    )
    session = start(protocol="rapid", model=model, config={"rapid": settings})
    result = sit(session, steady).result()
    assert result.ending == "settled"
    return result.prediction.findings[0].probability, sum(test.trials for test in result.tests)


def test_it_stops_at_once_if_no_test_could_tell_the_groups_apart():
    confidence, trials = rapid({"a": 0, "b": 0, "c": 0})
    assert confidence < 0.34
    assert trials <= 2 * SETTINGS.rapid.block_trials


def test_it_goes_on_while_the_model_could_become_much_surer():
    groups = {"a": 0, "b": 0.22}
    confidence, trials = rapid(groups)
    capped_confidence, capped_trials = rapid(groups, settled_p=0.55, min_bits_per_min=0.04)
    assert capped_confidence < confidence
    assert confidence > 0.8
    assert capped_trials < trials
