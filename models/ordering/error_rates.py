"""How sure a cross-validated error rate is, and how many tests are worth giving."""

import math
from collections.abc import Iterable
from statistics import NormalDist

_Z_95 = NormalDist().inv_cdf(0.975)


def error_interval(errors: float, n: int) -> tuple[float, float]:
    """Wilson's 95% interval for the rate of `errors` (a count) among `n` patients.

    With repeat visits pass `rate * patients` and `patients`: visits are not independent.
    """
    if n < 1 or not 0 <= errors <= n:
        raise ValueError(f"{errors} errors among {n} patients is impossible")
    centre = errors + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(errors * (n - errors) / n + _Z_95**2 / 4)
    low = (centre - reach) / (n + _Z_95**2) if errors > 0 else 0.0
    high = (centre + reach) / (n + _Z_95**2) if errors < n else 1.0
    return float(low), float(high)


def default_tolerance(n: int) -> float:
    """The added error that a shorter battery is worth: two of `n` patients, but 2 to 5 points."""
    return min(max(2 / n, 0.02), 0.05)


def recommended_length(
    error_by_length: Iterable[float], n: int, tolerance: float | None = None
) -> int:
    """The fewest tests whose error is within one standard error, or `tolerance`, of the lowest.

    `error_by_length` holds the rates with 1, 2, ... tests, among `n` patients.
    """
    rates = list(error_by_length)
    lowest = min(rates)
    tolerance = default_tolerance(n) if tolerance is None else tolerance
    good_enough = lowest + max(math.sqrt(lowest * (1 - lowest) / n), tolerance) + 1e-12
    return next(length for length, rate in enumerate(rates, 1) if rate <= good_enough)
