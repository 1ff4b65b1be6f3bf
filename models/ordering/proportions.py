"""The exact confidence interval for a proportion."""

from scipy.special import betaincinv


def exact_interval(count: float, total: float) -> tuple[float, float]:
    """The 95% Clopper-Pearson interval for `count` of `total`. With a total of 0 it is 0 to 1.

    The count may be fractional, as when a patient's visits share one patient's weight.
    """
    if not 0 <= count <= total:
        raise ValueError(f"{count} of {total} is not a proportion")
    low = betaincinv(count, total - count + 1, 0.025) if count > 0 else 0
    high = betaincinv(count + 1, total - count, 0.975) if count < total else 1
    return float(low), float(high)
