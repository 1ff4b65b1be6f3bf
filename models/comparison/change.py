"""Whether thresholds have changed between two visits by more than they scatter."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from models.comparison import scatter
from models.comparison.contrast import Contrast, allowing, difference, in_common
from models.thresholds.psychometric import Array, Fit

# Real repeats stray far more often than their SD implies. With this, 5% are flagged at 5%.
_HEAVY_TAILS = 1.3


class Pair(NamedTuple):
    """One task in both fields, at one visit."""

    left: Fit
    right: Fit
    mixed: bool


def change_in_level(tasks: Sequence[Sequence[tuple[Fit, Fit]]], *, alpha: float) -> Contrast:
    """Now less then, so negative is better. Give each task's tests, in one field or in both.

    Learning the task lowers this as recovery does.
    """
    return _contrast(
        in_common(
            [np.prod([difference(*test) for test in tests], axis=0) for tests in tasks],
            own_sd=math.sqrt(2) * _HEAVY_TAILS * scatter.BLOCKED_RUN_SD,
            shared_sd=math.sqrt(2) * scatter.DAY_SD,
        ),
        alpha,
    )


def change_between_fields(tasks: Mapping[str, tuple[Pair, Pair]], *, alpha: float) -> Contrast:
    """The left field's change less the right's, from each task's pair now and then.

    Practice, and a good or a bad day, move both fields and so cancel.
    """
    changes = []
    for now, then in tasks.values():
        own_sd = math.sqrt(2) * math.hypot(*(scatter.run_sd(mixed=p.mixed) for p in (now, then)))
        later, earlier = difference(now.left, now.right), difference(then.left, then.right)
        reach = len(later) // 2
        shifted = np.correlate(np.pad(later, reach, mode="edge"), earlier)
        changes.append(allowing(shifted, own_sd))
    # The healthy asymmetry is the person's own and cancels too, but need not be quite constant.
    return _contrast(allowing(np.prod(changes, axis=0), scatter.ORDER_SD), alpha)


def _contrast(likelihood: Array, alpha: float) -> Contrast:
    z = -NormalDist().inv_cdf(alpha / 2)
    return Contrast.of(likelihood, flag_above_z=z, flag_below_z=z)
