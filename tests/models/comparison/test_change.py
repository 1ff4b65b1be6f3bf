import numpy as np

from models.comparison.change import change_in_level
from tests.support.public_trials import joo_trials, run_pairs


def test_under_one_real_repeat_in_twenty_is_flagged(shared_data):
    pairs = run_pairs(joo_trials(shared_data))
    flagged = [abs(change_in_level([[pair[1:]]], alpha=0.05).sign) for pair in pairs]
    assert 0.01 < np.mean(flagged) <= 0.05
