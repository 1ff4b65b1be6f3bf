"""Both fields over the visits, in one plot with better upwards."""

import math
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.names import FIELDS, Field, Slot
from bedside_app.report.document import GREY, INK, MUTED
from bedside_app.report.findings import Findings
from bedside_app.report.levels import SHORT_RUN_KEY, Level, level_of
from bedside_app.report.sketch import FIELD_COLOURS, Axis, Sketch
from bedside_app.report.visits import Visit
from bedside_app.scoring.summary import task_titles

MAX_VISITS = 10
WIDTH_PT = 270
# The plot spans at least this, so that a change by chance never looks large.
_LEAST_SPAN_LOG10 = 1.2
_LEAST_GAP_PT = 17
_DATE_WIDTH_PT = 44


class Course(NamedTuple):
    """Every point rests on the same tasks, so a change of protocol cannot pass for recovery."""

    visits: list[Visit]
    tasks: list[str]
    levels: dict[tuple[int, Field], Level]  # by the visit's place in `visits`
    unseen: list[tuple[int, Field]]


def plotted_visits(findings: Findings) -> list[Visit]:
    """The first visit and the latest ones."""
    first, *later = *findings.earlier, findings.visit
    return [first, *later[1 - MAX_VISITS :]]


def course(findings: Findings) -> Course | None:
    """None unless some field has something to show at this visit and at an earlier one."""
    visits = plotted_visits(findings)
    places = [(number, field) for number in range(len(visits)) for field in FIELDS]
    found = {
        task: {(n, f): level for n, f in places if (level := level_of(visits[n], Slot(task, f)))}
        for task in findings.visit.info.settings.tasks
    }
    now = len(visits) - 1
    fullest = max(found.values(), key=lambda own: (any(n == now for n, _ in own), len(own)))
    tasks = [task for task, own in found.items() if own and own.keys() == fullest.keys()]
    levels = {place: _mean([found[task][place] for task in tasks]) for place in fullest}
    unseen = [(n, f) for n, f in places if visits[n].result.fields[f].state == "unseen"]
    shown = {number for number, _ in (*levels, *unseen)}
    return Course(visits, tasks, levels, unseen) if now in shown and len(shown) > 1 else None


def _mean(levels: Sequence[Level]) -> Level:
    logs, best, worst, failed = zip(*levels, strict=True)
    return Level(fmean(logs), fmean(best), fmean(worst), any(failed))


def caption(findings: Findings, course: Course) -> str:
    tasks = task_titles(findings.visit.info, course.tasks)
    basis = tasks if len(course.tasks) == 1 else f"the mean of {len(course.tasks)} tasks"
    sentences = [f"The plot follows {basis}."] if tasks else []
    sentences.append("Its marks also move by chance, so go by the words above.")
    if any(level.best != level.worst for level in course.levels.values()):
        sentences.append(SHORT_RUN_KEY)
    if any(level.failed_easiest for level in course.levels.values()):
        sentences.append("An arrow marks a failed easiest level.")
    if len(course.visits) <= len(findings.earlier):
        sentences.append(f"Of {len(findings.earlier) + 1} visits, it has the first and the latest.")
    return " ".join(sentences)


def days_since_first(visits: Sequence[Visit]) -> list[float]:
    times = [datetime.fromisoformat(visit.info.started) for visit in visits]
    return [(time - times[0]).total_seconds() / 86_400 for time in times]


def visits_plot(course: Course, *, with_dates: bool = True) -> Drawing:
    sketch, floor = Sketch(WIDTH_PT, 100), 28 if course.unseen else 13
    logs = [level.log for level in course.levels.values()] or [0]
    middle, reach = (min(logs) + max(logs)) / 2, max(max(logs) - min(logs), _LEAST_SPAN_LOG10) / 2
    y = Axis(middle + reach, middle - reach, floor + 12, 92)
    sketch.line((38, 98), (38, 13), (WIDTH_PT - 1, 13), colour=MUTED)
    sketch.arrowhead(38, 98, 0, 1, MUTED)
    sketch.label(34, 90, "Better", "end", size=7.5, colour=INK)
    sketch.label(34, floor + 4, "Worse", "end", size=7.5, colour=INK)
    doubling = math.log10(2)
    for step in range(-int(reach / doubling), int(reach / doubling) + 1):
        height = y(middle + step * doubling)
        sketch.line((38, height), (WIDTH_PT - 1, height), width=0.3)
    days = days_since_first(course.visits)
    across = _spaced(days, 60, WIDTH_PT - 24)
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


def _spaced(days: Sequence[float], start_pt: float, end_pt: float) -> list[float]:
    """In proportion to time, after each visit has been given room for its marks."""
    if not days[-1]:
        days = range(len(days))
    spare_pt = end_pt - start_pt - _LEAST_GAP_PT * (len(days) - 1)
    return [start_pt + n * _LEAST_GAP_PT + spare_pt * day / days[-1] for n, day in enumerate(days)]


def _label_visits(sketch: Sketch, across: Sequence[float], names: Sequence[str]) -> None:
    """The first and the last, and those between that have room."""
    free_from = 0.0
    for x, name in zip(across, names, strict=True):
        sketch.line((x, 13), (x, 10.5), colour=MUTED)
        if x == across[-1] or free_from <= x <= across[-1] - _DATE_WIDTH_PT:
            sketch.label(x, 2.5, name, size=7)
            free_from = x + _DATE_WIDTH_PT
