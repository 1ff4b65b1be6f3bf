"""Page 1, for a reader with ten seconds and no statistics."""

from collections.abc import Iterator

from bedside_app.domain.equipment import summarise_equipment
from bedside_app.report import advice, conditions, field_picture, visits_plot, words
from bedside_app.report.data import ReportData
from bedside_app.report.document import (
    INK,
    WIDTH_PT,
    Block,
    Cell,
    Illustration,
    Panel,
    Space,
    Table,
    Text,
    two_columns,
)
from bedside_app.report.sketch import Sketch
from bedside_app.report.task_table import task_table
from bedside_app.report.visits import Visit

# With more text or more entries than this, a later page has the observations in full.
_MAX_REMARK_CHARACTERS, _MAX_REMARKS = 360, 3


def first_page(data: ReportData, provenance: str) -> Iterator[Block]:
    visit = data.visit
    yield Text(conditions.patient(visit.info), "quiet")
    if notice := f"{provenance} {visit.result.revision or ''}".strip():
        yield Text(notice, "strong")
    yield Panel(list(_conclusion(data)))
    picture = field_picture.labelled_fields(visit)
    yield Space(8)  # a heading has no space of its own at the top of a cell
    yield two_columns(
        field_picture.WIDTH_PT,
        [
            Text("The two visual fields", "heading"),
            Space(2),
            Illustration(picture, field_picture.describe_fields(visit)),
        ],
        [
            *_misses(visit),
            Text("What to examine next", "heading"),
            *(Text(step, "item") for step in advice.next_steps(data)),
            Text("What this test cannot decide", "heading"),
            Text(advice.cannot_decide(data), "lead"),
        ],
    )
    yield Text("Task by task", "heading")
    yield from task_table(data)
    yield from _change(data)
    yield Text("Lesion group", "heading")
    yield Text(words.lesion_group(data), "lead")
    yield from _session(data)


def remarks_fit(visit: Visit) -> bool:
    """Whether page 1 has room for all the observations in full."""
    characters = sum(len(each.text) for each in visit.remarks)
    return characters <= _MAX_REMARK_CHARACTERS and len(visit.remarks) <= _MAX_REMARKS


def _conclusion(data: ReportData) -> Iterator[Block]:
    result = data.visit.result
    if change := data.visit.leading_change:
        yield Text(change.headline, "headline")
        yield Text(result.conclusion.headline, "subhead")
    else:
        yield Text(result.conclusion.headline, "headline")
    for grade in words.conditions_grade(result):
        yield Text(grade, "subhead" if result.reliability.in_doubt else "lead")
    if cautions := advice.cautions(data):
        yield Text(" ".join(cautions), "lead")


def _misses(visit: Visit) -> Iterator[Block]:
    if lines := words.misses(visit):
        yield Text("Misses by side", "heading")
        for field, line in zip(visit.result.omissions, lines, strict=True):
            yield Text(line, "strong" if field in visit.unnoticed else "body")


def _change(data: ReportData) -> Iterator[Block]:
    lines, course = words.change_lines(data), visits_plot.course_over_visits(data)
    if data.visit.leading_change:
        del lines[0]  # it already heads the page
    sentences = [Text(line, "lead") for line in lines]
    if sentences or course:
        yield Text("Change since the last visit", "heading")
    if course:
        drawing = visits_plot.visits_plot(course, with_dates=data.with_dates)
        plot = Illustration(drawing, "Both fields over the visits")
        caption = Text(visits_plot.caption(data, course), "small")
        yield two_columns(visits_plot.WIDTH_PT, [plot], [*sentences, caption])
    else:
        yield from sentences


def _session(data: ReportData) -> Iterator[Block]:
    visit = data.visit
    yield Text("This session", "heading")
    sentences = [conditions.describe_course(visit), conditions.describe_duration(visit)]
    if (equipment := summarise_equipment(visit.events)).tracker_used:
        sentences.append(equipment.tracking_sentence)
    yield Text(" ".join(sentences))
    if remarks_fit(visit):
        yield from (Text(words.observation(data, each)) for each in visit.remarks)
    else:
        latest = visit.remarks[-_MAX_REMARKS:]
        characters = _MAX_REMARK_CHARACTERS // len(latest)
        yield from (Text(words.observation(data, each, characters)) for each in latest)
        yield Text("Page 2 has the observations in full.", "quiet")
    yield Space(14)
    yield _signature_lines(words.typed(visit.info.details.examiner or ""))
    yield Space(3)
    yield Text(words.INTENDED_USE, "small")


def _signature_lines(examiner: str) -> Table:
    labels = f"Examiner: {examiner}" if examiner else "Examiner", "Signature", "Date"
    widths_pt = 200, 200, WIDTH_PT - 400
    cells: list[Cell] = [
        [_line_to_write_on(width_pt), Text(label)]
        for width_pt, label in zip(widths_pt, labels, strict=True)
    ]
    return Table(widths_pt, [cells])


def _line_to_write_on(width_pt: float) -> Illustration:
    sketch = Sketch(width_pt, 10)
    sketch.line((0, 0.5), (width_pt - 14, 0.5), colour=INK, width=0.6)
    return Illustration(sketch.drawing, "")
