"""What a report says, in the order that a clinician reads it."""

from collections.abc import Iterator

from bedside_app.domain.events import answers
from bedside_app.domain.names import FIELDS, Slot, describe_side, other_field
from bedside_app.domain.result import Score
from bedside_app.report import conditions, figures, words
from bedside_app.report.document import (
    TASK_PT,
    WIDTH_PT,
    Block,
    Cell,
    Document,
    Picture,
    Style,
    Table,
    Text,
)
from bedside_app.report.findings import Findings
from bedside_app.report.history import change_over_time
from bedside_app.scoring import summary
from models.comparison.contrast import Contrast
from models.comparison.norms import Standing, control_range

_TITLE = "Motion vision report"
_PLOT_PT = 185
_TEXT_PT = WIDTH_PT - TASK_PT - _PLOT_PT
_MAX_FINDINGS_SHOWN = 5
_SHORT_NOTES, _LONG_NOTES = 240, 1200


def compose(findings: Findings, *, number: int, issued: str, provenance: str) -> Document:
    """`provenance` says which report this one replaces and why, if it does."""
    info = findings.visit.info
    return Document(
        title=f"{_TITLE}: {info.patient}",
        banner=summary.SIMULATED.upper() if info.simulated else "",
        footer=f"Session {info.id} · report {number}, issued {conditions.when(issued)}",
        pages=[
            [
                *_heading(findings, _TITLE),
                *([Text(provenance, "strong")] if provenance else []),
                *_opening(findings),
                *_profile(findings),
                *_fields(findings),
                *_controls(findings),
                *_groups(findings),
                *change_over_time(findings),
                *_conditions(findings),
            ],
            [*_heading(findings, "Staircases and fitted curves"), *_staircases(findings)],
        ],
    )


def _heading(findings: Findings, title: str) -> Iterator[Block]:
    info = findings.visit.info
    yield Text(title, "title")
    yield Text(f"Patient {info.patient} · tested {conditions.when(info.started)}", "strong")
    yield Text(f"Lesion: {describe_side(info.lesion_side)}. {conditions.patient(info)}", "quiet")


def _opening(findings: Findings) -> Iterator[Block]:
    yield Text(findings.visit.result.conclusion.headline, "heading")
    # The banner already says that a session is simulated.
    if alerts := [alert for alert in findings.visit.result.alerts if alert != summary.SIMULATED]:
        yield Text(" ".join(alerts), "alert")
    for paragraph in words.opening(findings):
        yield Text(paragraph, "lead")


def _pair(findings: Findings, task: str) -> list[Score]:
    return [findings.visit.scores[Slot(task, field)] for field in FIELDS]


def _profile(findings: Findings) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for name, task in findings.visit.info.settings.tasks.items():
        tests, norm = _pair(findings, name), findings.norms.get(name)
        band = control_range(norm) if norm else None
        plot = figures.profile(task, tests, band, _PLOT_PT)
        rows.append(
            [
                [Text(task.title)],
                [Picture(plot, f"{task.title}: both thresholds on a log scale")],
                [Picture(figures.key(field), f"{field} field's mark") for field in FIELDS],
                [_outcome(findings, test) for test in tests],
            ]
        )
    yield Text("Thresholds", "heading")
    header = "Task", "Log scale: further right is worse", "", "Level at 79% correct (95% interval)"
    yield Table((TASK_PT, _PLOT_PT, 10, _TEXT_PT - 10), rows, header, ruled=True)


def _outcome(findings: Findings, test: Score) -> Text:
    text = f"{test.field.capitalize()}: {words.outcome(findings, test)}"
    if standing := findings.controls.get(test.slot):
        text += f" · {_standing(standing)}"
        if standing.worse:
            return Text(f"{text} *", "strong")
    return Text(text, "body" if test.scored else "quiet")


def _standing(standing: Standing) -> str:
    relation = ">" if standing.bound else "="
    return f"t {relation} {standing.t:.1f}".replace("-0.0", "0.0")


def _fields(findings: Findings) -> Iterator[Block]:
    yield Text("Difference between the patient’s own fields", "heading")
    if (fields := findings.fields) is None:
        yield Text("Not measured: no task was scored in both fields.")
        return
    tasks, first = findings.visit.info.settings.tasks, findings.first_field

    def row(contrast: Contrast, task: str | None = None) -> list[Cell]:
        overall, title = task is None, tasks[task].title if task else "Overall"
        text = (task and _bounded_ratio(findings, task, contrast)) or words.ratio(contrast)
        plot = Picture(figures.ratio(contrast, _PLOT_PT, overall=overall), f"{title}: {text}")
        if contrast.sign:
            text += f", {words.worse_field(findings, contrast)} field worse *"
        name = Text(title, "strong" if overall else "body")
        return [[name], [plot], [Text(text, "strong" if contrast.sign else "body")]]

    rows = [row(contrast, task) for task, contrast in fields.each.items()]
    if len(rows) > 1:
        rows.append(row(fields.overall))
    rows.append([[], [Picture(figures.ratio_scale(_PLOT_PT), "Scale of ratios")], []])
    ratio = f"{first.capitalize()} threshold ÷ {other_field(first)} (95% interval)"
    header = "Task", f"Further right: the {first} field is worse", ratio
    yield Table((TASK_PT, _PLOT_PT, _TEXT_PT), rows, header)
    yield Text(
        "Intervals allow for healthy asymmetry (assumed) and for scatter between runs (measured "
        "in children, on another stimulus).",
        "small",
    )


