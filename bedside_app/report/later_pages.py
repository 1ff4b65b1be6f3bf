"""The pages behind the first: intervals, ratios, probabilities, conditions and staircases."""

import textwrap
from collections.abc import Iterator

from bedside_app.domain.endings import DOUBTFUL_ENDINGS
from bedside_app.domain.equipment import summarise_equipment
from bedside_app.domain.names import CONDITIONS, FIELDS, Slot, other_field
from bedside_app.domain.result import Prediction, Ratio, Score
from bedside_app.domain.wording import count
from bedside_app.report import conditions, figures, words
from bedside_app.report.data import ReportData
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
from bedside_app.report.first_page import remarks_fit
from bedside_app.report.visits_plot import days_since_first, plotted_visits
from bedside_app.scoring import summary

_PLOT_PT = 185
_TEXT_PT = WIDTH_PT - TASK_PT - _PLOT_PT
_MAX_FINDINGS_SHOWN = 5
_STAIRCASE_ROWS = 6  # as many as one page holds
# Long text is set in paragraphs of this length, so that a page can break between them.
_PARAGRAPH_CHARACTERS = 3000


def sections(data: ReportData) -> Iterator[list[Block]]:
    """The blocks of each section. A page may break only between sections."""
    yield from _observations(data)
    for section in (_thresholds, _field_ratios, _lesion_groups, _change_over_time, _conditions):
        yield list(section(data))
    yield from _staircases(data)


def _observations(data: ReportData) -> Iterator[list[Block]]:
    if remarks_fit(data.visit):
        return
    heading: list[Block] = [Text("Observations in full", "heading")]
    for remark in data.visit.remarks:
        for paragraph in textwrap.wrap(words.observation(data, remark), _PARAGRAPH_CHARACTERS):
            yield [*heading, Text(paragraph)]
            heading = []


def _tasks_tried(data: ReportData) -> list[str]:
    """The tasks that were answered or skipped."""
    tasks = data.visit.info.settings.tasks
    answered = {answer.trial.serves.task for answer in data.visit.answers}
    skipped = {t.task for t in data.visit.result.tests if t.status == "skipped"}
    return [task for task in tasks if task in answered | skipped]


def _both_fields(data: ReportData, task: str) -> list[Score]:
    return [data.visit.scores[Slot(task, field)] for field in FIELDS]


def _thresholds(data: ReportData) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for name in _tasks_tried(data):
        task = data.visit.info.settings.tasks[name]
        tests = _both_fields(data, name)
        counted = [test for test in tests if test.slot in data.visit.counted]
        plot = figures.thresholds(task, counted, data.healthy_range(name), _PLOT_PT)
        rows.append(
            [
                [Text(task.title)],
                [Illustration(plot, f"{task.title}: both thresholds on a log scale")],
                [
                    Illustration(figures.field_mark(field), f"{field} field's mark")
                    for field in FIELDS
                ],
                [_threshold_in_words(data, test) for test in tests],
            ]
        )
    if not rows:
        return
    yield Text("Thresholds", "heading")
    header = "Task", "Log scale: further right is worse", "", "Level at 79% correct (95% interval)"
    yield Table((TASK_PT, _PLOT_PT, 10, _TEXT_PT - 10), rows, header, ruled=True)
    if data.norms:
        band = "The shaded band holds 95% of healthy people."
        yield Text(f"{band} {words.about_norms(data)}", "small")


def _threshold_in_words(data: ReportData, test: Score) -> Text:
    text = f"{test.field.capitalize()}: {words.describe_test(data, test)}"
    if test.scored and test.slot not in data.visit.counted:
        return Text(f"{text}; it does not count", "quiet")
    return Text(text, "body" if test.scored else "quiet")


def _field_ratios(data: ReportData) -> Iterator[Block]:
    info, conclusion = data.visit.info, data.visit.result.conclusion
    if not conclusion.task_ratios:
        return
    yield Text("Difference between the patient’s own fields", "heading")

    def row(title: str, stored: Ratio, style: Style) -> list[Cell]:
        ratio = data.oriented(stored)
        plot, text = (
            figures.ratio_row(ratio, _PLOT_PT, overall=style == "strong"),
            words.describe_ratio(ratio),
        )
        return [[Text(title, style)], [Illustration(plot, f"{title}: {text}")], [Text(text, style)]]

    tasks, first = info.settings.tasks, data.first_field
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


def _lesion_groups(data: ReportData) -> Iterator[Block]:
    result = data.visit.result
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
    yield Table((46, 130, WIDTH_PT - 176), rows, ("Now", "Test by test", ""), align="middle")
    yield Text(" ".join(_prediction_notes(data, prediction)), "quiet")


