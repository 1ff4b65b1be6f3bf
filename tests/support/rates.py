"""A test of a rate that holds on any seed, and takes no more simulated sessions than it needs."""

import math
from itertools import count

_ODDS_TO_FAIL, _ODDS_TO_PASS = 10_000, 20


def happens_at_usual_rate(happens, *, usual, broken):
    """Wald's sequential test of whether `happens(seed)` is true at the `usual` or `broken` rate.

    It returns False once in 10,000 times at most if the rate is `usual` or better, and 19 times in
    20 if the rate is `broken` or worse.
    """
    log_odds_broken, seeds = 0, count()
    while -math.log(_ODDS_TO_PASS) < log_odds_broken < math.log(_ODDS_TO_FAIL):
        ratio = broken / usual if happens(next(seeds)) else (1 - broken) / (1 - usual)
        log_odds_broken += math.log(ratio)
    return log_odds_broken < 0
