"""The pages behind the first: intervals, ratios, probabilities, conditions and staircases."""

import textwrap
from collections.abc import Iterator

from bedside_app.domain.endings import DOUBTFUL_ENDINGS
from bedside_app.domain.equipment import summarise_equipment
from bedside_app.domain.names import CONDITIONS, FIELDS, Slot, other_field
from bedside_app.domain.result import Ratio, Score
from bedside_app.domain.wording import count
from bedside_app.report import conditions, figures, words
from bedside_app.report.document import (
    TASK_PT,
    WIDTH_PT,
    Block,
    Cell,
    Illustration,
    Style,
    Table,
    Text,
)
from bedside_app.report.findings import Findings
from bedside_app.report.first_page import remarks_fit
from bedside_app.report.history import change_over_time
from bedside_app.scoring import summary
from models.comparison.norms import control_range

_PLOT_PT = 185
_TEXT_PT = WIDTH_PT - TASK_PT - _PLOT_PT
_MAX_FINDINGS_SHOWN = 5
_STAIRCASE_ROWS = 6  # as many as one page holds
# Long text is set in paragraphs of this length, so that a page can break between them.
_PARAGRAPH_CHARACTERS = 3000


def sections(findings: Findings) -> Iterator[list[Block]]:
    """No page breaks inside one of these."""
    yield from _remarks(findings)
    yield [*_profile(findings), *_norms(findings)]
    for section in (_fields, _groups, change_over_time, _conditions):
        yield list(section(findings))
    yield from _staircases(findings)


def _remarks(findings: Findings) -> Iterator[list[Block]]:
    if remarks_fit(findings.visit):
        return
    heading: list[Block] = [Text("Observations in full", "heading")]
    for remark in findings.visit.remarks:
        for paragraph in textwrap.wrap(words.remark(findings, remark), _PARAGRAPH_CHARACTERS):
            yield [*heading, Text(paragraph)]
            heading = []


def _tried(findings: Findings) -> list[str]:
    """The tasks of which there is anything to say."""
    tasks = findings.visit.info.settings.tasks
    answered = {answer.trial.serves.task for answer in findings.visit.answers}
    closed = {t.task for t in findings.visit.result.tests if t.status == "skipped"}
    return [task for task in tasks if task in answered | closed]


def _pair(findings: Findings, task: str) -> list[Score]:
    return [findings.visit.scores[Slot(task, field)] for field in FIELDS]


def _profile(findings: Findings) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for name in _tried(findings):
        task = findings.visit.info.settings.tasks[name]
        tests, norm = _pair(findings, name), findings.norms.get(name)
        band = control_range(norm) if norm else None
        counted = [test for test in tests if test.slot in findings.visit.counted]
        plot = figures.profile(task, counted, band, _PLOT_PT)
        rows.append(
            [
                [Text(task.title)],
                [Illustration(plot, f"{task.title}: both thresholds on a log scale")],
                [Illustration(figures.key(field), f"{field} field's mark") for field in FIELDS],
                [_outcome(findings, test) for test in tests],
            ]
        )
    if not rows:
        return
    yield Text("Thresholds", "heading")
    header = "Task", "Log scale: further right is worse", "", "Level at 79% correct (95% interval)"
    yield Table((TASK_PT, _PLOT_PT, 10, _TEXT_PT - 10), rows, header, ruled=True)


def _outcome(findings: Findings, test: Score) -> Text:
    text = f"{test.field.capitalize()}: {words.outcome(findings, test)}"
    if test.scored and test.slot not in findings.visit.counted:
        return Text(f"{text}; it does not count", "quiet")
    return Text(text, "body" if test.scored else "quiet")


def _fields(findings: Findings) -> Iterator[Block]:
    info, conclusion = findings.visit.info, findings.visit.result.conclusion
    if not conclusion.task_ratios:
        return
    yield Text("Difference between the patient’s own fields", "heading")

    def row(title: str, stored: Ratio, style: Style) -> list[Cell]:
        ratio = findings.oriented(stored)
        plot, text = figures.ratio(ratio, _PLOT_PT, overall=style == "strong"), words.ratio(ratio)
        return [[Text(title, style)], [Illustration(plot, f"{title}: {text}")], [Text(text, style)]]

    tasks, first = info.settings.tasks, findings.first_field
    rows = [row(tasks[name].title, each, "body") for name, each in conclusion.task_ratios.items()]
    caption = "Each task's interval is about its two runs on this day."
    if len(conclusion.ratio_tasks) > 1:
        rows.append(row("Together", conclusion, "strong"))
        caption += (
            f" “Together” is over {summary.task_titles(info, conclusion.ratio_tasks)}, and allows "
            "for the assumed scatter between runs."
        )
    rows.append([[], [Illustration(figures.ratio_scale(_PLOT_PT), "Scale of ratios")], []])
    ratio = f"{first.capitalize()} threshold ÷ {other_field(first)} (95% interval)"
    header = "Task", f"Further right: the {first} field is worse", ratio
    yield Table((TASK_PT, _PLOT_PT, _TEXT_PT), rows, header, align="middle")
    yield Text(caption, "small")


