"""The STARD diagram, and the plot of how long sessions took."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from bedside_app.rendering.pages import plain_label
from bedside_app.research.figures import (
    BLUE,
    GREY,
    INK,
    WIDTH_IN,
    new_figure,
)
from bedside_app.research.study.participants import NAMED_FIELD, OUTCOMES, Participant, StudyData
from bedside_app.research.study.sections import as_label

# The diagram is laid out in inches, downward from its top left corner.
_LINE_IN, _PADDING_IN, _GAP_IN = 0.155, 0.07, 0.24
_BOX_WIDTH_IN, _SIDE_WIDTH_IN = 2.24, 1.5
_CENTRES_IN = 1.15, 3.6, 6.05


class _Box(NamedTuple):
    title: str
    people: int
    lines: Mapping[str, int] = {}

    @property
    def height_in(self) -> float:
        return _LINE_IN * (1 + len(self.lines)) + 2 * _PADDING_IN


def stard_diagram(data: StudyData, why_not_testable: Mapping[str, int]) -> Figure:
    tested = len(data.people)
    branches = _branches(data.people, why_not_testable)
    row_in = _Box("", 0).height_in
    tested_top = row_in + 2 * _GAP_IN + 0.05
    results_top = tested_top + row_in + 1.6 * _GAP_IN
    results_bottom = results_top + max(result.height_in for result, _ in branches)
    references_top = results_bottom + row_in + 1.5 * _GAP_IN
    height_in = references_top + max(reference.height_in for _, reference in branches) + 0.03
    figure = new_figure(height_in + 0.1)
    axes = figure.subplots()
    axes.set(xlim=(0, WIDTH_IN), ylim=(height_in, -0.03))
    axes.set_axis_off()

    middle = _CENTRES_IN[1]
    _draw_box(axes, middle, 0, _Box("Enrolled", tested + data.never_tested))
    _draw_descent(axes, middle, row_in, tested_top, _Box("No session", data.never_tested))
    _draw_box(axes, middle, tested_top, _Box("Index test: first visit", tested))
    fork = results_top - _GAP_IN
    axes.plot([middle, middle], [tested_top + row_in, fork], color=INK, linewidth=0.8)
    axes.plot(_CENTRES_IN[::2], [fork, fork], color=INK, linewidth=0.8)
    for centre, (result, reference) in zip(_CENTRES_IN, branches, strict=True):
        _draw_arrow(axes, (centre, fork), (centre, results_top))
        _draw_box(axes, centre, results_top, result)
        lacking = _Box("No reference", result.people - reference.people)
        bottom = results_top + result.height_in
        _draw_descent(axes, centre - 0.75, bottom, references_top, lacking, below=results_bottom)
        _draw_box(axes, centre, references_top, reference)
    return figure


def _branches(
    people: Sequence[Participant], why_not_testable: Mapping[str, int]
) -> list[tuple[_Box, _Box]]:
    """For positive, negative and inconclusive results: those results, and their references."""
    named = [code for code, field in NAMED_FIELD.items() if field != "none"]
    inconclusive = [code for code in OUTCOMES if code not in NAMED_FIELD]
    outcomes = Counter(person.first.outcome for person in people)

    def branch(title: str, codes: Sequence[str]) -> tuple[_Box, _Box]:
        lines = {}
        if len(codes) > 1:
            for code in codes:
                lines[as_label(code)] = outcomes[code]
                if code == "not_testable":
                    lines |= {f"    {cause}": n for cause, n in why_not_testable.items()}
        own = [person for person in people if person.first.outcome in codes]
        return _Box(title, len(own), lines), _reference_box(own, by_field=codes == named)

    return [
        branch("Deficit named", named),
        branch("Fields alike", ["fields_alike"]),
        branch("Inconclusive", inconclusive),
    ]


def _reference_box(people: Sequence[Participant], *, by_field: bool) -> _Box:
    """`by_field` splits the affected by whether the visit named the right field."""
    known = [person for person in people if person.affected_field]
    affected = [person for person in known if person.affected_field != "none"]
    lines = {"Affected": len(affected)}
    if by_field:
        right = sum(person.named_field == person.affected_field for person in affected)
        lines = {"Affected, as named": right, "Affected, not as named": len(affected) - right}
    lines["Not affected"] = len(known) - len(affected)
    return _Box("Reference standard", len(known), lines)


def _draw_box(
    axes: Axes, centre: float, top: float, box: _Box, width: float = _BOX_WIDTH_IN
) -> None:
    left, right = centre - width / 2, centre + width / 2
    outline = Rectangle((left, top), width, box.height_in, fc="white", ec=INK, lw=0.8)
    axes.add_patch(outline)
    rows = [(box.title, f"n = {box.people:,}"), *((k, f"{n:,}") for k, n in box.lines.items())]
    for row, (label, number) in enumerate(rows):
        y = top + _PADDING_IN + _LINE_IN * (row + 0.55)
        is_indented = label.startswith(" ")
        weight = "bold" if row == 0 and width == _BOX_WIDTH_IN else "normal"
        inset = _PADDING_IN + (0.15 if is_indented else 0)
        axes.text(left + inset, y, label.strip(), va="center", fontweight=weight)
        axes.text(right - inset, y, number, va="center", ha="right")


def _draw_descent(
    axes: Axes, x: float, top: float, bottom: float, lost: _Box, *, below: float | None = None
) -> None:
    """An arrow down, with a box beside it for the people who went no further."""
    _draw_arrow(axes, (x, top), (x, bottom))
    y = ((below or top) + bottom) / 2
    _draw_arrow(axes, (x, y), (x + 0.3, y))
    _draw_box(axes, x + 0.3 + _SIDE_WIDTH_IN / 2, y - lost.height_in / 2, lost, _SIDE_WIDTH_IN)


def _draw_arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    arrow = {"arrowstyle": "-|>", "color": INK, "lw": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=arrow)


def minutes_figure(minutes: Mapping[str, Sequence[float]]) -> Figure:
    """`minutes` holds each protocol's sessions."""
    figure = new_figure(2.8)
    axes = figure.subplots()
    colours = cycle((BLUE, INK, GREY))
    dashes = cycle(("-", "--", "-.", ":"))
    for protocol, own in minutes.items():
        label = plain_label(f"{as_label(protocol)} (n = {len(own):,})")
        axes.ecdf(own, label=label, color=next(colours), linestyle=next(dashes), clip_on=False)
    axes.set(xlabel="Minutes by the clock", ylabel="Sessions ended", ylim=(0, 1))
    axes.set_xlim(0, max(1, 1.05 * max(map(max, minutes.values()))))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    figure.legend(loc="outside right center")
    return figure
