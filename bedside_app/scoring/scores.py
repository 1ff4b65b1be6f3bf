"""Log to thresholds to prediction. It needs no replay, so old records always score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from bedside_app.domain.events import Event, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import (
    FIXATION_BREAK,
    SCORED,
    Ending,
    Slot,
    Status,
    Verdict,
    contralesional_field,
)
from bedside_app.domain.result import Prediction, Result, Score
from bedside_app.domain.settings import Settings
from bedside_app.scoring import summary
from bedside_app.scoring.prediction import predict
from models.lesion.belief import Curve
from models.thresholds.psychometric import Fit


def fit_tests(settings: Settings, events: Sequence[Event]) -> dict[Slot, Fit]:
    """Each begun test's fit to its own test trials, in the order that they began."""
    fits: dict[Slot, Fit] = {}
    for event in answers(events):
        if event.kind == "test":
            if event.serves not in fits:
                fits[event.serves] = Fit(settings.tasks[event.task].scale)
            fits[event.serves].add(event.level, event.correct)
    return fits


def score_session(
    info: SessionInfo,
    events: Sequence[Event],
    verdicts: Mapping[Slot, Verdict],
    ending: Ending | None,
) -> Result:
    fits = fit_tests(info.settings, events)
    tests = _scores(info, events, verdicts, fits)
    prediction, no_prediction = _predict(info, tests, fits, ending)
    alerts = summary.alerts(info, tests, ending)
    resumed = _resumed_on_another_day(info, events)
    if resumed:
        alerts.append("The session was resumed on another day, so its tests span more than one.")
    if info.simulated:
        alerts.append(summary.SIMULATED)
    return Result(
        tests=tests,
        prediction=prediction,
        no_prediction=no_prediction,
        ending=ending,
        alerts=alerts,
        summary=[
            *alerts,
            summary.measured(info, tests),
            summary.predicted(prediction, no_prediction),
        ],
        simulated=info.simulated,
        resumed_on_another_day=resumed,
    )


def _resumed_on_another_day(info: SessionInfo, events: Sequence[Event]) -> bool:
    """Merely running past midnight does not count."""
    stamps = [info.started, *(event.at for event in events if event.type == "answer")]
    return any(
        datetime.fromisoformat(after) - datetime.fromisoformat(before) > timedelta(hours=1)
        for before, after in pairwise(stamps)
        if before[:10] != after[:10]
    )


def _scores(
    info: SessionInfo,
    events: Sequence[Event],
    verdicts: Mapping[Slot, Verdict],
    fits: Mapping[Slot, Fit],
) -> list[Score]:
    controls = Counter((e.serves, e.correct) for e in answers(events) if e.kind == "control")
    voids = Counter((e.serves, e.text == FIXATION_BREAK) for e in events if e.type == "void")
    begun = list(fits)
    scores = []
    for slot, (status, reason) in verdicts.items():
        threshold, low, high = _levels(status, fits.get(slot))
        scores.append(
            Score(
                test=slot.name(info.lesion_side),
                task=slot.task,
                field=slot.field,
                status=status,
                reason=reason,
                threshold=threshold,
                low=low,
                high=high,
                trials=fits[slot].trials if slot in fits else 0,
                position=begun.index(slot) + 1 if slot in fits else None,
                control_trials=controls[slot, True] + controls[slot, False],
                control_errors=controls[slot, False],
                fixation_breaks=voids[slot, True],
                repeated_trials=voids[slot, False],
            )
        )
    return scores


def _levels(status: Status, fit: Fit | None) -> tuple[float | None, float | None, float | None]:
    if fit is None or status not in SCORED:
        return None, None, None
    scale, estimate = fit.scale, fit.estimate()
    if status == "beyond_range":
        return None, scale.easiest, None
    high = scale.shown_level(estimate.high) if estimate.high <= scale.top else None
    return scale.shown_level(estimate.median), scale.shown_level(estimate.low), high


def _predict(
    info: SessionInfo, tests: Sequence[Score], fits: Mapping[Slot, Fit], ending: Ending | None
) -> tuple[Prediction | None, str | None]:
    scored = {test.slot for test in tests if test.scored}
    if not scored and ending in summary.DOUBTFUL_ENDINGS:
        return None, "No test is scored, since the answers could not be told from guessing."
    evidence = {
        slot.name(info.lesion_side): Curve.of(fit) for slot, fit in fits.items() if slot in scored
    }
    return predict(
        info.model,
        evidence,
        stimulus=info.settings.stimulus_signature(),
        has_lesion_side=contralesional_field(info.lesion_side) is not None,
        field_unseen=bool(summary.unseen_fields(tests)),
        beyond_range=any(test.status == "beyond_range" for test in tests),
    )
