"""The figures behind the first page's words on change."""

from collections.abc import Iterator

from bedside_app.report import figures, words
from bedside_app.report.document import WIDTH_PT, Block, Cell, Illustration, Table, Text
from bedside_app.report.findings import Findings
from bedside_app.report.visits_plot import days_since_first, plotted_visits


def change_over_time(findings: Findings) -> Iterator[Block]:
    if not findings.changes:
        return
    yield Text("Change over time", "heading")
    yield _trends(findings)
    yield _changes(findings)
    since = f" since {findings.earlier[0].info.started[:10]}" * findings.with_dates
    yield Text(
        f"{words.count(len(findings.earlier) + 1, 'visit')}{since}. Higher up is better, an arrow "
        "passes the easiest level, and the filled marks are the left field. Practice helps both "
        "fields, so each field’s change is judged against the other’s.",
        "small",
    )


def _changes(findings: Findings) -> Table:
    rows: list[list[Cell]] = [
        [
            [Text(words.change_sentence(c), "body" if c.kind == "not_shown" else "strong")],
            [Text(f"{f.capitalize()}: {words.ratio(each)}") for f, each in c.each_field.items()],
        ]
        for c in findings.changes
    ]
    header = "", "Threshold now ÷ then (95% interval)"
    return Table((WIDTH_PT * 2 / 3, WIDTH_PT / 3), rows, header, ruled=True, align="middle")


def _trends(findings: Findings) -> Table:
    visits = plotted_visits(findings)
    days, known = days_since_first(visits), findings.visit.info.settings.tasks
    counted = {slot.task for visit in visits for slot in visit.counted}
    tasks = {name: task for name, task in known.items() if name in counted}
    width, cells = WIDTH_PT / max(len(tasks), 4), []
    for name, task in tasks.items():
        tests = [[visit.scores[s] for s in visit.counted if s.task == name] for visit in visits]
        cells.append(
            [Illustration(figures.trend(task, days, tests, width), f"{task.title} over time")]
        )
    return Table([width] * len(tasks), [cells], [task.title for task in tasks.values()])
