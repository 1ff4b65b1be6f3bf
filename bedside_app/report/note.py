"""The chart note: the first page in five lines or so of plain text."""

from bedside_app.report import advice, conditions, words
from bedside_app.report.findings import Findings
from bedside_app.scoring import summary

_MAX_STEPS = 2
_OBSERVATION_CHARACTERS = 240


def note(findings: Findings) -> str:
    visit = findings.visit
    info, result = visit.info, visit.result
    examiner = words.one_line(info.details.examiner or "")
    tasks = words.count(len({slot.task for slot in visit.counted}), "task")
    found = [summary.task_by_task(info, result.conclusion), *words.change_lines(findings)]
    observed = words.clip(" ".join(each.text for each in visit.remarks), _OBSERVATION_CHARACTERS)
    lines = [
        summary.SIMULATED if info.simulated else "",
        f"Motion vision (Bedside, {info.protocol}), patient {info.patient}, {info.started[:10]}, "
        f"{conditions.testing_time(visit)}, {tasks} scored. {conditions.lesion(info)}."
        + f" Examiner: {examiner}."
        * bool(examiner),
        " ".join(
            [
                result.conclusion.headline,
                f"{words.reliability_grade(visit)}.",
                *words.reliability_reasons(visit),
                *advice.cautions(findings),
            ]
        ),
        " ".join(found),
        f"Lesion group. {words.lesion_group(findings)}" if result.prediction else "",
        observed and f"Observations: {observed}",
        f"Next: {' '.join(advice.next_steps(findings)[:_MAX_STEPS])}",
        f"It cannot decide fitness to drive, or a diagnosis. {words.INTENDED_USE}",
    ]
    return "\n".join(filter(None, lines))
