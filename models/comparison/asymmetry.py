"""The difference between a person's own two fields, which needs no norms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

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
from models.thresholds.psychometric import Fit

LARGE_DEFICIT_LOG10 = math.log10(3)
# Standard errors that flag a field, and that rule a threefold deficit out. They are set by
# simulation, so that the error rates hold when the answers are looked at after every trial.
_CONTRALESIONAL_Z, _IPSILESIONAL_Z, _EITHER_Z = 1.96, 2.4, 2.15
_ONE_TASK_Z = 3.0
_RULE_OUT_Z = 1.96
# One task that differs by this much, though not flagged, forbids calling the fields alike.
_ODD_TASK_Z = 2.4


@dataclass(frozen=True)
class FieldDifference(Comparison):
    rules_out_large_deficit: bool  # of threefold, in either field


def field_difference(
    pairs: Mapping[str, tuple[Fit, Fit]], *, mixed: bool, first_is_contralesional: bool
) -> FieldDifference:
    """Each pair is a task in the two fields. A positive difference means the first is worse."""
    own_sd = math.hypot(math.sqrt(2) * scatter.run_sd(mixed=mixed), scatter.HEALTHY_TASK_SD)
    shared_sd = math.hypot(scatter.HEALTHY_FIELD_SD, 0 if mixed else scatter.ORDER_SD)
    curves = {task: difference(*pair) for task, pair in pairs.items()}
    common = in_common(list(curves.values()), own_sd=own_sd, shared_sd=shared_sd)
    above, below = (
        (_CONTRALESIONAL_Z, _IPSILESIONAL_Z) if first_is_contralesional else (_EITHER_Z, _EITHER_Z)
    )
    overall = Contrast.of(common, flag_above_z=above, flag_below_z=below)
    each = dict.fromkeys(curves, overall)
    if len(curves) > 1:
        for task, curve in curves.items():
            alone = allowing(curve, math.hypot(own_sd, shared_sd))
            each[task] = Contrast.of(alone, flag_above_z=_ONE_TASK_Z, flag_below_z=_ONE_TASK_Z)
    large = (-LARGE_DEFICIT_LOG10, LARGE_DEFICIT_LOG10)
    from_second, from_first = np.interp(large, DIFFERENCES, z_scores(common))
    odd = any(abs(contrast.z) > _ODD_TASK_Z for contrast in each.values())
    rules_out = min(from_second, -from_first) >= _RULE_OUT_Z and not (odd or overall.borderline)
    return FieldDifference(each, overall, bool(rules_out))
