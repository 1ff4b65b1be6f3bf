"""Whether thresholds have changed between two visits by more than measurement error."""

import math
from collections.abc import Mapping

from models.comparison.contrast import Comparison, Key, Support, compare

# Measured: the least scatter between runs, on top of the fits' own error, at which only 5% of
# same-day repeats are flagged. From children on another coherence stimulus (Joo et al. 2017);
# benchmarks/thresholds.py repeats the measurement.
RUN_SD_LOG10 = 0.15
# Assumed: a good or a bad day moves all of a visit's thresholds together, by about 12%.
DAY_SD_LOG10 = 0.05

OWN_SD_LOG10 = math.sqrt(2) * RUN_SD_LOG10
SHARED_SD_LOG10 = math.sqrt(2) * DAY_SD_LOG10


def change(pairs: Mapping[Key, tuple[Support, Support]], *, alpha: float) -> Comparison[Key]:
    """Each pair is a test now and earlier. A negative difference is an improvement."""
    return compare(pairs, own_sd=OWN_SD_LOG10, shared_sd=SHARED_SD_LOG10, alpha=alpha)
