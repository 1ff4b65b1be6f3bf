"""Each task's thresholds over the visits."""

from collections.abc import Iterator

from bedside_app.domain.wording import count
from bedside_app.report import figures
from bedside_app.report.document import WIDTH_PT, Block, Illustration, Table, Text
from bedside_app.report.findings import Findings
from bedside_app.report.visits_plot import days_since_first, plotted_visits


def change_over_time(findings: Findings) -> Iterator[Block]:
    if not (findings.earlier and findings.visit.counted):
        return
    yield Text("Change over time", "heading")
    yield _trends(findings)
    since = f" since {findings.earlier[0].info.started[:10]}" if findings.with_dates else ""
    yield Text(
        f"{count(len(findings.earlier) + 1, 'visit')}{since}. Higher up is better, an arrow "
        "passes the easiest level, and the filled marks are the left field.",
        "small",
    )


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
