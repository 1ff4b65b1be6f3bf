"""What limits a result, and what follows from it. None of it goes beyond what the result shows."""

from collections import Counter
from collections.abc import Iterator

from bedside_app.domain.events import voids
from bedside_app.domain.names import FIELDS, Field, can_go_on, contralesional_field
from bedside_app.domain.voids import VoidCause
from bedside_app.report.findings import Findings
from bedside_app.report.parts import missed_parts
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary

_MANY_VOIDS = 5


def cautions(findings: Findings) -> list[str]:
    """What the headline, the reliability's reasons and the next steps leave unsaid."""
    visit = findings.visit
    info, result = visit.info, visit.result
    found = [
        f"Field loss or neglect is recorded on the {field}, and may make results worse there."
        for field in FIELDS
        if info.details.has_known_loss(field) and field not in visit.unseen
    ]
    failed = [test.task for test in result.tests if test.status == "not_understood"]
    if failed and result.not_testable_cause in (None, "unseen"):
        tasks = summary.task_titles(info, failed)
        found.append(f"Not understood, so not scored: {tasks}. {summary.LOOKS_THE_SAME}")
    if any(norm.outside_ages for norm in findings.norms.values()):
        found.append("The patient’s age is outside that of the volunteers behind the norms.")
    if result.resumed_on_another_day:
        found.append("The session was resumed on another day.")
    return found


def next_steps(findings: Findings) -> list[str]:
    """Most pressing first. There is always at least one."""
    visit = findings.visit
    steps = [*_about_trust(visit), *_about_sight(visit)]
    if visit.result.change and visit.result.change.code == "worsened":
        steps.append("Review the patient, and test again to confirm the change for the worse.")
    return [*steps, *_more_testing(findings)]


def cannot_decide(findings: Findings) -> str:
    limits = "a mild loss" if findings.norms else "a mild loss, or one that both fields share"
    return (
        "Fitness to drive, a diagnosis, or the site of the lesion. It does not replace perimetry "
        f"or imaging, and it can miss {limits}."
    )


def _about_trust(visit: Visit) -> Iterator[str]:
    result = visit.result
    contra = contralesional_field(visit.info.lesion_side)
    affected = visit.unseen or [f for f in FIELDS if result.conclusion.code == f"{f}_worse"]
    if contra and affected and contra not in affected:
        yield f"Check the lesion side: the {affected[0]} field is on the lesion’s own side."
    if result.not_testable_cause == "not_understood":
        aphasia = " (aphasia is recorded)" if visit.info.details.aphasia else ""
        yield f"Check that the patient can follow the instructions{aphasia}."
        yield "Teach the task again in a new session, perhaps with another way of answering."
    if result.reliability.in_doubt:
        causes = Counter(void.cause for void in voids(visit.events))
        if causes[VoidCause.TIMING_FAILURE] >= _MANY_VOIDS:
            yield "Close other programs and check the display, since its timing failed."
        fixation = causes[VoidCause.FIXATION_BREAK] >= _MANY_VOIDS
        yield f"Repeat the test after a rest{', with reminders to look at the cross' * fixation}."


def _about_sight(visit: Visit) -> Iterator[str]:
    if visit.unseen:
        yield (
            f"Examine {_named(visit.unseen)} for field loss, by confrontation or perimetry, and "
            "test for neglect."
        )
    elif suspect := [f for f in FIELDS if f in visit.impaired or missed_parts(visit.result, f)]:
        yield f"Examine {_named(suspect)} for field loss and neglect, which can worsen a result."
    if len(visit.unseen) == len(FIELDS) or visit.result.conclusion.code == "both_raised":
        yield "Check acuity, glasses and alertness, which bear on both fields."


def _more_testing(findings: Findings) -> Iterator[str]:
    visit, result = findings.visit, findings.visit.result
    left = sum(test.status in ("not_reached", "partial") for test in result.tests)
    resumable, trusted = can_go_on(result.ending, left), not result.reliability.in_doubt
    if result.conclusion.code in ("undecided", "alike_so_far"):
        if resumable:
            yield "Go on with this session, since more answers may settle it."
        elif trusted:
            yield "Test again on another day."
    elif visit.impaired and trusted:
        if resumable:
            yield "Go on to the full profile, to see which tasks are affected."
        yield "Test again at a later visit, to follow any change."
    elif result.conclusion.code == "fields_alike" and trusted:
        further = "go on to the full profile" if resumable else "examine further"
        yield f"No next step follows from this result. If symptoms suggest a loss, {further}."


def _named(fields: list[Field]) -> str:
    return "both fields" if len(fields) > 1 else f"the {fields[0]} field"
