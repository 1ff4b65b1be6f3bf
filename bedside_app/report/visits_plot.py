"""Both fields over the visits, in one plot with better upwards."""

import math
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.names import FIELDS, Field, Slot
from bedside_app.report.data import ReportData
from bedside_app.report.document import GREY, INK, MUTED
from bedside_app.report.sketch import FIELD_COLOURS, Axis, Sketch
from bedside_app.report.visits import Level, Visit
from bedside_app.report.words import SHORT_RUN_LEGEND
from bedside_app.scoring.summary import task_titles

MAX_VISITS = 10
WIDTH_PT = 270
# The plot spans at least this, so that a change by chance never looks large.
_LEAST_SPAN_LOG10 = 1.2
_LEAST_GAP_PT = 17  # between visits
_DATE_WIDTH_PT = 44


class Course(NamedTuple):
    """Each field's mean threshold at each visit.

    Every mean is over the same tasks, so that a change of protocol cannot pass for recovery.
    """

    visits: list[Visit]
    tasks: list[str]
    levels: dict[tuple[int, Field], Level]  # by the visit's index in `visits`, and the field
    unseen: list[tuple[int, Field]]


def plotted_visits(data: ReportData) -> list[Visit]:
    """The first visit and the latest ones."""
    first, *later = *data.earlier, data.visit
    return [first, *later[1 - MAX_VISITS :]]


def course_over_visits(data: ReportData) -> Course | None:
    """None unless some field has something to show at this visit and at an earlier one."""
    visits = plotted_visits(data)
    now = len(visits) - 1
    points = [(index, field) for index in range(len(visits)) for field in FIELDS]
    by_task = {
        task: {(i, f): level for i, f in points if (level := visits[i].level(Slot(task, f)))}
        for task in data.visit.info.settings.tasks
    }
    # Of the tasks scored today, take the one with most points, and all others with the same points.
    fullest = max(by_task.values(), key=lambda own: (any(i == now for i, _ in own), len(own)))
    tasks = [task for task, own in by_task.items() if own and own.keys() == fullest.keys()]
    levels = {point: _mean([by_task[task][point] for task in tasks]) for point in fullest}
    unseen = [(i, f) for i, f in points if visits[i].result.fields[f].state == "unseen"]
    shown = {index for index, _ in (*levels, *unseen)}
    return Course(visits, tasks, levels, unseen) if now in shown and len(shown) > 1 else None


def _mean(levels: Sequence[Level]) -> Level:
    logs, best, worst, failed = zip(*levels, strict=True)
    return Level(fmean(logs), fmean(best), fmean(worst), any(failed))


def caption(data: ReportData, course: Course) -> str:
    tasks = task_titles(data.visit.info, course.tasks)
    basis = tasks if len(course.tasks) == 1 else f"the mean of {len(course.tasks)} tasks"
    sentences = [f"The plot follows {basis}."] if tasks else []
    sentences.append("Its marks also move by chance, so go by the words above.")
    if any(level.has_interval for level in course.levels.values()):
        sentences.append(SHORT_RUN_LEGEND)
    if any(level.failed_easiest for level in course.levels.values()):
        sentences.append("An arrow marks a failed easiest level.")
    if len(course.visits) <= len(data.earlier):
        sentences.append(f"Of {len(data.earlier) + 1} visits, it has the first and the latest.")
    return " ".join(sentences)


def days_since_first(visits: Sequence[Visit]) -> list[float]:
    times = [datetime.fromisoformat(visit.info.started) for visit in visits]
    return [(time - times[0]).total_seconds() / 86_400 for time in times]


def is_timeline(days: Sequence[float]) -> bool:
    """False for visits on one day, or with dates that a wrong clock has put out of order."""
    return days[-1] >= 1 and list(days) == sorted(days)


def visits_plot(course: Course, *, with_dates: bool = True) -> Drawing:
    sketch, floor = Sketch(WIDTH_PT, 100), 28 if course.unseen else 13
    logs = [level.log for level in course.levels.values()] or [0]
    middle, reach = (min(logs) + max(logs)) / 2, max(max(logs) - min(logs), _LEAST_SPAN_LOG10) / 2
    y = Axis(middle + reach, middle - reach, floor + 12, 92)
    sketch.line((38, 98), (38, 13), (WIDTH_PT - 1, 13), colour=MUTED)
    sketch.arrowhead(38, 98, 0, 1, MUTED)
    sketch.label(34, 90, "Better", "end", size=7.5, colour=INK)
    sketch.label(34, floor + 4, "Worse", "end", size=7.5, colour=INK)
    doubling = math.log10(2)  # the space between grid lines
    for step in range(-int(reach / doubling), int(reach / doubling) + 1):
        height = y(middle + step * doubling)
        sketch.line((38, height), (WIDTH_PT - 1, height), width=0.3)
    days = days_since_first(course.visits)
    across = _x_positions(days, 60, WIDTH_PT - 24)
    dates = [visit.info.started[:10] for visit in course.visits]
    _label_visits(sketch, across, dates if with_dates else [f"day {day:.0f}" for day in days])
    if course.unseen:
        sketch.line((38, floor), (WIDTH_PT - 1, floor), colour=MUTED, strokeDashArray=[2, 2])
        sketch.label(34, 18, "Not seen", "end", size=7.5, colour=INK)
    # The marks stand a little apart, so that neither hides the other.
    shifts = {"left": -4.2, "right": 4.2}
    points = {
        (n, field): (across[n] + shifts[field], y(level.log))
        for (n, field), level in course.levels.items()
    }
    for field in FIELDS:
        if len(own := [point for (_, f), point in points.items() if f == field]) > 1:
            dash = [3, 2] if field == "right" else None
            sketch.line(*own, colour=FIELD_COLOURS[field], width=1.1, strokeDashArray=dash)
    for (n, field), (x, height) in points.items():
        level = course.levels[n, field]
        sketch.line((x, y(level.best)), (x, y(level.worst)), colour=GREY, width=1.2)
        sketch.lettered_mark(x, height, field)
        if level.failed_easiest:
            sketch.arrowhead(x, height - 9, 0, -1, FIELD_COLOURS[field])
    for n, field in course.unseen:
        sketch.lettered_mark(across[n] + shifts[field], 20.5, field)
    return sketch.drawing


def _x_positions(days: Sequence[float], start_pt: float, end_pt: float) -> list[float]:
    """In proportion to time, after each visit has been given room for its marks."""
    if not is_timeline(days):
        days = range(len(days))
    spare_pt = end_pt - start_pt - _LEAST_GAP_PT * (len(days) - 1)
    return [start_pt + n * _LEAST_GAP_PT + spare_pt * day / days[-1] for n, day in enumerate(days)]


def _label_visits(sketch: Sketch, across: Sequence[float], names: Sequence[str]) -> None:
    """Labels the first visit and the last, and those between that have room."""
    free_from = 0.0
    for x, name in zip(across, names, strict=True):
        sketch.line((x, 13), (x, 10.5), colour=MUTED)
        if x == across[-1] or free_from <= x <= across[-1] - _DATE_WIDTH_PT:
            sketch.label(x, 2.5, name, size=7)
            free_from = x + _DATE_WIDTH_PT
