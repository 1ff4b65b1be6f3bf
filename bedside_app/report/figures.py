"""The plots of the later pages: thresholds, ratios, probabilities and staircases."""

import math
from collections.abc import Sequence

import numpy as np
from reportlab.graphics.shapes import Drawing

from bedside_app.domain.events import Answered
from bedside_app.domain.names import FIELDS, Field
from bedside_app.domain.result import Ratio, Score
from bedside_app.domain.settings import TaskSettings
from bedside_app.report.document import ACCENT, BAND, GREY, INK, MUTED
from bedside_app.report.sketch import FIELD_COLOURS, Axis, Sketch
from bedside_app.report.visits_plot import is_timeline
from bedside_app.scoring.summary import is_only_a_bound
from models.thresholds.psychometric import CRITERION, Fit

_RATIO_REACH_LOG10 = 1.3
_RATIO_TICKS = (0.1, 0.3, 1, 3, 10)


def _level_axis(task: TaskSettings, start_pt: float, end_pt: float) -> Axis:
    return Axis(task.scale.bottom, task.scale.top, start_pt, end_pt)


def _ticks(task: TaskSettings) -> list[tuple[float, str]]:
    """The range's ends, and the powers of ten well inside it."""
    scale = task.scale
    inner = range(math.ceil(scale.bottom + 0.4), math.floor(scale.top - 0.4) + 1)
    logs = [scale.bottom, *inner, scale.top]
    before, after = {"ratio": ("×", ""), "deg": ("", "°"), "percent": ("", "%")}[task.unit]
    return [(log, f"{before}{scale.shown_level(log):g}{after}") for log in logs]


def _threshold_positions(
    test: Score, task: TaskSettings, axis: Axis, past_pt: float
) -> list[float]:
    """Where a threshold and its interval's ends go. One beyond the range is `past_pt` past it."""
    levels = test.threshold, test.person_low or test.low, test.person_high
    past = axis.end_pt + past_pt
    return [past if level is None else axis(task.scale.to_log(level)) for level in levels]


def thresholds(
    task: TaskSettings, tests: Sequence[Score], healthy: tuple[float, float] | None, width_pt: float
) -> Drawing:
    """One task's scored thresholds on its log scale, worse to the right."""
    sketch, x = Sketch(width_pt, 25), _level_axis(task, 10, width_pt - 26)
    if healthy:
        sketch.box(x(healthy[0]), 6.5, x(healthy[1]) - x(healthy[0]), 18.5, BAND)
    for log, text in _ticks(task):
        sketch.line((x(log), 6.5), (x(log), 25), width=0.4)
        sketch.label(x(log), 0.8, text)
    for test in tests:
        colour, y = FIELD_COLOURS[test.field], 20 if test.field == "left" else 9.5
        at, low, high = _threshold_positions(test, task, x, 14)
        dash = [1.5, 1.5] if test.status == "partial" else None
        sketch.line((low, y), (high, y), colour=colour, width=0.9, strokeDashArray=dash)
        if test.person_high is None:
            sketch.arrowhead(high, y, 1, 0, colour)
        if not is_only_a_bound(test, task):
            sketch.mark(at - 8 if test.threshold is None else at, y, test.field)
    return sketch.drawing


def field_mark(field: Field) -> Drawing:
    sketch = Sketch(8, 10.5)
    sketch.mark(3.5, 5, field)
    return sketch.drawing


def _ratio_axis(width_pt: float) -> Axis:
    return Axis(-_RATIO_REACH_LOG10, _RATIO_REACH_LOG10, 4, width_pt - 12)


def ratio_scale(width_pt: float) -> Drawing:
    sketch, x = Sketch(width_pt, 8), _ratio_axis(width_pt)
    for tick in _RATIO_TICKS:
        sketch.line((x(math.log10(tick)), 6), (x(math.log10(tick)), 8), colour=MUTED)
        sketch.label(x(math.log10(tick)), 0.5, f"×{tick:g}")
    return sketch.drawing


def ratio_row(found: Ratio, width_pt: float, *, overall: bool) -> Drawing:
    """One row of a forest plot. An arrow is an end that is open, or off the scale."""
    sketch, x, y = Sketch(width_pt, 11), _ratio_axis(width_pt), 5.5
    sketch.line((x(0), 0), (x(0), 11), colour=MUTED)
    if found.low is None and found.high is None:
        return sketch.drawing
    low = -math.inf if found.low is None else math.log10(found.low)
    high = math.inf if found.high is None else math.log10(found.high)
    colour = INK if overall else MUTED
    sketch.line((x(low), y), (x(high), y), colour=colour, width=1.5 if overall else 0.8)
    for end, heading in ((low, -1), (high, 1)):
        if end * heading > _RATIO_REACH_LOG10:
            sketch.arrowhead(x(end), y, heading, 0, colour)
    if found.ratio is not None:
        half = 2.6 if overall else 1.7
        sketch.box(x(math.log10(found.ratio)) - half, y - half, 2 * half, 2 * half, colour)
    return sketch.drawing


