"""The first page's tasks: each one's finding, beside a bar from better to worse."""

from collections.abc import Iterator, Mapping

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.names import FIELDS, Field, Slot, other_field
from bedside_app.domain.result import TaskFinding
from bedside_app.report import words
from bedside_app.report.data import ReportData
from bedside_app.report.document import (
    BAND,
    GREY,
    INK,
    MUTED,
    TASK_PT,
    WIDTH_PT,
    Block,
    Cell,
    Illustration,
    Style,
    Table,
    Text,
)
from bedside_app.report.sketch import FIELD_COLOURS, Axis, Sketch
from bedside_app.report.visits import Level, Visit
from bedside_app.scoring import summary
from models.thresholds.scale import Scale

_BAR_PT, _FINDING_PT = 180, 108  # the widths of two columns
_BAR_START_PT, _BAR_END_PT, _BAR_HEIGHT_PT = 6, _BAR_PT - 20, 16
_MARKS_TOUCH_PT = 10
_STYLES: dict[TaskFinding, Style] = {"alike": "body", "undecided": "body", "not_done": "quiet"}


def task_table(data: ReportData) -> Iterator[Block]:
    visit = data.visit
    if not visit.counted:
        yield Text("No task has a result that can be used.", "lead")
        if not visit.result.not_testable_cause:
            yield Text(summary.task_by_task(visit.info, visit.result.conclusion), "lead")
        return
    legend = Illustration(_better_to_worse(), "Better is to the left, and worse to the right")
    rows: list[list[Cell]] = [[[], [legend], [], []]]
    rows += [_row(data, task) for task in visit.info.settings.tasks]
    widths_pt = TASK_PT, _BAR_PT, _FINDING_PT, WIDTH_PT - TASK_PT - _BAR_PT - _FINDING_PT
    yield Table(widths_pt, rows, ruled=True, align="middle")
    yield Text(" ".join(_caption(data)), "small")


def finding_label(visit: Visit, task: str, finding: TaskFinding) -> str:
    """When one field is unseen, the label is about the seeing field alone."""
    if not visit.unseen or finding == "not_done":
        return summary.TASK_FINDINGS[finding]
    seeing = other_field(visit.unseen[0])
    if task in visit.result.fields[seeing].cleared_tasks:
        return f"No large loss on the {seeing}"
    return "Not cleared" if visit.impaired else f"Undecided on the {seeing}"


def _row(data: ReportData, name: str) -> list[Cell]:
    visit, task = data.visit, data.visit.info.settings.tasks[name]
    finding = visit.result.conclusion.tasks.get(name, "undecided")
    levels = {field: level for field in FIELDS if (level := visit.level(Slot(name, field)))}
    bar = _bar(task.scale, levels, data.healthy_range(name))
    return [
        [Text(task.title)],
        [Illustration(bar, f"{task.title}: both fields, from better to worse")] if levels else [],
        [Text(finding_label(visit, name, finding), _STYLES.get(finding, "strong"))],
        [] if finding == "not_done" else [Text(_about_marks(visit, name), "quiet")],
    ]


def _about_marks(visit: Visit, task: str) -> str:
    """Why a field has no mark on the bar, or has one at its very end."""
    reasons = {field: _about_mark(visit, Slot(task, field)) for field in FIELDS}
    if reasons["left"] and reasons["left"] == reasons["right"]:
        return f"Both: {reasons['left']}"
    return "; ".join(f"{field}: {why}" for field, why in reasons.items() if why).capitalize()


def _about_mark(visit: Visit, slot: Slot) -> str:
    test = visit.scores[slot]
    if slot.field in visit.unseen:
        return "dots not seen"
    if level := visit.level(slot):
        return "failed the easiest level" if level.failed_easiest else ""
    return "" if test.scored else test.status.replace("_", " ")


def _caption(data: ReportData) -> Iterator[str]:
    visit = data.visit
    if visit.result.conclusion.tasks_with("alike"):
        yield "“Cleared” rules out a large deficit, but not a mild one."
    if data.norms:
        yield f"The shaded band is the healthy range. {words.about_norms(data)}"
    else:
        yield "There are no norms for these tests, so no result here is called normal."
    if any(visit.scores[slot].status == "partial" for slot in visit.counted):
        yield words.SHORT_RUN_LEGEND
    if not all(map(visit.level, visit.counted)):
        yield "A very short run has no mark."


def _bar(
    scale: Scale, levels: Mapping[Field, Level], healthy: tuple[float, float] | None
) -> Drawing:
    sketch, middle = Sketch(_BAR_PT, _BAR_HEIGHT_PT), _BAR_HEIGHT_PT / 2
    x = Axis(scale.bottom, scale.top, _BAR_START_PT, _BAR_END_PT)
    if healthy:
        start, end = x(healthy[0]), x(healthy[1])
        sketch.box(start, 0, end - start, _BAR_HEIGHT_PT, BAND)
        edges = [((edge, 0), (edge, _BAR_HEIGHT_PT)) for edge in (start, end)]
        sketch.strokes(edges, MUTED, strokeWidth=0.4)
    sketch.line((_BAR_START_PT, middle), (_BAR_END_PT, middle), width=0.4)
    places = [x(level.log) for level in levels.values()]
    crowded = len(places) > 1 and max(places) - min(places) < _MARKS_TOUCH_PT
    # The left mark rises and the right one sinks, so that neither hides the other or its line.
    lift = 3.2 if crowded or any(level.has_interval for level in levels.values()) else 0
    y = {"left": middle + lift, "right": middle - lift}
    for field, level in levels.items():
        sketch.line((x(level.worst), y[field]), (x(level.best), y[field]), colour=GREY, width=1.2)
    for field, level in reversed(list(levels.items())):
        sketch.lettered_mark(x(level.log), y[field], field)
        if level.failed_easiest:
            sketch.arrowhead(_BAR_END_PT + 9, y[field], 1, 0, FIELD_COLOURS[field])
    return sketch.drawing


def _better_to_worse() -> Drawing:
    sketch = Sketch(_BAR_PT, 10)
    sketch.label(_BAR_START_PT, 2, "Better", "start", size=7.5, colour=INK)
    sketch.label(_BAR_END_PT, 2, "Worse", "end", size=7.5, colour=INK)
    sketch.line((_BAR_START_PT + 25, 4.5), (_BAR_END_PT - 25, 4.5), colour=MUTED)
    sketch.arrowhead(_BAR_END_PT - 25, 4.5, 1, 0, MUTED)
    return sketch.drawing
