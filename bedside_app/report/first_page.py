"""Page 1, for a reader with ten seconds and no statistics."""

from collections.abc import Iterator

from bedside_app.domain.equipment import summarise_equipment
from bedside_app.report import advice, conditions, field_picture, visits_plot, words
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
    side_by_side,
)
from bedside_app.report.findings import Findings
from bedside_app.report.sketch import Sketch
from bedside_app.report.task_table import task_table
from bedside_app.report.visits import Visit

# With more text or more entries than this, a later page has the observations in full.
_MAX_REMARK_CHARACTERS, _MAX_REMARKS = 360, 3


def first_page(findings: Findings, provenance: str) -> Iterator[Block]:
    visit = findings.visit
    yield Text(conditions.patient(visit.info), "quiet")
    if notice := f"{provenance} {visit.result.revision or ''}".strip():
        yield Text(notice, "strong")
    yield Panel(list(_conclusion(findings)))
    picture = field_picture.labelled_fields(visit)
    yield from side_by_side(
        field_picture.WIDTH_PT,
        [
            Text("The two visual fields", "heading"),
            Space(2),
            Illustration(picture, field_picture.describe_fields(visit)),
        ],
        [
            *_misses(visit),
            Text("What to examine next", "heading"),
            *(Text(step, "item") for step in advice.next_steps(findings)),
            Text("What this test cannot decide", "heading"),
            Text(advice.cannot_decide(findings), "lead"),
        ],
    )
    yield Text("Task by task", "heading")
    yield from task_table(findings)
    yield from _change(findings)
    yield Text("Lesion group", "heading")
    yield Text(words.lesion_group(findings), "lead")
    yield from _session(findings)


def remarks_fit(visit: Visit) -> bool:
    characters = sum(len(each.text) for each in visit.remarks)
    return characters <= _MAX_REMARK_CHARACTERS and len(visit.remarks) <= _MAX_REMARKS


def _conclusion(findings: Findings) -> Iterator[Block]:
    result = findings.visit.result
    if change := findings.visit.leading_change:
        yield Text(change.headline, "headline")
        yield Text(result.conclusion.headline, "grade")
    else:
        yield Text(result.conclusion.headline, "headline")
    for grade in words.conditions_grade(result):
        yield Text(grade, "grade" if result.reliability.in_doubt else "lead")
    if cautions := advice.cautions(findings):
        yield Text(" ".join(cautions), "lead")


def _misses(visit: Visit) -> Iterator[Block]:
    if lines := words.misses(visit):
        yield Text("Misses by side", "heading")
        for field, line in zip(visit.result.omissions, lines, strict=True):
            yield Text(line, "strong" if field in visit.unnoticed else "body")


def _change(findings: Findings) -> Iterator[Block]:
    lines, course = words.change_lines(findings), visits_plot.course(findings)
    # A change that leads the page is not said again.
    said = [Text(line, "lead") for line in (lines[1:] if findings.visit.leading_change else lines)]
    if said or course:
        yield Text("Change since the last visit", "heading")
    if course is None:
        yield from said
        return
    plot = visits_plot.visits_plot(course, with_dates=findings.with_dates)
    caption = Text(visits_plot.caption(findings, course), "small")
    widths = visits_plot.WIDTH_PT, 18, WIDTH_PT - visits_plot.WIDTH_PT - 18
    yield Table(
        widths, [[[Illustration(plot, "Both fields over the visits")], [], [*said, caption]]]
    )


def _session(findings: Findings) -> Iterator[Block]:
    visit = findings.visit
    yield Text("This session", "heading")
    sentences = [conditions.course(visit), conditions.duration(visit)]
    if (equipment := summarise_equipment(visit.events)).tracker_used:
        sentences.append(equipment.tracking_sentence)
    yield Text(" ".join(sentences))
    latest = visit.remarks[-_MAX_REMARKS:]
    for remark in latest:
        share = _MAX_REMARK_CHARACTERS // (1 if remarks_fit(visit) else len(latest))
        yield Text(words.remark(findings, remark, share))
    if not remarks_fit(visit):
        yield Text("Page 2 has the observations in full.", "quiet")
    yield Space(14)
    examiner = words.typed(visit.info.details.examiner or "")
    widths = 200.0, 200.0, WIDTH_PT - 400.0
    names = f"Examiner: {examiner}" if examiner else "Examiner", "Signature", "Date"
    lines: list[Cell] = [
        [_line_to_write_on(width), Text(name)] for width, name in zip(widths, names, strict=True)
    ]
    yield Table(widths, [lines])
    yield Space(3)
    yield Text(words.INTENDED_USE, "small")


def _line_to_write_on(width_pt: float) -> Illustration:
    sketch = Sketch(width_pt, 10)
    sketch.line((0, 0.5), (width_pt - 14, 0.5), colour=INK, width=0.6)
    return Illustration(sketch.drawing, "")