def _norms(findings: Findings) -> Iterator[Block]:
    if findings.norms:
        band = "The shaded band holds 95% of healthy people."
        yield Text(f"{band} {words.about_norms(findings)}", "small")


def _groups(findings: Findings) -> Iterator[Block]:
    result = findings.visit.result
    if (prediction := result.prediction) is None:
        return
    yield Text("Lesion group", "heading")
    rows: list[list[Cell]] = []
    for finding in prediction.findings[:_MAX_FINDINGS_SHOWN]:
        history = [
            each.probability
            for step in prediction.history
            for each in step.findings
            if each.groups == finding.groups
        ]
        bars = figures.probabilities(history, len(result.tests), 130)
        style: Style = "strong" if finding in prediction.likely_findings else "body"
        rows.append(
            [
                [Text(summary.percent(finding.probability), style)],
                [Illustration(bars, ", ".join(map(summary.percent, history)))],
                [Text(finding.label[:1].upper() + finding.label[1:], style)],
            ]
        )
    tests = count(len(prediction.history), "test")
    yield Table((46, 130, WIDTH_PT - 176), rows, ("Now", "Test by test", ""), align="middle")
    basis = [words.as_dated(findings, prediction.basis)]
    if error := prediction.nested_error:
        basis.append(
            f"With {tests} in its own order, it named the wrong group for {error.error:.0%} of "
            f"patients left out of training (nested error; {error.low:.0%} to {error.high:.0%})."
        )
        used = {step.test for step in prediction.history}
        short = any(test.status == "partial" for test in result.tests)
        if short or used != set(findings.visit.info.model.order[: len(used)]):
            basis.append(
                "Some tests here were short or out of that order, so the error may be higher."
            )
    if rest := prediction.findings[_MAX_FINDINGS_SHOWN:]:
        share = summary.percent(sum(finding.probability for finding in rest))
        basis.append(f"Not shown: {count(len(rest), 'group')}, with {share} in all.")
    yield Text(" ".join(basis), "quiet")


def _conditions(findings: Findings) -> Iterator[Block]:
    visit = findings.visit
    yield Text(CONDITIONS, "heading")
    yield Text(summary.measured(visit.info, visit.result.tests))
    yield Text(conditions.checks(visit.result.tests))
    if why_ended := DOUBTFUL_ENDINGS.get(visit.result.ending):
        yield Text(why_ended)
    yield Text(conditions.answering(visit))
    yield Text(summarise_equipment(visit.events).sentences)
    yield Text(conditions.setup(visit, with_dates=findings.with_dates), "quiet")


def _staircases(findings: Findings) -> Iterator[list[Block]]:
    width = WIDTH_PT / 2
    header = [words.field_name(findings, field).capitalize() for field in FIELDS]
    legend = (
        "First plot: each trial’s level, with a dot for a right answer and a cross for a wrong "
        "one. Second plot: the share right at each level, and the fitted curve. The dashed line "
        "is the threshold. A run that only bounds it has no curve. Practice, control, voided and "
        "undone trials are not drawn."
    )
    tasks = _tried(findings)
    for start in range(0, len(tasks), _STAIRCASE_ROWS):
        rows = [
            [_staircase(findings, test, width) for test in _pair(findings, task)]
            for task in tasks[start : start + _STAIRCASE_ROWS]
        ]
        yield [
            Text("Trials and checks, test by test", "heading"),
            Table((width, width), rows, header, ruled=True),
            Text(legend, "small"),
        ]


def _staircase(findings: Findings, test: Score, width: float) -> Cell:
    visit, task = findings.visit, findings.visit.info.settings.tasks[test.task]
    title = f"{task.title}: {words.outcome(findings, test)}"
    cell: list[Block] = [Text(title, "strong" if test.scored else "quiet")]
    if test.trials or test.control_trials or test.fixation_breaks or test.repeated_trials:
        order = f"Test {test.position}, " if test.position else ""
        checks = conditions.checks([test], short=True)
        cell.append(Text(f"{order}{count(test.trials, 'trial')}. {checks}", "small"))
    if own := [a for a in visit.answers if a.trial.kind == "test" and a.trial.serves == test.slot]:
        plot = figures.staircase(task, test, own, visit.fits[test.slot], width)
        cell.append(Illustration(plot, f"{task.title}, {test.field} field: trials and curve"))
    return cell
