import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.comparison.asymmetry import field_difference
from models.comparison.contrast import DIFFERENCES, Contrast, in_common
from models.thresholds.psychometric import Fit
from models.thresholds.scale import Scale

SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)


def fitted(*runs):
    fit = Fit(SCALE)
    for level, right, wrong in runs:
        for correct in [True] * right + [False] * wrong:
            fit.add(level, correct)
    return fit


def near(level):
    return fitted((2 * level, 19, 1), (level, 24, 6), (level / 2, 12, 8))


def compared(*pairs, mixed=True, contra=False):
    return field_difference(dict(enumerate(pairs)), mixed=mixed, first_is_contralesional=contra)


GUESSING = fitted((100, 12, 12), (50, 5, 5), (25, 3, 3))


@given(st.lists(st.tuples(st.floats(-0.4, 0.4), st.floats(0.08, 0.3)), min_size=1, max_size=6))
def test_normal_likelihoods_give_the_textbook_interval(tasks):
    curves = [np.exp(-(((DIFFERENCES - mean) / sd) ** 2) / 2) for mean, sd in tasks]
    common = in_common(curves, own_sd=0.15, shared_sd=0.1)
    found = Contrast.of(common, flag_above_z=2, flag_below_z=2)
    means, sds = np.array(tasks).T
    weights = 1 / (sds**2 + 0.15**2)
    mean, error = np.average(means, weights=weights), np.sqrt(1 / weights.sum() + 0.1**2)
    assert (found.low, found.high) == pytest.approx(
        (mean - 1.96 * error, mean + 1.96 * error), abs=0.005
    )
    assert found.estimate == pytest.approx(mean, abs=0.015)


def test_a_known_ratio_is_recovered_and_flips_with_the_fields():
    found = compared((near(30), near(10))).overall
    assert found.estimate == pytest.approx(np.log10(3), abs=0.03)
    flipped = -compared((near(10), near(30))).overall
    assert (flipped.low, flipped.high) == pytest.approx((found.low, found.high))


def test_blocked_fields_allow_for_more_scatter():
    pair = near(33), near(10)
    assert (compared(pair).overall.sign, compared(pair, mixed=False).overall.sign) == (1, 0)


def test_the_contralesional_field_needs_less_evidence_than_the_other():
    levels = np.geomspace(20, 45, 30)
    contra, either, ipsi = (
        sum(abs(compared(pair(level), contra=known).overall.sign) for level in levels)
        for pair, known in (
            (lambda level: (near(level), near(10)), True),
            (lambda level: (near(level), near(10)), False),
            (lambda level: (near(10), near(level)), True),
        )
    )
    assert contra > either > ipsi > 0


def test_a_gross_loss_in_one_task_alone_is_flagged_and_never_alike():
    alike = [(near(10), near(10))] * 5
    assert compared(*alike).rules_out_large_deficit
    found = compared(*alike, (fitted((100, 6, 9)), near(8)))
    assert (found.each[5].sign, found.rules_out_large_deficit) == (1, False)


def test_beyond_the_range_is_a_bound_that_counts():
    worse = compared((GUESSING, near(10))).overall
    assert (worse.estimate, worse.high, worse.sign) == (None, None, 1)
    assert 0.5 < worse.low < 1.1


@pytest.mark.parametrize("both", [GUESSING, fitted((100, 1, 0))])
def test_two_bounds_on_the_same_side_neither_flag_nor_reassure(both):
    found = compared((both, both))
    assert (found.overall.sign, found.rules_out_large_deficit) == (0, False)


def test_two_easy_trials_are_not_taken_for_a_threshold():
    assert compared((fitted((100, 2, 0)), near(10))).overall.sign == 0