def probabilities(history: Sequence[float], tests: int, width_pt: float) -> Drawing:
    """A finding's probability after each test, as bars on a ground that stands for 100%.

    No bar passes 90%, since the text never claims more than "over 90%".
    """
    sketch, step = Sketch(width_pt, 13), (width_pt - 8) / tests
    for at, probability in enumerate(history):
        sketch.box(at * step, 1, step - 1.5, 11)
        last = at == len(history) - 1
        sketch.box(at * step, 1, step - 1.5, 11 * min(probability, 0.9), ACCENT if last else GREY)
    return sketch.drawing


def trend(
    task: TaskSettings, days: Sequence[float], tests: Sequence[Sequence[Score]], width_pt: float
) -> Drawing:
    """One task over the visits, better upwards. `tests` has each visit's scored tests."""
    sketch, y = Sketch(width_pt, 58), _level_axis(task, 53, 18)
    by_day = is_timeline(days)
    times = days if by_day else range(len(days))
    x = Axis(0, times[-1], 26, width_pt - 10)
    for log, text in _ticks(task):
        sketch.line((20, y(log)), (width_pt - 5, y(log)), width=0.4)
        sketch.label(18, y(log) - 2, text, "end")
    sketch.label(x(0), 1.5, "day 0" if by_day else "first")
    sketch.label(x(times[-1]), 1.5, f"{days[-1]:.0f}" if by_day else "now")
    for field, shift in zip(FIELDS, (-1.6, 1.6), strict=True):
        colour, points = FIELD_COLOURS[field], []
        for time, own in zip(times, tests, strict=True):
            for test in (test for test in own if test.field == field):
                across, (at, low, high) = x(time) + shift, _threshold_positions(test, task, y, -8.5)
                sketch.line((across, low), (across, high), colour=colour, width=0.4)
                if test.threshold is None:
                    sketch.arrowhead(across, high, 0, -1, colour)
                points.append((across, at + 5.5 if test.threshold is None else at))
        if len(points) > 1:
            dash = [2, 1.2] if field == "right" else None
            sketch.line(*points, colour=colour, width=0.7, strokeDashArray=dash)
        for point in points:
            sketch.mark(*point, field, radius=1.9)
    return sketch.drawing


def staircase(
    task: TaskSettings, test: Score, trials: Sequence[Answered], fit: Fit, width_pt: float
) -> Drawing:
    """The trials in order, and beside them the fitted curve, if the trials fix a threshold."""
    sketch, y, scale = Sketch(width_pt, 70), _level_axis(task, 11, 65), task.scale
    edge = width_pt * 0.62
    x = Axis(1, max(len(trials), 40), 25, edge - 3)
    for log, text in _ticks(task):
        sketch.line((22, y(log)), (edge, y(log)), width=0.4)
        sketch.label(20, y(log) - 2, text, "end")
    sketch.label(22, 0.8, "trial 1", "start")
    sketch.label(edge, 0.8, f"{x.high:g}", "end")
    logs = np.array([scale.to_log(answer.trial.level) for answer in trials])
    right = np.array([trial.correct for trial in trials])
    points = [(x(number), y(log)) for number, log in enumerate(logs.tolist(), 1)]
    if len(points) > 1:
        sketch.line(*points, colour=GREY, width=0.4)
    sketch.dots([point for point, ok in zip(points, right, strict=True) if ok], ACCENT, 1.9)
    wrong = [point for point, ok in zip(points, right, strict=True) if not ok]
    crosses = [((a - 1.5, b - d), (a + 1.5, b + d)) for a, b in wrong for d in (-1.5, 1.5)]
    sketch.strokes(crosses, INK, strokeWidth=0.6)
    if not test.scored or is_only_a_bound(test, task):
        return sketch.drawing

    across, up = _level_axis(task, edge + 22, width_pt - 14), Axis(0, 1, 11, 65)
    for share in (0, CRITERION, 1):
        sketch.line((across.start_pt, up(share)), (across.end_pt, up(share)), width=0.4)
        sketch.label(across.start_pt - 3, up(share) - 2, f"{share:.0%}", "end")
    first, *_, last = _ticks(task)
    for log, text in (first, last):
        sketch.label(across(log), 0.8, text)
    # Each disc pools the trials within 0.2 log10, and grows with their number.
    bins = np.round((logs - scale.top) / 0.2)
    for group in (bins == each for each in np.unique(bins)):
        centre = across(float(logs[group].mean())), up(float(right[group].mean()))
        radius = 0.6 + 0.4 * math.sqrt(min(int(group.sum()), 40))
        sketch.disc(*centre, radius, GREY)
    grid = np.linspace(scale.bottom, scale.top, 25).tolist()
    chances = fit.curve(np.array([scale.shown_level(log) for log in grid])).tolist()
    curve = [(across(log), up(chance)) for log, chance in zip(grid, chances, strict=True)]
    sketch.line(*curve, colour=ACCENT, width=1)
    if test.threshold is not None:
        log, dash = scale.to_log(test.threshold), [2, 1.5]
        sketch.line((22, y(log)), (edge, y(log)), colour=INK, strokeDashArray=dash)
        sketch.line(
            (across(log), up(0)), (across(log), up(CRITERION)), colour=INK, strokeDashArray=dash
        )
    return sketch.drawing
