"""How well two visits agree. Each function takes one value for each person at each visit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, fdtri, nctdtrit, ndtri, stdtrit

from models.study.estimates import Estimate

FEWEST_PAIRS = 3
Z_95 = float(ndtri(0.975))
_TAILS = np.array([0.025, 0.975])


@dataclass(frozen=True)
class Differences:
    """Bland and Altman's analysis of the second visit minus the first."""

    bias: Estimate  # the mean difference, which in a retest is the practice effect
    lower_limit: Estimate
    upper_limit: Estimate
    # 1.96 SD of the differences, which is 1.96 × √2 standard errors of measurement.
    smallest_real_change: Estimate


def bland_altman(first: Sequence[float], second: Sequence[float]) -> Differences:
    """The intervals are exact for normal differences: t, noncentral t and chi-squared."""
    people = len(first)
    if people < FEWEST_PAIRS:
        return Differences(Estimate(), Estimate(), Estimate(), Estimate())
    differences = np.subtract(second, first)
    mean, sd = float(differences.mean()), float(differences.std(ddof=1))
    error = sd / math.sqrt(people)
    # A limit's own interval, as distances from the mean.
    near, far = (error * nctdtrit(people - 1, Z_95 * math.sqrt(people), _TAILS)).tolist()
    sd_ends = sd * np.sqrt((people - 1) / chdtri(people - 1, _TAILS))
    return Differences(
        bias=Estimate(mean, *(mean + error * stdtrit(people - 1, _TAILS)).tolist()),
        lower_limit=Estimate(mean - Z_95 * sd, mean - far, mean - near),
        upper_limit=Estimate(mean + Z_95 * sd, mean + near, mean + far),
        smallest_real_change=Estimate(Z_95 * sd, *(Z_95 * sd_ends).tolist()),
    )


def intraclass_correlation(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """ICC(A,1), also called ICC(2,1): two-way, absolute agreement, for a single visit.

    The interval is McGraw and Wong's. Absolute agreement counts a practice effect as error.
    """
    people = len(first)
    sums, differences = np.add(second, first), np.subtract(second, first)
    if people < FEWEST_PAIRS or not np.ptp(sums):
        return Estimate()
    # With two visits, the analysis of variance's mean squares follow from sums and differences.
    between_people = float(sums.var(ddof=1)) / 2
    between_visits = people * float(differences.mean()) ** 2 / 2
    residual = float(differences.var(ddof=1)) / 2
    disagreement = (2 * between_visits + (people - 2) * residual) / people

    def correlation(f_ratio: float) -> float:
        return (between_people - f_ratio * residual) / (between_people + f_ratio * disagreement)

    value = correlation(1)
    # Satterthwaite's degrees of freedom for a weighted sum of the two sources of error.
    of_visits = 2 * value * between_visits
    of_residual = (people * (1 + value) - 2 * value) * residual
    if not residual or not of_visits + of_residual:
        return Estimate(value)
    freedom = (of_visits + of_residual) ** 2 / (of_visits**2 + of_residual**2 / (people - 1))
    high, low = map(correlation, fdtri(people - 1, freedom, _TAILS).tolist())
    # Few people who agree worse than chance can leave almost no degrees of freedom.
    if not low <= value <= high:
        return Estimate(value)
    return Estimate(value, max(low, min(value, -1)), high)


def cohens_kappa(first: Sequence[str], second: Sequence[str]) -> Estimate:
    """Unweighted, with the large-sample interval of Fleiss, Cohen and Everitt.

    Kappa is undefined when every result is the same. There is no interval where that method
    would give one of no width, as it does for perfect agreement among however few people.
    """
    people = len(first)
    categories, codes = np.unique([*first, *second], return_inverse=True)
    if people < FEWEST_PAIRS or len(categories) < 2:
        return Estimate()
    shares = np.zeros((len(categories), len(categories)))
    np.add.at(shares, (codes[:people], codes[people:]), 1 / people)
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    by_chance = float(rows @ columns)
    kappa = (float(shares.trace()) - by_chance) / (1 - by_chance)
    influence = np.eye(len(categories)) - np.add.outer(columns, rows) * (1 - kappa)
    variance = float((shares * (influence - (shares * influence).sum()) ** 2).sum())
    margin = Z_95 * math.sqrt(variance / people) / (1 - by_chance)
    if margin < 1e-9:
        return Estimate(round(kappa, 12))
    return Estimate(kappa, max(kappa - margin, -1), min(kappa + margin, 1))
