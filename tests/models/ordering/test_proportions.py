import pytest
from scipy.stats import binomtest

from models.ordering.proportions import exact_interval


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (0, 12), (5, 6), (37, 200)])
def test_the_interval_is_scipys_exact_one(count, total):
    assert exact_interval(count, total) == pytest.approx(binomtest(count, total).proportion_ci())


def test_nobody_gives_no_information_and_too_many_are_refused():
    assert exact_interval(0, 0) == (0, 1)
    with pytest.raises(ValueError, match="not a proportion"):
        exact_interval(3, 2)