def _prediction_notes(data: ReportData, prediction: Prediction) -> Iterator[str]:
    yield words.redact_dates(data, prediction.basis)
    if error := prediction.nested_error:
        tests = count(len(prediction.history), "test")
        yield (
            f"With {tests} in its own order, it named the wrong group for {error.error:.0%} of "
            f"patients left out of training (nested error; {error.low:.0%} to {error.high:.0%})."
        )
        used = {step.test for step in prediction.history}
        short = any(test.status == "partial" for test in data.visit.result.tests)
        if short or used != set(data.visit.info.model.order[: len(used)]):
            yield "Some tests here were short or out of that order, so the error may be higher."
    if rest := prediction.findings[_MAX_FINDINGS_SHOWN:]:
        share = summary.percent(sum(finding.probability for finding in rest))
        yield f"Not shown: {count(len(rest), 'group')}, with {share} in all."


def _change_over_time(data: ReportData) -> Iterator[Block]:
    if not (data.earlier and data.visit.counted):
        return
    visits = plotted_visits(data)
    days, counted = days_since_first(visits), {t for visit in visits for t in visit.counted_tasks}
    tasks = {name: t for name, t in data.visit.info.settings.tasks.items() if name in counted}
    width_pt, cells = WIDTH_PT / max(len(tasks), 4), []
    for name, task in tasks.items():
        tests = [[visit.scores[s] for s in visit.counted if s.task == name] for visit in visits]
        plot = figures.trend(task, days, tests, width_pt)
        cells.append([Illustration(plot, f"{task.title} over time")])
    yield Text("Change over time", "heading")
    yield Table([width_pt] * len(tasks), [cells], [task.title for task in tasks.values()])
    since = f" since {data.earlier[0].info.started[:10]}" if data.with_dates else ""
    yield Text(
        f"{count(len(data.earlier) + 1, 'visit')}{since}. Higher up is better, an arrow "
        "passes the easiest level, and the filled marks are the left field.",
        "small",
    )


def _conditions(data: ReportData) -> Iterator[Block]:
    visit = data.visit
    yield Text(CONDITIONS, "heading")
    yield Text(summary.describe_tests_scored(visit.info, visit.result.tests))
    yield Text(conditions.describe_checks(visit.result.tests))
    if why_ended := DOUBTFUL_ENDINGS.get(visit.result.ending):
        yield Text(why_ended)
    yield Text(conditions.describe_answering(visit))
    yield Text(summarise_equipment(visit.events).sentences)
    yield Text(conditions.describe_setup(visit, with_dates=data.with_dates), "quiet")


def _staircases(data: ReportData) -> Iterator[list[Block]]:
    width_pt = WIDTH_PT / 2
    header = [words.field_name(data, field).capitalize() for field in FIELDS]
    legend = (
        "First plot: each trial’s level, with a dot for a right answer and a cross for a wrong "
        "one. Second plot: the share right at each level, and the fitted curve. The dashed line "
        "is the threshold. A run that only bounds it has no curve. Practice, control, voided and "
        "undone trials are not drawn."
    )
    tasks = _tasks_tried(data)
    for start in range(0, len(tasks), _STAIRCASE_ROWS):
        rows = [
            [_staircase(data, test, width_pt) for test in _both_fields(data, task)]
            for task in tasks[start : start + _STAIRCASE_ROWS]
        ]
        yield [
            Text("Trials and checks, test by test", "heading"),
            Table((width_pt, width_pt), rows, header, ruled=True),
            Text(legend, "small"),
        ]


def _staircase(data: ReportData, test: Score, width_pt: float) -> Cell:
    visit, task = data.visit, data.visit.info.settings.tasks[test.task]
    title = f"{task.title}: {words.describe_test(data, test)}"
    cell: list[Block] = [Text(title, "strong" if test.scored else "quiet")]
    if test.trials or test.control_trials or test.fixation_breaks or test.repeated_trials:
        order = f"Test {test.position}, " if test.position else ""
        checks = conditions.describe_checks([test], short=True)
        cell.append(Text(f"{order}{count(test.trials, 'trial')}. {checks}", "small"))
    if own := [a for a in visit.answers if a.trial.kind == "test" and a.trial.serves == test.slot]:
        plot = figures.staircase(task, test, own, visit.fits[test.slot], width_pt)
        cell.append(Illustration(plot, f"{task.title}, {test.field} field: trials and curve"))
    return cell
