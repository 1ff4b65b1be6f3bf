import numpy as np
import pytest
from scipy import stats

from models.comparison.norms import against_controls, control_range
from models.lesion.cohort import Measurement
from models.lesion.model import Norm
from models.thresholds.scale import Scale

SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
CONTROLS = np.log10([12, 15, 22, 9, 18, 14, 27])
NORM = Norm(mean=CONTROLS.mean(), sd=CONTROLS.std(ddof=1), controls=len(CONTROLS))


def standing(*args, alpha=0.05):
    return against_controls(Measurement(*args), NORM, SCALE, alpha=alpha)


@pytest.mark.parametrize("threshold", [8, 20, 60])
def test_it_is_the_two_sample_t_test_with_a_sample_of_one(threshold):
    peer = stats.ttest_ind([np.log10(threshold)], CONTROLS, alternative="greater")
    ours = standing(threshold)
    assert (ours.t, ours.p) == pytest.approx((peer.statistic, peer.pvalue))
    assert ours.worse == (threshold == 60)


def test_beyond_the_range_counts_as_the_easiest_level_at_least():
    beyond = standing(None, 100, None, "beyond_range")
    assert (beyond.t, beyond.bound, beyond.worse) == (standing(100).t, True, True)


def test_a_short_run_weighs_less():
    assert standing(60, 40, 90, "partial").worse
    assert not standing(60, 3, None, "partial").worse


def test_the_band_ends_where_one_healthy_person_in_forty_does_worse():
    assert standing(10 ** control_range(NORM)[1]).p == pytest.approx(0.025)
