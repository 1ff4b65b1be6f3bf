"""The chart note: the first page in a few lines of plain text."""

from bedside_app.domain.wording import count
from bedside_app.report import advice, conditions, words
from bedside_app.report.data import ReportData
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary

_OBSERVATION_CHARACTERS = 240


def note(data: ReportData) -> str:
    visit = data.visit
    info, result = visit.info, visit.result
    # The other headlines already give every task's finding, or say why there is none.
    by_task = result.conclusion.code in ("left_worse", "right_worse", "both_raised", "undecided")
    any_miss = any(own.missed or own.flagged for own in result.omissions.values())
    observed = words.clip(" ".join(each.text for each in visit.remarks), _OBSERVATION_CHARACTERS)
    change = words.change_lines(data)
    lines = [
        [summary.SIMULATED] if info.simulated else [],
        [_heading(visit)],
        [result.revision or ""],
        change if visit.leading_change else [],
        [result.conclusion.headline, *words.conditions_grade(result), *advice.cautions(data)],
        [summary.task_by_task(info, result.conclusion)] if by_task else [],
        ["Misses by side.", *words.misses(visit)] if any_miss else [],
        [] if visit.leading_change else change,
        [words.lesion_group(data)] if result.prediction else [],
        [f"Observations: {observed}"] if observed else [],
        ["Next:", *advice.next_steps(data)],
        ["It cannot decide fitness to drive, or a diagnosis.", words.INTENDED_USE],
    ]
    return "\n".join(" ".join(line) for line in lines if any(line))


def _heading(visit: Visit) -> str:
    info = visit.info
    tasks = count(len(visit.counted_tasks), "task")
    heading = (
        f"Motion vision (Bedside, {conditions.describe_protocol(info)}), patient {info.patient}, "
        f"{info.started[:10]}, {conditions.testing_time(visit)}, {tasks} scored. "
        f"{conditions.describe_lesion(info)}."
    )
    examiner = words.one_line(info.details.examiner or "")
    return f"{heading} Examiner: {examiner}." if examiner else heading