def _bounded_ratio(findings: Findings, name: str, contrast: Contrast) -> str | None:
    """With one field beyond the range, the bound as measured. Its interval alone would hide it."""
    scale, first = findings.visit.info.settings.tasks[name].scale, findings.first_field
    top, bottom = (findings.visit.scores[Slot(name, f)] for f in (first, other_field(first)))
    if top.threshold is None and bottom.threshold and contrast.low is not None:
        bound = scale.top - scale.to_log(bottom.threshold)
        return f"over ×{words.factor(bound)} ({words.factor(contrast.low)} or more)"
    if bottom.threshold is None and top.threshold and contrast.high is not None:
        bound = scale.to_log(top.threshold) - scale.top
        return f"under ×{words.factor(bound)} ({words.factor(contrast.high)} or less)"
    return "both beyond the range" if top.threshold is bottom.threshold is None else None


def _controls(findings: Findings) -> Iterator[Block]:
    if not findings.controls:
        if findings.visit.scored:
            yield Text(
                "No comparison with controls: the model holds none for these tests and settings, "
                "so no threshold here is called normal.",
                "small",
            )
        return
    sizes = sorted({findings.norms[slot.task].controls for slot in findings.controls})
    controls = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])
    yield Text("Comparison with controls", "heading")
    yield Text(words.controls_sentence(findings))
    yield Text(
        f"Crawford-Howell t, beside each threshold, against the clinic’s {controls} controls; a "
        "flag (*) is corrected for the number of tests. The grey band holds 95% of healthy "
        "people. Not matched for age.",
        "small",
    )


def _groups(findings: Findings) -> Iterator[Block]:
    result = findings.visit.result
    yield Text("Lesion group", "heading")
    if (prediction := result.prediction) is None:
        yield Text(summary.predicted(None, result.no_prediction))
        return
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
                [Picture(bars, ", ".join(map(summary.percent, history)))],
                [Text(finding.label[:1].upper() + finding.label[1:], style)],
            ]
        )
    tests = words.count(len(prediction.history), "test")
    yield Table((40, 130, WIDTH_PT - 170), rows, ("Now", "Test by test", ""))
    basis = [prediction.basis]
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
        basis.append(f"Not shown: {words.count(len(rest), 'group')}, with {share} in all.")
    yield Text(" ".join(basis), "quiet")


def _conditions(findings: Findings) -> Iterator[Block]:
    visit = findings.visit
    yield Text("Reliability and conditions", "heading")
    yield Text(f"{conditions.course(visit)} {conditions.reliability(visit.result.tests)}")
    if notes := words.clip(visit.info.notes, _SHORT_NOTES):
        yield Text(f"Notes: {notes}")
    yield Text(f"{conditions.setup(visit)} {words.INTENDED_USE}", "small")


def _staircases(findings: Findings) -> Iterator[Block]:
    visit, width = findings.visit, WIDTH_PT / 2
    trials = [event for event in answers(visit.events) if event.trial.kind == "test"]
    rows = []
    for name, task in visit.info.settings.tasks.items():
        row: list[Cell] = []
        for test in _pair(findings, name):
            title = f"{task.title}: {words.outcome(findings, test)}"
            cell: list[Text | Picture] = [Text(title, "strong" if test.scored else "quiet")]
            if test.trials or test.control_trials or test.fixation_breaks or test.repeated_trials:
                order = f"Test {test.position}, " if test.position else ""
                checks = conditions.reliability([test], brief=True)
                cell.append(Text(f"{order}{words.count(test.trials, 'trial')}. {checks}", "small"))
            if own := [answer for answer in trials if answer.trial.serves == test.slot]:
                plot = figures.staircase(task, test, own, visit.fits[test.slot], width)
                cell.append(Picture(plot, f"{task.title}, {test.field} field: trials and curve"))
            row.append(cell)
        rows.append(row)
    header = [words.field_name(findings, field).capitalize() for field in FIELDS]
    yield Text("Trials and checks, test by test", "heading")
    yield Table((width, width), rows, header, ruled=True)
    yield Text(
        "First plot: each trial’s level, with a dot for a right answer and a cross for a wrong "
        "one. Second plot: the share right at each level, and the fitted curve. The dashed line "
        "is the threshold. Practice, control, voided and undone trials are not drawn.",
        "small",
    )
    notes = words.one_line(visit.info.notes)
    if len(notes) > _SHORT_NOTES:
        yield Text("Notes", "heading")
        yield Text(words.clip(notes, _LONG_NOTES))
        if len(notes) > _LONG_NOTES:
            yield Text("Cut for length. An export with notes holds them whole.", "small")
