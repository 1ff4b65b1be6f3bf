"""From a log and its tests' verdicts to the result. It needs no replay of the policy."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from bedside_app.domain.events import Answered, Event, Voided, answers, standing, voids
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.minutes import time_spent
from bedside_app.domain.names import (
    FIELDS,
    Ending,
    Levels,
    Slot,
    Status,
    Verdict,
    contralesional_field,
    is_scored,
)
from bedside_app.domain.result import Conclusion, Prediction, Result, Score
from bedside_app.domain.settings import Settings
from bedside_app.scoring import summary
from bedside_app.scoring.conclusion import Grounds, conclude, field_results
from bedside_app.scoring.evidence import weigh
from bedside_app.scoring.prediction import predict
from bedside_app.scoring.reliability import reliability
from bedside_app.scoring.sight import parts_seen, unseen_fields
from models.comparison import scatter
from models.comparison.contrast import Z_95
from models.lesion.belief import Curve
from models.thresholds.psychometric import Fit
from models.thresholds.scale import Scale


def fit_tests(settings: Settings, given: Iterable[Answered]) -> dict[Slot, Fit]:
    """Each begun test's fit to its own test trials, in the order that they began."""
    fits: dict[Slot, Fit] = {}
    for answer in given:
        if (trial := answer.trial).kind == "test":
            if trial.serves not in fits:
                fits[trial.serves] = Fit(settings.tasks[trial.task].scale)
            fits[trial.serves].add(trial.level, answer.correct)
    return fits


def levels_of(status: Status, fit: Fit | None) -> Levels:
    if fit is None or not is_scored(status):
        return Levels()
    scale, estimate = fit.scale, fit.estimate()
    if status == "beyond_range":
        return Levels(low=scale.easiest)
    high = scale.shown_level(estimate.high) if estimate.high <= scale.top else None
    return Levels(scale.shown_level(estimate.median), scale.shown_level(estimate.low), high)


def person_interval(levels: Levels, scale: Scale) -> tuple[float | None, float | None]:
    """A run's interval, widened by how far one run lies from the person's own level."""
    if levels.threshold is None or levels.low is None:
        return levels.low, None
    centre = scale.to_log(levels.threshold)
    wander = Z_95 * math.hypot(scatter.BLOCKED_RUN_SD, scatter.DAY_SD)
    low = scale.shown_level(centre - math.hypot(centre - scale.to_log(levels.low), wander))
    if levels.high is None:
        return low, None
    high = centre + math.hypot(scale.to_log(levels.high) - centre, wander)
    return low, scale.shown_level(high) if high <= scale.top else None


def score_session(
    info: SessionInfo,
    events: Sequence[Event],
    verdicts: Mapping[Slot, Verdict],
    ending: Ending | None,
) -> Result:
    log = standing(events)
    given, voided = answers(log), voids(log)
    fits = fit_tests(info.settings, given)
    tests = _scores(info, given, voided, verdicts, fits)
    # A field is either unseen or scored: nothing done in an unseen one enters a finding.
    unseen = unseen_fields(tests)
    counted = {s: fit for s, fit in fits.items() if verdicts[s].scored and s.field not in unseen}
    owed = {s: fit for s, fit in fits.items() if not (verdicts[s].closed or verdicts[s].scored)}
    side, final = info.lesion_side, ending is not None
    grounds = Grounds(
        if_checks_pass=weigh(info, side, counted | owed, final=final) if owed else None,
        info=info,
        tests=tests,
        evidence=weigh(info, side, counted, final=final),
        parts={field: parts_seen(field, info.settings, tests, log) for field in FIELDS},
        reliability=reliability(tests, given, voided, ending),
        ending=ending,
    )
    conclusion = conclude(grounds)
    prediction, no_prediction = _predict(grounds, conclusion, counted)
    alerts = summary.alerts(info, tests, ending, grounds.reliability)
    if resumed := _resumed_on_another_day(info, given):
        alerts.append("The session was resumed on another day, so its tests span more than one.")
    if info.simulated:
        alerts.append(summary.SIMULATED)
    return Result(
        conclusion=conclusion,
        reliability=grounds.reliability,
        fields=field_results(grounds, conclusion),
        not_testable_cause=grounds.not_testable_cause,
        minutes=round(time_spent(info.settings, events).minutes, 2),
        tests=tests,
        prediction=prediction,
        no_prediction=no_prediction,
        ending=ending,
        alerts=alerts,
        summary=[
            conclusion.headline,
            *alerts,
            summary.measured(info, tests),
            summary.predicted(prediction, no_prediction),
        ],
        simulated=info.simulated,
        resumed_on_another_day=resumed,
    )


