"""The difference between a person's own two fields, which needs no norms."""

import math
from collections.abc import Mapping

from models.comparison import change
from models.comparison.contrast import Comparison, Key, Support, compare

# Assumed: controls' fields do not differ on average (Rana et al. 2011, Fig. 1), but one person's
# may, by about 17% on every task together, and by about 12% more on any one task.
HEALTHY_FIELD_SD_LOG10 = 0.07
HEALTHY_TASK_SD_LOG10 = 0.05
# Assumed: practice or fatigue between the two tests. The same field tends to go first, so this
# does not average out over tasks.
ORDER_SD_LOG10 = 0.05

# The two fields are two runs, so the measured scatter between runs applies as well.
OWN_SD_LOG10 = math.hypot(change.OWN_SD_LOG10, HEALTHY_TASK_SD_LOG10)
SHARED_SD_LOG10 = math.hypot(HEALTHY_FIELD_SD_LOG10, ORDER_SD_LOG10)


def field_difference(
    pairs: Mapping[Key, tuple[Support, Support]], *, alpha: float
) -> Comparison[Key]:
    """Each pair is a task in the two fields. A positive difference means the first is worse."""
    return compare(pairs, own_sd=OWN_SD_LOG10, shared_sd=SHARED_SD_LOG10, alpha=alpha)
