"""A result in plain sentences."""

from collections.abc import Iterable, Sequence

from bedside_app.domain.endings import DOUBTFUL_ENDINGS, LOOKS_THE_SAME
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import CONDITIONS, FIELDS, Ending, only_ipsilesional
from bedside_app.domain.result import Conclusion, Reliability, Score, TaskFinding
from bedside_app.domain.settings import TaskSettings
from bedside_app.domain.wording import listed
from bedside_app.scoring.sight import unseen_fields

SIMULATED = "Simulated patient: these are not a person's results."
CHECK_THE_SIDE = "that is the lesion's own side, so check the side entered"
TASK_FINDINGS: dict[TaskFinding, str] = {
    "left_worse": "Worse on the left",
    "right_worse": "Worse on the right",
    "both_raised": "Impaired in both fields",
    "alike": "Cleared",
    "undecided": "Undecided",
    "not_done": "Not tested",
}


def alerts(
    info: SessionInfo, tests: Sequence[Score], ending: Ending | None, reliability: Reliability
) -> list[str]:
    found = []
    if unseen := unseen_fields(tests):
        where = "either field" if len(unseen) == 2 else f"the {unseen[0]} field, or part of it"
        done = _titles(info, [t for t in tests if t.field in unseen and _done_well(info, t)])
        known = (
            f"At another time the patient could do these there: {done}."
            if done
            else "Motion vision there is unknown."
        )
        recorded = all(info.details.has_known_loss(field) for field in unseen)
        step = "this fits what is recorded" if recorded else "examine for field loss or neglect"
        found.append(f"The patient did not see the dots in {where}: {step}. {known}")
        if only_ipsilesional(unseen, info.lesion_side):
            found.append(f"The unseen field is the {unseen[0]}: {CHECK_THE_SIDE}.")
    for field in FIELDS:
        if info.details.has_known_loss(field) and field not in unseen:
            found.append(
                f"Field loss or neglect is recorded on the {field}, and may raise thresholds there."
            )
    if ending in DOUBTFUL_ENDINGS:
        found.append(DOUBTFUL_ENDINGS[ending])
    elif reliability.in_doubt:
        found.append(describe_reliability(reliability))
    failed = _titles(info, [test for test in tests if test.status == "not_understood"])
    if failed and ending not in ("guessing", "no_motion"):
        found.append(not_understood_alert(failed))
    return found


def not_understood_alert(titles: str) -> str:
    return f"Not understood, so not scored: {titles}. {LOOKS_THE_SAME}"


def _done_well(info: SessionInfo, test: Score) -> bool:
    task = info.settings.tasks[test.task]
    return test.threshold is not None and (
        task.scale.to_log(test.threshold) <= info.log_raised_above(test.task)
    )


def describe_reliability(reliability: Reliability) -> str:
    return " ".join([f"{conditions_grade(reliability)}.", *reliability.reasons])


def conditions_grade(reliability: Reliability) -> str:
    return f"{CONDITIONS}: {reliability.grade or 'not graded'}"


def task_by_task(info: SessionInfo, conclusion: Conclusion) -> str:
    """Which tasks are impaired, which are cleared, and which were not reached."""
    if conclusion.code == "not_testable":
        return "The two fields could not be compared on any task."
    return " ".join(
        f"{label}: {task_titles(info, tasks)}."
        for finding, label in TASK_FINDINGS.items()
        if (tasks := conclusion.tasks_with(finding))
    )


def describe_tests_scored(info: SessionInfo, tests: Sequence[Score]) -> str:
    scored = [test for test in tests if test.scored]
    if not scored:
        return "No test was scored."
    sentence = f"{len(scored)} of {len(tests)} tests scored"
    if short := sum(test.status == "partial" for test in scored):
        sentence += f" ({short} from a short run)"
    for status in ("skipped", "unreliable"):
        if count := sum(test.status == status for test in tests):
            sentence += f", {count} {status}"
    for field in FIELDS:
        beyond = [t for t in scored if t.field == field and t.status == "beyond_range"]
        if beyond and field not in unseen_fields(tests):
            sentence += (
                f"; the easiest level failed in the {field} field for {_titles(info, beyond)}"
            )
    return sentence + "."


def is_only_a_bound(test: Score, task: TaskSettings) -> bool:
    """Whether a short run sets only an upper bound, so that its estimate is mostly the prior."""
    return test.status == "partial" and test.low is not None and test.low <= task.hardest


def describe_score(test: Score, task: TaskSettings) -> str:
    """A threshold with the 95% interval for the person, or what stands in its place."""
    if test.status == "beyond_range":
        return f"worse than {task.format(task.easiest)}"
    if test.threshold is None or test.person_low is None:
        return test.status.replace("_", " ")
    low, high = test.person_low, test.person_high
    if is_only_a_bound(test, task):
        words = f"{task.format(high)} or better" if high else "too few trials to say"
    elif test.threshold <= task.hardest:
        words = f"{task.format(task.hardest)} or better"
    else:
        upper = task.format(high) if high else "beyond range"
        words = f"{task.format(test.threshold)} ({task.format(low)} to {upper})"
    return words + (", partial" if test.status == "partial" else "")


def percent(probability: float) -> str:
    """Capped at "over 90%", as the paper's own classifier was right about 70% of the time."""
    if probability > 0.9:
        return "over 90%"
    return "under 5%" if probability < 0.05 else f"{probability:.0%}"


def task_titles(info: SessionInfo, tasks: Iterable[str]) -> str:
    return listed(dict.fromkeys(info.settings.tasks[task].title.lower() for task in tasks))


def _titles(info: SessionInfo, tests: Sequence[Score]) -> str:
    return task_titles(info, (test.task for test in tests))
