"""Whether a patient has changed between two visits, beyond chance and beyond practice.

The gap is the left field's log threshold less the right's. Practice helps both fields, so the gap
is what is compared. Only a loss in both fields, or in a patient's one seeing field, has to be
judged by the thresholds' level, with an allowance for practice.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from models.patient.findings import Findings
from models.patient.prior import LEFT, RIGHT, THREEFOLD, Prior, normal_weights
from models.patient.ratios import (
    DIFFERENCES,
    Difference,
    change_in_difference,
    difference,
    pooled,
    with_scatter,
)
from models.thresholds.psychometric import Array

ChangeCode = Literal["improved", "worsened", "steady", "cannot_say"]

# The share of a deficit that remains after a recovery, with the chance of each.
_SHARES_REMAINING = {0: 0.6, 0.25: 0.2, 0.5: 0.2}
# One-sided 5%: each direction of a threefold change is ruled out on its own.
_RULE_OUT_Z = 1.645
# One-sided 1%, since a change in level is looked for beside a change in the gap.
_LEVEL_Z = 2.33
# After a stroke, a recovery is assumed to be this many times as likely as a new loss.
_RECOVERY_ODDS = 3


class Comparison(NamedTuple):
    code: ChangeCode
    fields: tuple[int, ...]  # the fields that the code describes
    tasks: list[str]  # the tasks that were compared
    smallest_shown: float | None  # the smallest change, in log10, that these visits could show
    odds: float = 0  # of a change in the gap against none


def change_between(earlier: Findings, later: Findings, *same_day: Findings) -> Comparison:
    """`same_day` are other sessions that measured the same state as `earlier`."""
    tasks = [task for task in later.paired if task in earlier.paired]
    if not tasks:
        return _change_in_level(earlier, later)
    for visit in (earlier, *same_day, later):
        if visit.worse_field is not None:
            affected = visit.affected_tasks(visit.worse_field)
            tasks = [task for task in tasks if task in affected] or tasks
            break
    else:
        if earlier.level_raised or later.level_raised:
            return _change_in_level(earlier, later)
    then = pooled([_gap(v, t) for v in (earlier, *same_day) for t in tasks if t in v.paired])
    return _change_in_gap(earlier, later, tasks, then)


def _change_in_gap(earlier: Findings, later: Findings, tasks: list[str], then: Array) -> Comparison:
    """`then` is the likelihood of the gap at the earlier visit."""
    now = pooled([_gap(later, task) for task in tasks])
    measured = change_in_difference(now, then)
    odds = _odds_of_changes(later.posterior.prior, then, now)
    (code, field), best = max(odds.items(), key=lambda entry: entry[1])
    smallest = _half_width(Difference.from_likelihood(measured))
    # The gap also narrows when the better field is lost, and widens when it alone recovers.
    level_change = _level_change(earlier, later, tasks, (LEFT, RIGHT))
    level_sign = Difference.from_likelihood(level_change, z=1).sign
    if best >= later.posterior.prior.assumptions.bounds.changed:
        if code == "improved" and level_sign > 0:
            code, field = "worsened", LEFT + RIGHT - field
        elif code == "worsened" and level_sign <= 0 and not earlier.level_cleared:
            if level_sign == 0:
                return Comparison("cannot_say", (), tasks, smallest, best)
            code, field = "improved", LEFT + RIGHT - field
        return Comparison(code, (field,), tasks, smallest, best)
    in_both = _change_in_level(earlier, later)
    if in_both.code == "worsened" or (in_both.code == "improved" and earlier.level_raised):
        return in_both
    steady = Difference.from_likelihood(measured, _RULE_OUT_Z).within(THREEFOLD)
    return Comparison("steady" if steady else "cannot_say", (), tasks, smallest, best)


def _odds_of_changes(prior: Prior, then: Array, now: Array) -> dict[tuple[ChangeCode, int], float]:
    """The odds of each kind of change against none, from the gap's likelihood at each visit.

    A first visit that stopped because it looked bad overstates the gap. Weighing it by the prior
    allows for that, as it does for any rule of stopping.
    """
    sizes = prior.sizes * (1 - prior.assumptions.looking_share)
    spread = math.hypot(prior.asymmetry_sd, 0.08)  # fills the spaces between the listed sizes
    healthy = prior.no_deficit_chance * normal_weights(DIFFERENCES, prior.asymmetry_sd) * then
    deficits = {
        field: prior.side_chances[field]
        * (normal_weights(DIFFERENCES[:, None] - sign * sizes, spread) @ prior.size_chances)
        * then
        for field, sign in ((LEFT, 1), (RIGHT, -1))
    }
    unchanged = (healthy + deficits[LEFT] + deficits[RIGHT]) @ now
    scattered_now = with_scatter(now, prior.asymmetry_sd) * now.max()
    odds: dict[tuple[ChangeCode, int], float] = {}
    for field, sign in ((LEFT, 1), (RIGHT, -1)):
        recovered = sum(
            chance * np.interp(share * DIFFERENCES, DIFFERENCES, scattered_now)
            for share, chance in _SHARES_REMAINING.items()
        )
        worse = (
            np.interp(DIFFERENCES[:, None] + sign * sizes, DIFFERENCES, now) @ prior.size_chances
        )
        odds["improved", field] = float(deficits[field] @ recovered / unchanged)
        worsened = (healthy + deficits[field]) @ worse
        odds["worsened", field] = float(worsened / unchanged / _RECOVERY_ODDS)
    return odds


def _change_in_level(earlier: Findings, later: Findings) -> Comparison:
    shared = {
        field: set(earlier.tasks_done_in(field)) & set(later.tasks_done_in(field))
        for field in (LEFT, RIGHT)
    }
    fields = tuple(field for field in shared if shared[field])
    tasks = [t for t in later.posterior.pairs if fields and all(t in shared[f] for f in fields)]
    if not tasks:
        return Comparison("cannot_say", (), [], None)
    likelihood = _level_change(earlier, later, tasks, fields)
    measured = Difference.from_likelihood(likelihood, _LEVEL_Z)
    # Both visits were allowed a newcomer's learning. A patient who remembers needs less of it.
    practice = later.posterior.prior.assumptions.retest_practice
    if measured.sign > 0:
        return Comparison("worsened", fields, tasks, _half_width(measured))
    if measured.high is not None and measured.high < -practice:
        return Comparison("improved", fields, tasks, _half_width(measured))
    steady = Difference.from_likelihood(likelihood, _RULE_OUT_Z).within(THREEFOLD)
    return Comparison("steady" if steady else "cannot_say", fields, tasks, _half_width(measured))


def _level_change(
    earlier: Findings, later: Findings, tasks: list[str], fields: tuple[int, ...]
) -> Array:
    """The likelihood of the change in log threshold that these fields share."""
    assumptions = later.posterior.prior.assumptions
    by_task = []
    for task in tasks:
        curves = [
            difference(*(_threshold(v, task, field) for v in (later, earlier))) for field in fields
        ]
        # Each visit's thresholds are measured from its own normal level, and norms can change.
        moved = (
            assumptions.normal[task].log_level
            - earlier.posterior.prior.assumptions.normal[task].log_level
        )
        curve = np.interp(DIFFERENCES - moved, DIFFERENCES, pooled(curves))
        by_task.append(with_scatter(curve, 2**0.5 * assumptions.shared_wander_sd))
    return with_scatter(pooled(by_task), 2**0.5 * assumptions.day_sd)


def _gap(visit: Findings, task: str) -> Array:
    return difference(_threshold(visit, task, LEFT), _threshold(visit, task, RIGHT))


def _threshold(visit: Findings, task: str, field: int) -> Array:
    """The threshold's likelihood. It allows for inattention only where that is probable."""
    attentive = visit.posterior.inattention_chance(field) < 0.5
    return visit.posterior.threshold_likelihood(task, field, attentive=attentive)


def _half_width(measured: Difference) -> float | None:
    if measured.low is None or measured.high is None:
        return None
    return (measured.high - measured.low) / 2
