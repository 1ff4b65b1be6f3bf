import pytest

from models.comparison import scatter
from tests.support.public_trials import joo_trials, scatter_beyond_sampling, staircase_pairs


def test_the_measured_allowances_are_those_of_the_public_staircases(shared_data):
    interleaved, successive = staircase_pairs(joo_trials(shared_data))
    assert scatter_beyond_sampling(interleaved)[0] == pytest.approx(scatter.MIXED_RUN_SD, abs=0.02)
    assert scatter_beyond_sampling(successive)[0] == pytest.approx(scatter.BLOCKED_RUN_SD, abs=0.03)