def _resumed_on_another_day(info: SessionInfo, given: Sequence[Answered]) -> bool:
    """Merely running past midnight does not count."""
    return any(
        abs(datetime.fromisoformat(after) - datetime.fromisoformat(before)) > timedelta(hours=1)
        for before, after in pairwise([info.clock_started or info.started, *(a.at for a in given)])
        if before[:10] != after[:10]
    )


def _scores(
    info: SessionInfo,
    given: Sequence[Answered],
    voided: Sequence[Voided],
    verdicts: Mapping[Slot, Verdict],
    fits: Mapping[Slot, Fit],
) -> list[Score]:
    controls = Counter((a.trial.serves, a.correct) for a in given if a.trial.kind == "control")
    repeats = Counter((void.trial.serves, void.cause == "fixation_break") for void in voided)
    begun = list(fits)
    scores = []
    for slot, verdict in verdicts.items():
        levels = verdict.levels or levels_of(verdict.status, fits.get(slot))
        person_low, person_high = person_interval(levels, info.settings.tasks[slot.task].scale)
        scores.append(
            Score(
                test=slot.name(info.lesion_side),
                task=slot.task,
                field=slot.field,
                status=verdict.status,
                reason=verdict.reason,
                **levels._asdict(),
                person_low=person_low,
                person_high=person_high,
                trials=fits[slot].trials if slot in fits else 0,
                position=begun.index(slot) + 1 if slot in fits else None,
                control_trials=controls[slot, True] + controls[slot, False],
                control_errors=controls[slot, False],
                fixation_breaks=repeats[slot, True],
                repeated_trials=repeats[slot, False],
            )
        )
    return scores


def _predict(
    grounds: Grounds, conclusion: Conclusion, fits: Mapping[Slot, Fit]
) -> tuple[Prediction | None, str | None]:
    info, contra = grounds.info, contralesional_field(grounds.info.lesion_side)
    if not fits and grounds.ending in summary.DOUBTFUL_ENDINGS:
        return None, "No test is scored, since the answers could not be told from guessing."
    if grounds.not_testable_cause == "untrustworthy":
        return None, "The answers cannot be trusted."
    concluded = conclusion.code == grounds.evidence.code
    if contra and concluded and grounds.evidence.worse not in (None, contra):
        return None, "The worse field is on the lesion's own side: check the side entered."
    # A mixed task's two tests begin in either order, so the model's order keeps this steady.
    ranks = {test.slot: rank for rank, test in enumerate(grounds.tests)}
    tasks = [slot.task for slot in fits]
    slots = sorted(fits, key=lambda s: (tasks.index(s.task), ranks[s])) if info.mixed else fits
    return predict(
        info.model,
        {slot.name(info.lesion_side): Curve.of(fits[slot]) for slot in slots},
        stimulus=info.settings.stimulus_signature(),
        has_lesion_side=contra is not None,
        field_unseen=grounds.not_testable_cause == "unseen",
        beyond_range=any(test.status == "beyond_range" for test in grounds.tests),
        fields_alike=conclusion.code == "fields_alike" and not grounds.tasks_not_understood,
        blocked=not info.mixed,
    )
