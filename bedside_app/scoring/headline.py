"""The one sentence that a clinician reads first."""

from collections.abc import Sequence

from bedside_app.domain.names import (
    FIELDS,
    PARTS,
    Field,
    only_ipsilesional,
    other_field,
)
from bedside_app.domain.result import TaskFinding
from bedside_app.domain.wording import as_clause, listed
from bedside_app.scoring.conclusion import Assessment
from bedside_app.scoring.evidence import field_number
from bedside_app.scoring.summary import CHECK_THE_SIDE, task_titles
from models.patient.findings import WHOLE_BATTERY_TASKS


def headline(assessment: Assessment) -> str:
    match assessment.code:
        case "not_testable":
            sentence = (
                _field_loss(assessment) if assessment.unseen else _why_not_testable(assessment)
            )
        case "left_worse" | "right_worse":
            sentence = _one_field_worse(assessment, assessment.impaired[0])
        case "both_raised":
            sentence = _both_raised(assessment)
        case "fields_alike":
            sentence = _fields_alike(assessment)
        case "alike_so_far":
            sentence = _alike_so_far(assessment)
        case "undecided":
            sentence = f"Undecided: {_why_undecided(assessment)}"
    for field, omissions in assessment.omissions.items():
        if omissions.flagged:
            missed = f"many trials on the {field} went unnoticed, as in neglect"
            sentence = (
                f"{sentence}; {missed}"
                if assessment.impaired or assessment.not_testable_cause
                else f"{missed.capitalize()}; {as_clause(sentence)}"
            )
    return f"{sentence}."


def _titles_with(assessment: Assessment, *findings: TaskFinding) -> str:
    tasks = (task for task, found in assessment.task_findings.items() if found in findings)
    return task_titles(assessment.info, tasks)


def _on_tasks(assessment: Assessment, tasks: Sequence[str], every: str = "every task") -> str:
    """Names the tasks, unless they are the whole battery."""
    whole = len(tasks) == len(assessment.info.settings.tasks) >= WHOLE_BATTERY_TASKS
    return f"on {every if whole else task_titles(assessment.info, tasks)}"


def _why_not_testable(assessment: Assessment) -> str:
    if assessment.not_testable_cause == "not_understood":
        why = "no motion task was understood, though a loss in both fields would look the same"
    else:
        reason = assessment.reliability.reasons[0]
        why = f"the answers cannot be trusted, since {as_clause(reason).removesuffix('.')}"
    return f"Not testable: {why}"


def _field_loss(assessment: Assessment) -> str:
    unseen = assessment.unseen
    if len(unseen) == len(FIELDS):
        return "Not testable: the patient did not see the dots in either field"
    field, parts = unseen[0], assessment.parts[unseen[0]]
    missed = [part for part in PARTS if parts[part] == "missed"]
    if any(test.scored and test.field == field for test in assessment.tests):
        where = f"in the {field} field for part of the session"
    elif len(missed) == len(PARTS):
        where = f"anywhere in the {field} field"
    elif missed and "unchecked" not in parts.values():
        where = f"in the {listed(missed)} part{'s' if len(missed) > 1 else ''} of the {field} field"
    else:
        where = f"in the {field} field, or in part of it"
    return (
        f"The patient did not see the dots {where}; {_seeing_field(assessment, other_field(field))}"
    )


def _seeing_field(assessment: Assessment, field: Field) -> str:
    findings = assessment.findings
    tasks = list(findings.posterior.pairs) if assessment.seeing_field else []
    if not tasks:
        return f"motion vision in the {field} field is not known"
    if assessment.seeing_field_impaired:
        return (
            f"motion vision in the {field} field is impaired: {_compared_with_normal(assessment)}"
        )
    cleared = assessment.cleared_in_seeing_field
    if not cleared:
        return f"motion vision in the {field} field is undecided"
    if findings.by_norms:
        return f"the {field} field is within the clinic's norms {_on_tasks(assessment, cleared)}"
    where = _on_tasks(assessment, cleared, every="any task")
    return (
        f"the {field} field shows no large loss of motion vision {where}, "
        "though there are no norms to go by"
    )


def _one_field_worse(assessment: Assessment, worse: Field) -> str:
    other, severe = other_field(worse), bool(assessment.failed_easiest[worse])
    tasks = assessment.findings.tasks_worse_in(field_number(worse))
    how = "far worse" if severe else "worse"
    sentence = f"Motion vision is {how} in the {worse} field than in the {other}"
    sentence += f", {_on_tasks(assessment, tasks)}"
    if severe:
        sentence += ": the loss is severe, since even the easiest level was failed"
    if assessment.other_field_impaired_too:
        sentence += f", and the {other} field is impaired too"
    if only_ipsilesional([worse], assessment.info.lesion_side):
        sentence += f"; {CHECK_THE_SIDE}"
    return sentence


def _compared_with_normal(assessment: Assessment) -> str:
    if assessment.findings.by_norms:
        return "thresholds are above the clinic's norms"
    if any(level.from_norms for level in assessment.info.assumptions.normal.values()):
        return "thresholds are far above what the clinic's norms for other tasks would suggest"
    return "with no norms to go by, thresholds are far above any plausible normal level"


def _both_raised(assessment: Assessment) -> str:
    how = "severely impaired" if all(assessment.failed_easiest.values()) else "impaired"
    tasks = _on_tasks(assessment, assessment.findings.tasks_raised_in_both)
    return f"Motion vision is {how} in both fields, {tasks}: {_compared_with_normal(assessment)}"


def _fields_alike(assessment: Assessment) -> str:
    tasks = list(assessment.task_findings)
    level = "is worse than the clinic's norms" if assessment.findings.by_norms else "looks impaired"
    where = _on_tasks(assessment, tasks)
    if len(tasks) < WHOLE_BATTERY_TASKS:
        where += f" (the only task{'s' if len(tasks) > 1 else ''} given)"
    return f"Motion vision is alike in the two fields {where}, and neither {level}"


def _alike_so_far(assessment: Assessment) -> str:
    rest = {
        "undecided": _titles_with(assessment, "undecided"),
        "not tested": _titles_with(assessment, "not_done"),
    }
    cleared = _titles_with(assessment, "alike")
    return "; ".join(
        [
            f"So far, motion vision is alike in the two fields on {cleared}",
            *(f"{label}: {titles}" for label, titles in rest.items() if titles),
            *_easiest_level_failures(assessment),
        ]
    )


def _easiest_level_failures(assessment: Assessment) -> list[str]:
    places = [
        f"in the {field} field for {task_titles(assessment.info, tasks)}"
        for field, tasks in assessment.failed_easiest.items()
        if tasks
    ]
    return [f"the easiest level failed {' and '.join(places)}"] if places else []


def _why_undecided(assessment: Assessment) -> str:
    findings, failures = assessment.findings, _easiest_level_failures(assessment)
    if fields := assessment.awaiting_checks:
        which = "both fields look" if len(fields) > 1 else f"the {fields[0]} field looks"
        return f"{which} impaired, but the checks of sight and alertness are not finished"
    if not findings.paired:
        return ", though ".join(["no task is scored in both fields", *failures])
    if failures:
        return f"{failures[0]}, but no field is shown to be worse"
    matching = [task for task in findings.paired if findings.one_field_deficit_ruled_out(task)]
    if not matching:
        return "the answers neither show nor rule out a deficit in one field"
    raised = "impaired, which only a clinic's norms can settle"
    if findings.by_norms:
        raised = "worse than the clinic's norms"
    return f"the two fields match {_on_tasks(assessment, matching)}, but both may be {raised}"
