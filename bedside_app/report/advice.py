"""What limits a result, and what follows from it. None of it goes beyond what the result shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bedside_app.domain.events import voids
from bedside_app.domain.names import FIELDS, Field, can_go_on, only_ipsilesional
from bedside_app.domain.voids import VoidCause
from bedside_app.report.data import ReportData
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary

_MANY_VOIDS = 5
_EXAMINATIONS = {
    "field loss": "field loss, by confrontation or perimetry",
    "neglect": "neglect, which Bedside does not diagnose",
}


def cautions(data: ReportData) -> list[str]:
    """What a reader must know beside the headline and the grade of the testing conditions."""
    visit = data.visit
    info, result = visit.info, visit.result
    # The headline gives the first reason when it says that the answers cannot be trusted.
    reasons = result.reliability.reasons
    found = reasons[1:] if visit.is_untrusted else list(reasons)
    for field in FIELDS:
        found += _about_field(visit, field)
    failed = [test.task for test in result.tests if test.status == "not_understood"]
    if failed and result.not_testable_cause in (None, "unseen"):
        tasks = summary.task_titles(info, failed)
        found.append(summary.not_understood_alert(tasks))
    if any(norm.outside_ages for norm in data.norms.values()):
        found.append("The patient’s age is outside that of the volunteers behind the norms.")
    if result.resumed_on_another_day:
        found.append("The session was resumed on another day.")
    return found


def next_steps(data: ReportData) -> list[str]:
    """The steps that follow from the result, most pressing first. There is always one."""
    visit, change = data.visit, data.visit.result.change
    steps = [*_steps_to_confirm(visit), *_examinations(visit)]
    if data.has_new_field_loss or (change and change.code == "worsened"):
        steps.insert(0, "Review the patient, and test again to confirm the change for the worse.")
    return [*steps, *_more_testing(visit)]


def cannot_decide(data: ReportData) -> str:
    limits = "a mild loss" if data.norms else "a mild loss, or one that both fields share"
    return (
        "Fitness to drive, a diagnosis, or the site of the lesion. It does not replace perimetry "
        f"or imaging, and it can miss {limits}."
    )


def _about_field(visit: Visit, field: Field) -> Iterator[str]:
    losses = _recorded_losses(visit).items()
    recorded = " and ".join(name for name, side in losses if side in (field, "both"))
    if field in visit.unnoticed:
        yield f"The results on the {field} allow for the trials that went unnoticed."
    if recorded and (field in visit.unseen or field in visit.unnoticed):
        yield f"This fits the {recorded} recorded on the {field}."
    elif recorded:
        yield f"The {recorded} recorded on the {field} may make results worse there."


def _recorded_losses(visit: Visit) -> dict[str, str | None]:
    """The side that the examiner entered for each, or None if nothing was entered."""
    return {"field loss": visit.info.details.field_loss, "neglect": visit.info.details.neglect}


def _steps_to_confirm(visit: Visit) -> Iterator[str]:
    """What to check or repeat before the result is believed."""
    result = visit.result
    affected = visit.unseen or visit.impaired or visit.unnoticed
    if only_ipsilesional(affected, visit.info.lesion_side):
        yield f"The finding is on the {affected[0]}: {summary.CHECK_THE_SIDE}."
    if result.not_testable_cause == "not_understood":
        aphasia = " (aphasia is recorded)" if visit.info.details.aphasia else ""
        yield f"Check that the patient can follow the instructions{aphasia}."
        yield "Teach the task again in a new session, perhaps with another way of answering."
    if result.reliability.in_doubt:
        causes = Counter(void.cause for void in voids(visit.events) if not void.caught_by_tracker)
        if causes[VoidCause.TIMING_FAILURE] >= _MANY_VOIDS:
            yield "Close other programs and check the display, since its timing failed."
        if causes[VoidCause.FIXATION_BREAK] >= _MANY_VOIDS:
            remedy = "an eye tracker" if visit.info.brief else "brief dots or an eye tracker"
            yield f"Repeat the test with {remedy}, since the eyes often left the cross."
        elif not (result.conclusion.is_unsettled and _is_resumable(visit)):
            yield "Repeat the test after a rest."


def _examinations(visit: Visit) -> Iterator[str]:
    fields_by_step = defaultdict[str, list[Field]](list)
    for field in FIELDS:
        if step := _what_to_examine_for(visit, field):
            fields_by_step[step].append(field)
    for step, fields in fields_by_step.items():
        where = "both fields" if len(fields) > 1 else f"the {fields[0]} field"
        yield f"Examine {where} for {step}."
    if len(visit.unseen) == len(FIELDS) or visit.result.conclusion.code == "both_raised":
        yield "Check acuity, glasses and alertness, which bear on both fields."


def _what_to_examine_for(visit: Visit, field: Field) -> str:
    """Leaves out what the examiner has recorded, unless the patient's misses contradict it."""
    losses = _recorded_losses(visit)
    names = [name for name, side in losses.items() if side is None]
    if field in visit.unseen or field in visit.unnoticed or visit.missed_parts(field):
        if not visit.info.details.has_known_loss(field):
            names = list(losses)
        if field in visit.unnoticed:
            names.reverse()  # neglect is the likelier cause, so it comes first
        return ", and for ".join(_EXAMINATIONS[name] for name in names)
    if field in visit.impaired and names:
        return f"{' and '.join(names)}, which can worsen a result"
    return ""


def _is_resumable(visit: Visit) -> bool:
    tests_left = sum(test.status in ("not_reached", "partial") for test in visit.result.tests)
    return can_go_on(visit.result.ending, tests_left)


def _more_testing(visit: Visit) -> Iterator[str]:
    conclusion, trusted = visit.result.conclusion, not visit.result.reliability.in_doubt
    resumable = _is_resumable(visit)
    if visit.leading_change and trusted and not visit.impaired:
        yield "Give a screen, if you need to know whether a deficit remains on any task."
    elif conclusion.is_unsettled and resumable:
        when = "" if trusted else " after a rest"
        yield f"Go on with this session{when}, since more answers may settle it."
    elif not trusted:
        return
    elif conclusion.is_unsettled:
        yield "Test again on another day."
    elif visit.impaired and not visit.unseen:
        if resumable and conclusion.tasks_with("undecided", "not_done"):
            yield "Go on to the full profile, to see which other tasks are affected."
        yield "Give a follow-up at a later visit, to show any change."
    elif visit.unseen or visit.unnoticed:
        yield "Test again at a later visit, to show any change."
    elif conclusion.code == "fields_alike":
        further = "go on to the full profile" if resumable else "examine further"
        yield f"No next step follows from this result. If symptoms suggest a loss, {further}."
