from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.comparison.contrast import WIDENING, Support, compare
from models.thresholds.psychometric import Fit
from models.thresholds.scale import Scale

Z_95 = 1.96 * WIDENING
GRID = np.arange(-2, 5, 0.025)
SCALE = Scale(hardest=1, easiest=100, offset=0, guess_rate=0.5)
ALLOWED = {"own_sd": 0.15, "shared_sd": 0.1, "alpha": 0.05}


def normal(mean, sd=0.1):
    return Support(GRID, ((GRID - mean) / sd) ** 2)


def fitted(*runs, beyond_range=False):
    fit = Fit(SCALE)
    for level, right, wrong in runs:
        for correct in [True] * right + [False] * wrong:
            fit.add(level, correct)
    return Support.of(fit, beyond_range=beyond_range)


GUESSING = fitted((100, 12, 12), (50, 5, 5), (25, 3, 3), beyond_range=True)
NEAR_10 = fitted((20, 19, 1), (10, 24, 6), (5, 12, 8))


@given(st.lists(st.tuples(st.floats(-0.6, 0.6), st.floats(0.08, 0.3)), min_size=2, max_size=6))
def test_normal_likelihoods_give_the_textbook_intervals(tasks):
    pairs = {n: (normal(1 + d, sd), normal(1, sd)) for n, (d, sd) in enumerate(tasks)}
    found = compare(pairs, **ALLOWED)
    differences, sds = np.array(tasks).T
    variances = 2 * sds**2 + 0.15**2
    mean = np.average(differences, weights=1 / variances)
    reach = Z_95 * np.sqrt(1 / np.sum(1 / variances) + 0.1**2)
    overall = found.overall
    assert (overall.low, overall.high) == pytest.approx((mean - reach, mean + reach), abs=0.01)
    assert overall.estimate == pytest.approx(mean, abs=0.025)
    reach = Z_95 * np.sqrt(variances[0] + 0.1**2)
    assert found.each[0].high == pytest.approx(differences[0] + reach, abs=0.01)


@pytest.mark.parametrize(("z", "sign"), [(2.5, 0), (3.05, 0), (3.25, 1), (-3.25, -1)])
def test_one_of_six_pairs_is_flagged_only_past_its_share_of_alpha(z, sign):
    assert 3.05 < NormalDist().inv_cdf(1 - 0.01 / 6 / 2) < 3.25
    pairs = {
        n: (normal(1 + (n == 0) * z * WIDENING * np.sqrt(0.0525)), normal(1)) for n in range(6)
    }
    found = compare(pairs, **ALLOWED).each[0]
    assert (found.sign, found.borderline) == (sign, not sign)


def test_a_gross_loss_in_one_task_alone_is_flagged():
    """However few trials it took: the chance that all were lapses must not hide it."""
    pairs = dict.fromkeys(range(5), (NEAR_10, NEAR_10))
    short = fitted((100, 4, 6), beyond_range=True), fitted((10, 19, 1), (5, 24, 6), (2.5, 12, 8))
    assert compare(pairs | {5: short}, **ALLOWED).each[5].sign == 1


def test_a_single_pair_spends_all_of_alpha():
    found = compare({"a": (normal(1.5), normal(1))}, **ALLOWED)
    assert found.overall == found.each["a"]
    assert found.overall.low == pytest.approx(0.5 - Z_95 * np.sqrt(0.0525), abs=0.01)


def test_beyond_the_range_is_a_bound_that_counts():
    worse = compare({"a": (GUESSING, NEAR_10)}, **ALLOWED).overall
    assert (worse.estimate, worse.high, worse.sign) == (None, None, 1)
    assert 0.3 < worse.low < 1  # the range's top is tenfold above, and nothing past it is claimed
    better = compare({"a": (NEAR_10, GUESSING)}, **ALLOWED).overall
    assert (better.low, better.sign) == (None, -1)
    assert better.high == pytest.approx(-worse.low)


def test_a_bound_pulls_the_overall_difference_its_way():
    alike = dict.fromkeys(range(2), (NEAR_10, NEAR_10))
    assert compare(alike, **ALLOWED).overall.estimate == pytest.approx(0, abs=0.02)
    assert compare(alike | {2: (GUESSING, NEAR_10)}, **ALLOWED).overall.estimate > 0.2


@pytest.mark.parametrize("both", [GUESSING, fitted((1, 20, 0)), fitted((100, 1, 0))])
def test_two_bounds_on_the_same_side_say_nothing(both):
    found = compare({"a": (both, both)}, **ALLOWED).overall
    assert (found.estimate, found.low, found.high, found.sign) == (None, None, None, 0)


def test_two_easy_trials_are_not_taken_for_a_threshold():
    assert compare({"a": (fitted((100, 2, 0)), NEAR_10)}, **ALLOWED).overall.sign == 0
