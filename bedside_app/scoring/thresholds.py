"""Each test's threshold and its intervals, from that test's own trials alone."""

import math
from collections.abc import Iterable, Mapping

from bedside_app.domain.events import Answered
from bedside_app.domain.names import Field, Levels, Slot, Status, is_scored
from bedside_app.domain.settings import Settings
from models.patient.assumptions import Assumptions
from models.patient.ratios import Z_95
from models.thresholds.psychometric import Fit
from models.thresholds.scale import Scale


def fit_tests(
    settings: Settings,
    given: Iterable[Answered],
    omission_rates: Mapping[Field, float],
    *,
    known: Mapping[Slot, Fit] | None = None,
) -> dict[Slot, Fit]:
    """Each begun test's fit, in the order that they began.

    `omission_rates` are those of flagged fields. A `known` fit is used again, except in such a
    field, since it makes no allowance for omissions.
    """
    ready = {s: fit for s, fit in (known or {}).items() if s.field not in omission_rates}
    fits: dict[Slot, Fit] = {}
    for answer in given:
        if (trial := answer.trial).kind != "test":
            continue
        if (slot := trial.serves) not in fits:
            scale = settings.tasks[trial.task].scale
            fits[slot] = ready.get(slot) or Fit(scale, omission_rates.get(slot.field, 0))
        if slot not in ready:
            fits[slot].add(trial.level, answer.correct)
    return fits


def levels_of(status: Status, fit: Fit | None) -> Levels:
    if fit is None or not is_scored(status):
        return Levels()
    scale, estimate = fit.scale, fit.estimate()
    if status == "beyond_range":
        return Levels(low=scale.easiest)
    high = scale.shown_level(estimate.high) if estimate.high <= scale.top else None
    return Levels(scale.shown_level(estimate.median), scale.shown_level(estimate.low), high)


def person_interval(
    levels: Levels, scale: Scale, assumptions: Assumptions
) -> tuple[float | None, float | None]:
    """A run's 95% interval, widened by the scatter of runs around the person's true threshold."""
    if levels.threshold is None or levels.low is None:
        return levels.low, None
    centre = scale.to_log(levels.threshold)
    wander = Z_95 * math.hypot(assumptions.blocked_run_sd, assumptions.day_sd)
    low = scale.shown_level(centre - math.hypot(centre - scale.to_log(levels.low), wander))
    if levels.high is None:
        return low, None
    high = centre + math.hypot(scale.to_log(levels.high) - centre, wander)
    return low, scale.shown_level(high) if high <= scale.top else None
