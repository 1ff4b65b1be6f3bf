import numpy as np
import pytest
from scipy.special import ndtr

from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10
from models.lesion.model import LesionModel
from models.lesion.reach import reachable_confidence


@pytest.mark.parametrize("gap", [0, 0.2, 0.5, 1.5])
def test_two_normal_groups_reach_the_accuracy_that_their_distance_allows(gap):
    covariance = np.array([[0.04, 0.02], [0.02, 0.04]])
    model = LesionModel(
        basis="clinic",
        date="2027-01-01",
        group_counts={"a": 10, "b": 10},
        order=["form_contra", "form_ipsi"],
        recommended_length=2,
        validation=None,
        stimulus={},
        means=[[1, 1], [1 + gap, 1]],
        covariance=covariance.tolist(),
    )
    precision = np.linalg.inv(covariance + FULL_STAIRCASE_SD_LOG10**2 * np.eye(2))
    accuracy = ndtr(gap * np.sqrt(precision[0, 0]) / 2)
    assert reachable_confidence(model, model.belief()) == pytest.approx(accuracy, abs=0.02)
