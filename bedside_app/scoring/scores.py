"""Builds a session's result from its log and its tests' verdicts, without running the engine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from bedside_app.domain.events import Answered, Event, Voided, after_undos, answers, voids
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.minutes import time_spent
from bedside_app.domain.names import FIELDS, Ending, Field, Slot, Verdict
from bedside_app.domain.result import Conclusion, Ratio, Result, Score
from bedside_app.scoring import summary
from bedside_app.scoring.change import FIRST_VISIT, History, change_since
from bedside_app.scoring.conclusion import Assessment, as_ratio
from bedside_app.scoring.evidence import Evidence, counted_tests, impaired_fields, prior_for
from bedside_app.scoring.headline import headline
from bedside_app.scoring.lesion_sentence import lesion_sentence
from bedside_app.scoring.omissions import count_omissions, flagged_rates, omission_alerts
from bedside_app.scoring.reliability import reliability
from bedside_app.scoring.session_prediction import predict_session
from bedside_app.scoring.sight import parts_seen
from bedside_app.scoring.thresholds import fit_tests, levels_of, person_interval
from models.patient.prior import Prior
from models.thresholds.psychometric import Fit

# A threshold that is this sure to lie past the easiest level counts as having failed that level.
_SURELY_BEYOND_RANGE_P = 0.8


def score_session(
    info: SessionInfo,
    events: Sequence[Event],
    verdicts: Mapping[Slot, Verdict],
    ending: Ending | None,
    history: History = FIRST_VISIT,
    *,
    prior: Prior | None = None,
    evidence: Evidence | None = None,
    fits: Mapping[Slot, Fit] | None = None,
) -> Result:
    """A running session passes its own `prior`, `evidence` and `fits`, only to save time."""
    log = after_undos(events)
    given, voided = answers(log), voids(log)
    evidence = evidence or Evidence.from_answers(info, given)
    prior = prior or prior_for(info, info.lesion_side, log)
    counted = counted_tests(verdicts)
    findings = evidence.findings(prior, counted)
    rates = flagged_rates(findings)
    fits = fit_tests(info.settings, given, rates, known=fits)
    tests = _scores(info, given, voided, verdicts, fits, rates)
    unchecked = [slot for slot in fits if not (verdicts[slot].closed or verdicts[slot].scored)]
    omissions = {f: count_omissions(f, tests, given, rates.get(f)) for f in FIELDS}
    assessment = Assessment(
        info=info,
        tests=tests,
        findings=findings,
        impaired_if_checks_pass=(
            impaired_fields(evidence.findings(prior, counted + unchecked)) if unchecked else ()
        ),
        failed_easiest={
            field: [
                slot.task
                for slot in counted
                if slot.field == field
                and _failed_easiest(slot, verdicts[slot], fits.get(slot), given)
            ]
            for field in FIELDS
        },
        parts={field: parts_seen(field, info.settings, tests, log) for field in FIELDS},
        omissions=omissions,
        reliability=reliability(tests, given, voided, ending, omissions),
        ending=ending,
    )
    conclusion = _conclude(assessment)
    scored_fits = {slot: fit for slot, fit in fits.items() if slot in counted}
    prediction, no_prediction = predict_session(assessment, scored_fits)
    alerts = [
        *omission_alerts(info, omissions),
        *summary.alerts(info, tests, ending, assessment.reliability),
    ]
    if resumed := _resumed_on_another_day(info, given):
        alerts.append("The session was resumed on another day, so its tests span more than one.")
    if info.simulated:
        alerts.append(summary.SIMULATED)
    by_task = summary.task_by_task(info, conclusion)
    return Result(
        conclusion=conclusion,
        reliability=assessment.reliability,
        fields=assessment.field_results(),
        omissions=omissions,
        change=change_since(history, assessment),
        change_basis=history.digest,
        not_testable_cause=assessment.not_testable_cause,
        minutes=round(time_spent(info.settings, events).minutes, 2),
        tests=tests,
        prediction=prediction,
        no_prediction=no_prediction,
        ending=ending,
        alerts=alerts,
        summary=[
            conclusion.headline,
            *alerts,
            f"{by_task} {summary.describe_tests_scored(info, tests)}",
            lesion_sentence(prediction, no_prediction),
        ],
        simulated=info.simulated,
        resumed_on_another_day=resumed,
    )


def _failed_easiest(
    slot: Slot, verdict: Verdict, fit: Fit | None, given: Sequence[Answered]
) -> bool:
    """An estimate past the range is not enough: the easiest level itself must have been missed."""
    if verdict.status == "beyond_range":
        return True
    if fit is None or fit.estimate().p_above_range < _SURELY_BEYOND_RANGE_P:
        return False
    trials = (a.trial for a in given if not a.correct and a.trial.kind == "test")
    return sum(t.serves == slot and t.level >= fit.scale.easiest for t in trials) > 1


def _conclude(assessment: Assessment) -> Conclusion:
    findings, tasks = assessment.findings, assessment.ratio_tasks
    overall = as_ratio(findings.difference_over(tasks)) if tasks else Ratio()
    return Conclusion(
        code=assessment.code,
        headline=headline(assessment),
        **overall.model_dump(),
        tasks=assessment.task_findings,
        ratio_tasks=tasks,
        task_ratios={t: as_ratio(each) for t, each in findings.differences.items() if tasks},
    )


def _resumed_on_another_day(info: SessionInfo, given: Sequence[Answered]) -> bool:
    """A session that only ran past midnight does not count."""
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
    omission_rates: Mapping[Field, float],
) -> list[Score]:
    controls = Counter((a.trial.serves, a.correct) for a in given if a.trial.kind == "control")
    repeats = Counter((void.trial.serves, void.cause == "fixation_break") for void in voided)
    begun = list(fits)
    scores = []
    for slot, verdict in verdicts.items():
        # A test's levels are fixed when it closes, but omissions may come to light only later.
        fixed = None if slot.field in omission_rates else verdict.levels
        levels = fixed or levels_of(verdict.status, fits.get(slot))
        scale = info.settings.tasks[slot.task].scale
        person_low, person_high = person_interval(levels, scale, info.assumptions)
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
