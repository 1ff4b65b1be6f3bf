import pytest
from scipy.stats import binomtest

from models.ordering.error_rates import error_interval, recommended_length


@pytest.mark.parametrize(("errors", "n"), [(0, 10), (1, 3), (15, 49), (49, 49), (43, 225)])
def test_interval_is_wilsons(errors, n):
    expected = binomtest(errors, n).proportion_ci(method="wilson")
    assert error_interval(errors, n) == pytest.approx(tuple(expected))


def test_more_errors_than_patients_is_refused():
    with pytest.raises(ValueError, match="impossible"):
        error_interval(5, 4)


def test_a_small_gain_counts_only_in_a_large_cohort():
    rates = [0.5, 0.33, 0.3, 0.35]
    assert recommended_length(rates, 49) == 2
    assert recommended_length(rates, 4900) == 3
    assert recommended_length([0.2, 0, 0], 10) == 2


def test_a_gain_within_the_tolerance_never_counts():
    rates = [0.2, 0.04, 0.03, 0.027]
    assert recommended_length(rates, 10_000) == 2
    assert recommended_length(rates, 10_000, tolerance=0) == 4
