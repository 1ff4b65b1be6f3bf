"""The first page's tasks: each one's finding, beside a bar that shows both fields."""

from collections.abc import Iterator

from bedside_app.domain.names import FIELDS, Slot, other_field
from bedside_app.domain.result import TaskFinding
from bedside_app.report import task_bars, words
from bedside_app.report.document import (
    TASK_PT,
    WIDTH_PT,
    Block,
    Cell,
    Illustration,
    Style,
    Table,
    Text,
)
from bedside_app.report.findings import Findings
from bedside_app.report.levels import SHORT_RUN_KEY, level_of
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary
from models.comparison.norms import control_range

_FINDING_PT = 108
_REMARK_PT = WIDTH_PT - TASK_PT - task_bars.WIDTH_PT - _FINDING_PT
_STYLES: dict[TaskFinding, Style] = {"alike": "body", "undecided": "body", "not_done": "quiet"}


def task_table(findings: Findings) -> Iterator[Block]:
    visit = findings.visit
    if not visit.counted:
        yield Text("No task has a result that can be used.", "lead")
        if not visit.result.not_testable_cause:
            yield Text(summary.task_by_task(visit.info, visit.result.conclusion), "lead")
        return
    ends = Illustration(task_bars.ends(), "Better is to the left, and worse to the right")
    rows: list[list[Cell]] = [[[], [ends], [], []]]
    rows += [_row(findings, task) for task in visit.info.settings.tasks]
    widths = TASK_PT, task_bars.WIDTH_PT, _FINDING_PT, _REMARK_PT
    yield Table(widths, rows, ruled=True, align="middle")
    yield Text(" ".join(_caption(findings)), "small")


def _row(findings: Findings, name: str) -> list[Cell]:
    visit, task = findings.visit, findings.visit.info.settings.tasks[name]
    finding, norm = visit.result.conclusion.tasks.get(name, "undecided"), findings.norms.get(name)
    levels = {field: level for field in FIELDS if (level := level_of(visit, Slot(name, field)))}
    bar = task_bars.bar(task.scale, levels, control_range(norm) if norm else None)
    picture = Illustration(bar, f"{task.title}: both fields, from better to worse")
    return [
        [Text(task.title)],
        [picture] if levels else [],
        [Text(finding_label(visit, name, finding), _STYLES.get(finding, "strong"))],
        [] if finding == "not_done" else [Text(_remark(visit, name), "quiet")],
    ]


def finding_label(visit: Visit, task: str, finding: TaskFinding) -> str:
    if not visit.unseen or finding == "not_done":
        return summary.TASK_FINDINGS[finding]
    seeing = other_field(visit.unseen[0])
    if task in visit.result.fields[seeing].cleared_tasks:
        return f"No large loss on the {seeing}"
    return "Not cleared" if visit.impaired else f"Undecided on the {seeing}"


def _remark(visit: Visit, task: str) -> str:
    """Why a field has no mark on the bar, or has one at its very end."""
    remarks = {field: _about_mark(visit, Slot(task, field)) for field in FIELDS}
    if remarks["left"] and remarks["left"] == remarks["right"]:
        return f"Both: {remarks['left']}"
    return "; ".join(f"{field}: {why}" for field, why in remarks.items() if why).capitalize()


def _about_mark(visit: Visit, slot: Slot) -> str:
    test = visit.scores[slot]
    if slot.field in visit.unseen:
        return "dots not seen"
    if level := level_of(visit, slot):
        return "failed the easiest level" if level.failed_easiest else ""
    return "" if test.scored else test.status.replace("_", " ")


def _caption(findings: Findings) -> Iterator[str]:
    visit = findings.visit
    if visit.result.conclusion.tasks_with("alike"):
        yield "“Cleared” rules out a large deficit, but not a mild one."
    if findings.norms:
        yield f"The shaded band is the healthy range. {words.about_norms(findings)}"
    else:
        yield "There are no norms for these tests, so no result here is called normal."
    if any(visit.scores[slot].status == "partial" for slot in visit.counted):
        yield SHORT_RUN_KEY
    if not all(level_of(visit, slot) for slot in visit.counted):
        yield "A very short run has no mark."
