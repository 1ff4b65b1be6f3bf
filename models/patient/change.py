"""Whether a patient has changed between two visits, beyond chance and beyond practice.

Practice helps both fields, so the gap between them is what is compared. Only a loss in both fields,
or in a patient's one seeing field, has to be judged by its level, with an allowance for practice.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from models.patient.findings import Findings
from models.patient.prior import LEFT, RIGHT, THREEFOLD, Prior, bell
from models.patient.ratios import (
    DIFFERENCES,
    Difference,
    change_in_difference,
    difference,
    in_common,
    with_scatter,
)
from models.thresholds.psychometric import Array

ChangeCode = Literal["improved", "worsened", "steady", "cannot_say"]

# The share of a deficit that is left after a recovery, with the chance of each.
_SHARES_LEFT = {0: 0.6, 0.25: 0.2, 0.5: 0.2}
# One-sided 5%: each direction of a threefold change is ruled out on its own.
_RULE_OUT_Z = 1.645
# One-sided 1%, since a change in level is looked for beside a change in the gap.
_LEVEL_Z = 2.33


class Change(NamedTuple):
    code: ChangeCode
    fields: tuple[int, ...]  # those that the code is about
    tasks: list[str]  # those compared
    smallest_shown: float | None  # the smallest change, in log10, that these visits could show
    odds: float = 0  # of a change in the gap against none


def change_between(earlier: Findings, later: Findings, *same_day: Findings) -> Change:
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
    then = in_common([_gap(v, t) for v in (earlier, *same_day) for t in tasks if t in v.paired])
    return _change_in_gap(earlier, later, tasks, then)


def _change_in_gap(earlier: Findings, later: Findings, tasks: list[str], then: Array) -> Change:
    now = in_common([_gap(later, task) for task in tasks])
    measured = change_in_difference(now, then)
    odds = _odds_of_changes(later.posterior.prior, then, now)
    (code, field), best = max(odds.items(), key=lambda entry: entry[1])
    smallest = _half_width(Difference.of(measured))
    # The gap also narrows when the better field is lost, and widens when it alone recovers.
    level = Difference.of(_level_change(earlier, later, tasks, (LEFT, RIGHT)), z=1).sign
    if best >= later.posterior.prior.assumptions.bounds.changed:
        if code == "improved" and level > 0:
            code, field = "worsened", LEFT + RIGHT - field
        elif code == "worsened" and level <= 0 and not earlier.level_cleared:
            if not level:
                return Change("cannot_say", (), tasks, smallest, best)
            code, field = "improved", LEFT + RIGHT - field
        return Change(code, (field,), tasks, smallest, best)
    in_both = _change_in_level(earlier, later)
    if in_both.code == "worsened" or (in_both.code == "improved" and earlier.level_raised):
        return in_both
    steady = Difference.of(measured, _RULE_OUT_Z).within(THREEFOLD)
    return Change("steady" if steady else "cannot_say", (), tasks, smallest, best)


def _odds_of_changes(prior: Prior, then: Array, now: Array) -> dict[tuple[ChangeCode, int], float]:
    """The odds of each kind of change against none, from the gap's likelihood at each visit.

    A first visit that stopped because it looked bad overstates the gap. Weighing it by the prior
    allows for that, as it does for any rule of stopping.
    """
    sizes = prior.sizes * (1 - prior.assumptions.looking_share)
    spread = math.hypot(prior.asymmetry_sd, 0.08)  # fills the spaces between the listed sizes
    healthy = prior.no_deficit_chance * bell(DIFFERENCES, prior.asymmetry_sd) * then
    deficits = {
        field: prior.side_chances[field]
        * (bell(DIFFERENCES[:, None] - sign * sizes, spread) @ prior.size_chances)
        * then
        for field, sign in ((LEFT, 1), (RIGHT, -1))
    }
    unchanged = (healthy + deficits[LEFT] + deficits[RIGHT]) @ now
    loosely_now = with_scatter(now, prior.asymmetry_sd) * now.max()
    odds: dict[tuple[ChangeCode, int], float] = {}
    for field, sign in ((LEFT, 1), (RIGHT, -1)):
        recovered = sum(
            chance * np.interp(share * DIFFERENCES, DIFFERENCES, loosely_now)
            for share, chance in _SHARES_LEFT.items()
        )
        worse = (
            np.interp(DIFFERENCES[:, None] + sign * sizes, DIFFERENCES, now) @ prior.size_chances
        )
        odds["improved", field] = float(deficits[field] @ recovered / unchanged)
        # After a stroke, a recovery is taken to be three times as likely as a new loss.
        odds["worsened", field] = float((healthy + deficits[field]) @ worse / unchanged / 3)
    return odds


def _change_in_level(earlier: Findings, later: Findings) -> Change:
    def done(visit: Findings, field: int) -> set[str]:
        pairs = visit.posterior.pairs.items()
        return {task for task, pair in pairs if (own := pair[field]) and own.motion_trials}

    shared = {field: done(earlier, field) & done(later, field) for field in (LEFT, RIGHT)}
    fields = tuple(field for field in shared if shared[field])
    tasks = [t for t in later.posterior.pairs if fields and all(t in shared[f] for f in fields)]
    if not tasks:
        return Change("cannot_say", (), [], None)
    likelihood = _level_change(earlier, later, tasks, fields)
    measured = Difference.of(likelihood, _LEVEL_Z)
    # Both visits were allowed a newcomer's learning. A patient who remembers needs less of it.
    practice = later.posterior.prior.assumptions.retest_practice
    if measured.sign > 0:
        return Change("worsened", fields, tasks, _half_width(measured))
    if measured.high is not None and measured.high < -practice:
        return Change("improved", fields, tasks, _half_width(measured))
    steady = Difference.of(likelihood, _RULE_OUT_Z).within(THREEFOLD)
    return Change("steady" if steady else "cannot_say", fields, tasks, _half_width(measured))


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
        curve = np.interp(DIFFERENCES - moved, DIFFERENCES, in_common(curves))
        by_task.append(with_scatter(curve, 2**0.5 * assumptions.shared_wander_sd))
    return with_scatter(in_common(by_task), 2**0.5 * assumptions.day_sd)


def _gap(visit: Findings, task: str) -> Array:
    return difference(_threshold(visit, task, LEFT), _threshold(visit, task, RIGHT))


def _threshold(visit: Findings, task: str, field: int) -> Array:
    """Inattention is allowed for only where it is likely, as it is in the visit's own result."""
    attentive = visit.posterior.inattention_chance(field) < 0.5
    return visit.posterior.threshold_likelihood(task, field, attentive=attentive)


def _half_width(measured: Difference) -> float | None:
    if measured.low is None or measured.high is None:
        return None
    return (measured.high - measured.low) / 2
