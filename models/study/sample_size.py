"""How many people give a 95% interval of a wanted width. A margin is half of that width."""

import math
from itertools import count

from models.ordering.proportions import exact_interval
from models.study.agreement import Z_95


def people_for_proportion(expected: float, margin: float) -> int:
    """The fewest whose exact interval is that narrow, if the proportion turns out as expected."""

    def is_enough(people: int) -> bool:
        low, high = exact_interval(expected * people, people)
        return high - low <= 2 * margin

    return next(filter(is_enough, count(1)))


def people_for_icc(expected: float, margin: float) -> int:
    """Bonett's approximation for two visits each, with his addition for a high correlation."""
    people = (Z_95 * (1 - expected**2) / margin) ** 2 + 1
    return math.ceil(people + (5 * expected if expected >= 0.7 else 0))
