"""The first page's tasks: against the norms if there are any, or else field against field."""

from collections.abc import Iterator

from bedside_app.domain.names import FIELDS, Slot, other_field
from bedside_app.report import task_bars, words
from bedside_app.report.document import TASK_PT, WIDTH_PT, Block, Cell, Illustration, Table, Text
from bedside_app.report.findings import Findings
from bedside_app.report.levels import SHORT_RUN_KEY, level_of
from bedside_app.scoring import summary
from models.comparison.norms import control_range

_WORDS_PT = WIDTH_PT - TASK_PT - task_bars.WIDTH_PT
# A task's difference of this many standard errors shows plainly on its bar.
_VISIBLE_Z = 1.5


def task_table(findings: Findings) -> Iterator[Block]:
    visit, tasks = findings.visit, findings.visit.info.settings.tasks
    shown = [task for task in tasks if any(slot.task == task for slot in visit.counted)]
    if not shown:
        yield Text("No task has a result that can be used.", "lead")
        return
    names = ["Left field", "Right field"] if findings.controls else ["Left field against right"]
    ends = Illustration(task_bars.ends(), "Better is to the left, and worse to the right")
    rows: list[list[Cell]] = [[[], [ends], *([Text(name, "strong")] for name in names)]]
    for name in shown:
        slots, norm = [Slot(name, field) for field in FIELDS], findings.norms.get(name)
        levels = {slot.field: level for slot in slots if (level := level_of(visit, slot))}
        bar = task_bars.bar(tasks[name].scale, levels, control_range(norm) if norm else None)
        picture = Illustration(bar, f"{tasks[name].title}: both fields, from better to worse")
        if findings.controls:
            said = [_against_norms(findings, slot) for slot in slots]
        else:
            said = [_between_fields(findings, name)]
        rows.append([[Text(tasks[name].title)], [picture], *([text] for text in said)])
    widths = TASK_PT, task_bars.WIDTH_PT, *[_WORDS_PT / len(names)] * len(names)
    yield Table(widths, rows, ruled=True, align="middle")
    yield Text(" ".join(_caption(findings, shown)), "small")


def _why_no_mark(findings: Findings, slot: Slot) -> str | None:
    visit, test = findings.visit, findings.visit.scores[slot]
    if slot.field in visit.unseen:
        return "dots not seen"
    if level_of(visit, slot):
        return None
    return "too few trials" if test.scored else test.status.replace("_", " ")


def _against_norms(findings: Findings, slot: Slot) -> Text:
    level, standing = level_of(findings.visit, slot), findings.controls.get(slot)
    if level and level.failed_easiest:
        return Text("Failed the easiest level", "strong")
    if level is None or standing is None:
        return Text((_why_no_mark(findings, slot) or "no norms").capitalize(), "quiet")
    if standing.worse:
        return Text("Worse than healthy", "strong")
    best, worst = control_range(findings.norms[slot.task])
    if level.log > worst:
        return Text("Borderline")
    if level.worst > worst:
        return Text("Too short a run to say")
    return Text("In the healthy range" if level.log >= best else "Better than the range")


def _between_fields(findings: Findings, task: str) -> Text:
    visit, slots = findings.visit, [Slot(task, field) for field in FIELDS]
    failed = [s.field for s in slots if (level := level_of(visit, s)) and level.failed_easiest]
    if failed:
        which = "Both" if len(failed) > 1 else failed[0].capitalize()
        return Text(f"{which} failed the easiest level", "strong")
    if findings.fields is None or task not in findings.fields.each:
        gaps = (f"{s.field}: {why}" for s in slots if (why := _why_no_mark(findings, s)))
        return Text(f"Not compared ({'; '.join(gaps)})", "quiet")
    alone = len(findings.fields.each) == 1
    contrast = findings.fields.overall if alone else findings.fields.each[task]
    field = findings.first_field if contrast.z > 0 else other_field(findings.first_field)
    if contrast.sign and visit.result.conclusion.code == f"{field}_worse":
        return Text(f"{field.capitalize()} is worse", "strong")
    if abs(contrast.z) > _VISIBLE_Z:
        return Text(f"{field.capitalize()} looks worse")
    return Text("No clear difference")


def _caption(findings: Findings, shown: list[str]) -> Iterator[str]:
    visit = findings.visit
    if findings.controls:
        yield f"The shaded band is the healthy range. {words.about_norms(findings)}"
        worse = [field for field in FIELDS if visit.result.conclusion.code == f"{field}_worse"]
        if visit.impaired and not findings.worse_than_controls:
            basis = "compares the patient’s own fields" if worse else "weighs all tests together"
            yield f"The conclusion {basis}, which can show what no single test does."
    else:
        yield "There are no norms for these tests, so no result here is called normal."
        if findings.fields:
            yield "Where a field only “looks worse”, that task alone could be chance."
    if any(visit.scores[slot].status == "partial" for slot in visit.counted):
        yield SHORT_RUN_KEY
    if others := [task for task in visit.info.settings.tasks if task not in shown]:
        yield f"No result for: {summary.task_titles(visit.info, others)}."
