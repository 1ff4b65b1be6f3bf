"""The report's section on change over rehab."""

from collections.abc import Iterator
from datetime import datetime

from bedside_app.domain.names import FIELDS, Field
from bedside_app.report import figures, words
from bedside_app.report.document import TASK_PT, WIDTH_PT, Block, Cell, Picture, Table, Text
from bedside_app.report.findings import Findings, flagged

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
    changes = {(change.since_first, change.field): change for change in findings.changes}

    def cell(since_first: bool, field: Field) -> Cell:
        # With one earlier score, the first is also the last.
        change = changes.get((since_first, field), changes.get((True, field)))
        verdict = words.change_verdict(findings, change) if change else "not measured"
        text = f"{field.capitalize()}: {verdict}"
        return [
            Text(f"{text} *", "strong") if change and flagged(change.comparison) else Text(text)
        ]

    rows = [
        [[Text(f"Since {'first' if first else 'last'} tested")], *(cell(first, f) for f in FIELDS)]
        for first in sorted({first for first, _ in changes}, reverse=True)
    ]
    return Table((TASK_PT, *[(WIDTH_PT - TASK_PT) / 2] * 2), rows)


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
