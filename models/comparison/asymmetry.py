"""The difference between a person's own two fields, which needs no norms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.comparison import scatter
from models.comparison.contrast import (
    DIFFERENCES,
    Comparison,
    Contrast,
    allowing,
    difference,
    in_common,
    z_scores,
)
from models.thresholds.psychometric import Array, Fit

LARGE_DEFICIT_LOG10 = math.log10(3)
# Standard errors that flag a field once a session has ended. With a known side, most of the false
# flags are spent on the contralesional field.
_CONTRALESIONAL_Z, _IPSILESIONAL_Z, _EITHER_Z, _ONE_TASK_Z = 1.85, 2.5, 2.15, 3.3
# A running session is looked at after every trial, so it needs more: a little always, and so much
# for each log10 by which the standard error exceeds a settled one, up to a limit.
Look = Literal["final", "short session", "whole battery"]
_RUNNING_EXTRA_Z: dict[Look, float] = {"short session": 0.1, "whole battery": 0.7}
_SETTLED_ERROR, _EXTRA_Z_PER_LOG10, _MOST_EXTRA_Z = 0.16, 11, 1.3
# Standard errors that rule a threefold deficit out.
_RULE_OUT_Z, _RULE_OUT_IPSILESIONAL_Z = 1.96, 1.6
# One task that differs by this much, though not flagged, forbids calling the fields alike.
_ODD_TASK_Z = 2.4


@dataclass(frozen=True)
class FieldDifference(Comparison):
    rules_out_large_deficit: bool  # of threefold, in either field


def field_difference(
    pairs: Mapping[str, tuple[Fit, Fit]],
    *,
    mixed: bool,
    first_is_contralesional: bool,
    look: Look = "final",
) -> FieldDifference:
    """Each pair is a task in the two fields. A positive difference means the first is worse."""
    own_sd = math.hypot(math.sqrt(2) * scatter.run_sd(mixed=mixed), scatter.HEALTHY_TASK_SD)
    shared_sd = math.hypot(scatter.HEALTHY_FIELD_SD, 0 if mixed else scatter.ORDER_SD)
    curves = {task: difference(*pair) for task, pair in pairs.items()}
    common = in_common(list(curves.values()), own_sd=own_sd, shared_sd=shared_sd)
    known = first_is_contralesional
    above, below = (_CONTRALESIONAL_Z, _IPSILESIONAL_Z) if known else (_EITHER_Z, _EITHER_Z)
    overall = _contrast(common, above, below, look=look)
    each = dict.fromkeys(curves, overall)
    if len(curves) > 1:
        for task, curve in curves.items():
            alone = allowing(curve, math.hypot(own_sd, shared_sd))
            each[task] = _contrast(alone, _ONE_TASK_Z, _ONE_TASK_Z, look=look)
    from_second, _, from_first = _z_from_deficits(common)
    rules_out = (
        -from_first >= _RULE_OUT_Z
        and from_second >= (_RULE_OUT_IPSILESIONAL_Z if known else _RULE_OUT_Z)
        and -below < overall.z < above
        and all(abs(contrast.z) < _ODD_TASK_Z for contrast in each.values())
    )
    return FieldDifference(each, overall, rules_out)


def _z_from_deficits(likelihood: Array) -> list[float]:
    """From a threefold deficit in the second field, from none, and from one in the first."""
    points = (-LARGE_DEFICIT_LOG10, 0, LARGE_DEFICIT_LOG10)
    scores: list[float] = np.interp(points, DIFFERENCES, z_scores(likelihood)).tolist()
    return scores


def _contrast(likelihood: Array, above: float, below: float, *, look: Look) -> Contrast:
    extra = 0.0
    if look != "final":
        from_second, z, from_first = _z_from_deficits(likelihood)
        error = LARGE_DEFICIT_LOG10 / max(z - from_first if z > 0 else from_second - z, 1e-6)
        early = _EXTRA_Z_PER_LOG10 * max(error - _SETTLED_ERROR, 0)
        extra = _RUNNING_EXTRA_Z[look] + min(early, _MOST_EXTRA_Z)
    return Contrast.of(likelihood, flag_above_z=above + extra, flag_below_z=below + extra)
