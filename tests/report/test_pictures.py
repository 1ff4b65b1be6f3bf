"""The pictures are judged by their pixels, as Qt draws them for the desk."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgRenderer

from bedside_app.domain.result import FieldResult
from bedside_app.report.data import ReportData
from bedside_app.report.field_picture import describe_fields
from bedside_app.report.pictures import fields_svg, visits_svg
from bedside_app.report.visits_plot import course_over_visits, visits_plot
from tests.support.findings import edited, raised, report_data, visit, visit_of


def in_grey(svg):
    renderer = QSvgRenderer(svg)
    image = QImage(renderer.defaultSize() * 4, QImage.Format.Format_Grayscale8)
    with QPainter(image) as painter:
        renderer.render(painter)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8)
    return pixels.reshape(image.height(), -1)


def ink(grey, x, y, reach=30):
    """The share of dark pixels around a point, given in points from the top left."""
    return (grey[4 * (y - reach) : 4 * (y + reach), 4 * (x - reach) : 4 * (x + reach)] < 140).mean()


def with_left(state, **parts):
    found = visit("unseen" if state == "unseen" else "alike")
    parts = dict.fromkeys(("upper", "lower", "outer"), "unchecked") | parts
    fields = found.result.fields | {"left": FieldResult(state=state, parts=parts)}
    return replace(edited(found, fields=fields), events=[])


def test_the_states_can_be_told_apart_in_black_and_white():
    states = "better", "impaired", "severe", "unseen"
    shares = [ink(in_grey(fields_svg(with_left(state))), 67, 66) for state in states]
    assert all(darker > 1.5 * lighter for lighter, darker in pairwise(shares))
    assert shares[-1] == 1


@pytest.mark.parametrize(("kind", "side"), [("left_worse", 1), ("right_worse", -1), ("unseen", 1)])
def test_the_patients_left_is_on_the_left(kind, side):
    grey = in_grey(fields_svg(visit(kind)))
    assert side * (ink(grey, 67, 66) - ink(grey, 202, 66)) > 0.05


@pytest.mark.parametrize("missed", ["upper", "lower", "outer"])
def test_only_the_part_that_was_missed_is_dark(missed):
    places = {"upper": (76, 26), "lower": (76, 106), "outer": (32, 52)}
    result = with_left("unseen", **dict.fromkeys(places, "seen") | {missed: "missed"})
    grey = in_grey(fields_svg(result))
    assert {part: ink(grey, *at, reach=3) for part, at in places.items()} == {
        part: part == missed for part in places
    }
    assert f"Left field: dots not seen in part (still figures missed: {missed})" in describe_fields(
        result
    )


def test_a_part_with_a_missed_figure_gets_its_count_and_no_tick():
    whole = visit("left_worse")
    figures = [a for a in whole.answers if (a.trial.kind, a.trial.field) == ("control", "left")]
    upper = [each for each in figures if each.trial.part == "upper"]
    miss = upper[0]._replace(choice="", saw_nothing=True)
    lapsed = replace(whole, events=[miss if each is upper[0] else each for each in whole.events])
    assert f">1 of {len(upper)}<".encode() in fields_svg(lapsed)
    assert fields_svg(lapsed).count(b"<circle") == fields_svg(whole).count(b"<circle") - 1


def test_a_first_visit_has_no_plot():
    assert visits_svg(report_data("left_worse")) is None


def test_the_plot_follows_only_tasks_that_every_visit_has():
    # Radial motion is normal here, so its arrival would pass for recovery in a mean of all tasks.
    def respond(trial):
        return (raised(4, 1) if trial.task == "coherence" else raised())(trial)

    found = ReportData.gather(
        visit_of(respond), [visit_of(respond, on="2026-01-01", tasks=["coherence"])]
    )
    plotted = course_over_visits(found)
    assert plotted.tasks == ["coherence"]
    assert plotted.levels[1, "left"].log == pytest.approx(plotted.levels[0, "left"].log, abs=0.15)
    assert (in_grey(visits_svg(found)) < 140).mean() < 0.1


def test_an_unseen_field_has_no_level_in_the_plot():
    plotted = course_over_visits(
        ReportData.gather(visit("left_worse"), [visit("unseen", on="2026-01-01")])
    )
    assert plotted.unseen == [(0, "left")]
    assert (0, "left") not in plotted.levels


def test_visits_that_a_wrong_clock_dated_out_of_order_stay_in_order_inside_the_plot():
    *earlier, now = (visit("alike", on=day) for day in ("2026-01-01", "2026-05-01", "2026-01-09"))
    drawing = visits_plot(course_over_visits(ReportData.gather(now, earlier)))
    across = [shape.x for shape in drawing.contents if getattr(shape, "text", "") == "L"]
    assert len(across) == 3
    assert 0 < across[0] < across[1] < across[2] < drawing.width
