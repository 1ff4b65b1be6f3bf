"""Whether thresholds are raised, which a comparison of the two fields cannot show."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr

from models.comparison import scatter
from models.comparison.contrast import DIFFERENCES, in_common, rise_above, z_scores
from models.comparison.norms import Expected
from models.lesion.cohort import FULL_STAIRCASE_SD_LOG10
from models.thresholds.psychometric import Array, Fit

_TASK_SD = math.hypot(scatter.PERSON_TASK_SD, scatter.BLOCKED_RUN_SD)
_MARKED_RISE_LOG10 = math.log10(4)
_RULE_OUT_Z = 1.55
_IMPLAUSIBLE_Z = 2.5
# Assumed, and on the high side so that false flags stay few: norms do not say how alike a healthy
# person's tasks are.
_CORRELATION_BETWEEN_TASKS = 0.5


def looks_normal(tasks: Sequence[tuple[Sequence[Fit], float]]) -> bool:
    """Whether a fourfold rise in both fields is unlikely, from each task's fits and normal."""
    rises = [np.prod([rise_above(fit, normal) for fit in fits], axis=0) for fits, normal in tasks]
    common = in_common(rises, own_sd=_TASK_SD, shared_sd=scatter.PERSON_SD)
    return _z(common, _MARKED_RISE_LOG10) <= -_RULE_OUT_Z


def beyond_plausible(tests: Sequence[tuple[Fit, float]]) -> bool:
    """Whether one field is too far above the assumed levels for any error in them to explain it."""
    common = in_common(
        [rise_above(fit, normal) for fit, normal in tests],
        own_sd=math.hypot(_TASK_SD, scatter.NORMAL_LEVEL_TASK_SD),
        shared_sd=math.hypot(scatter.PERSON_SD, scatter.NORMAL_LEVELS_SD),
    )
    return _z(common, 0) >= _IMPLAUSIBLE_Z


def share_of_controls_worse(tests: Sequence[tuple[Fit, Expected]]) -> float:
    """The one-sided p of one field's mean t against the norms. For one task it is Crawford's."""
    scores = []
    for fit, expected in tests:
        estimate = fit.estimate()
        value = min(estimate.median, fit.scale.top)
        # The controls' scatter holds the error of a full test. A short run has more.
        error = max(value - estimate.low, 0) / 1.96
        variance = expected.sd**2 + max(error**2 - FULL_STAIRCASE_SD_LOG10**2, 0)
        scores.append((value - expected.mean) / math.sqrt(variance))
    shared = _CORRELATION_BETWEEN_TASKS
    t = float(np.mean(scores)) / math.sqrt(shared + (1 - shared) / len(scores))
    return float(stdtr(min(expected.degrees_of_freedom for _, expected in tests), -t))


def _z(likelihood: Array, rise: float) -> float:
    return float(np.interp(rise, DIFFERENCES, z_scores(likelihood)))
