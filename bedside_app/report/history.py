"""The report's section on change over rehab."""

from collections.abc import Iterator
from datetime import datetime

from bedside_app.report import figures, words
from bedside_app.report.document import WIDTH_PT, Block, Cell, Picture, Table, Text
from bedside_app.report.findings import Findings

_MAX_VISITS_PLOTTED = 10


def change_over_time(findings: Findings) -> Iterator[Block]:
    if not findings.earlier and not findings.not_comparable:
        return
    yield Text("Change over time", "heading")
    remarks = []
    if findings.earlier:
        yield _trends(findings)
        remarks.append(
            f"{words.count(len(findings.earlier) + 1, 'visit')} since "
            f"{findings.earlier[0].info.started[:10]}. Lower is better; an arrow is beyond the "
            "range. Ratios are now ÷ then. Practice alone can improve a threshold."
        )
        if len(findings.earlier) >= _MAX_VISITS_PLOTTED:
            remarks.append(f"The first and the latest {_MAX_VISITS_PLOTTED - 1} are drawn.")
        if not findings.changes:
            yield Text("Not measured: no test was scored both now and earlier.")
    if findings.changes:
        yield _changes(findings)
    if findings.not_comparable:
        others = words.count(findings.not_comparable, "earlier visit")
        remarks.append(f"Not compared: {others} under other stimulus settings.")
    yield Text(" ".join(remarks), "small")


def _changes(findings: Findings) -> Table:
    rows: list[list[Cell]] = [
        [
            [
                Text(
                    words.change_sentence(change),
                    "body" if change.kind == "not_shown" else "strong",
                )
            ],
            [Text(f"{f.capitalize()}: {words.ratio(c)}") for f, c in change.each_field.items()],
        ]
        for change in findings.changes
    ]
    return Table((WIDTH_PT * 2 / 3, WIDTH_PT / 3), rows)


def _trends(findings: Findings) -> Table:
    first, *later = *findings.earlier, findings.visit
    visits = [first, *later[1 - _MAX_VISITS_PLOTTED :]]
    times = [datetime.fromisoformat(visit.info.started) for visit in visits]
    days = [(time - times[0]).total_seconds() / 86_400 for time in times]
    tasks = findings.visit.info.settings.tasks
    width, cells = WIDTH_PT / max(len(tasks), 4), []
    for name, task in tasks.items():
        tests = [[visit.scores[s] for s in visit.scored if s.task == name] for visit in visits]
        cells.append([Picture(figures.trend(task, days, tests, width), f"{task.title} over time")])
    return Table([width] * len(tasks), [cells], [task.title for task in tasks.values()])
