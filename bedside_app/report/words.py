"""A report's findings in plain sentences. The chart note and FHIR's conclusion use them too."""

import math
import re
from collections.abc import Sequence

from bedside_app.domain.names import (
    FIELDS,
    Field,
    Slot,
    contralesional_field,
    describe_side,
    other_field,
)
from bedside_app.domain.result import Score
from bedside_app.report.findings import Change, Findings, flagged
from bedside_app.scoring import summary
from models.comparison.contrast import Contrast

INTENDED_USE = "For research and screening support. Bedside is not a certified medical device."
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_REASON_CHARACTERS = 48
# An interval that leaves room for a threefold difference is no reassurance.
_LARGE_LOG10 = math.log10(3)


def one_line(text: str) -> str:
    """Typed text with its line breaks, tabs and other control characters as spaces."""
    return " ".join(_CONTROL_CHARACTERS.sub(" ", text).split())


def clip(text: str, characters: int) -> str:
    """On one line, and cut with a mark where it is longer."""
    line = one_line(text)
    return line if len(line) <= characters else line[: characters - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def factor(log10: float) -> str:
    ratio = 10**log10
    return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" if ratio >= 1.5 else f"{ratio:.2f}"


def ratio(contrast: Contrast) -> str:
    estimate, low, high = contrast.estimate, contrast.low, contrast.high
    if low is not None:
        interval = f"{factor(low)} or more" if high is None else f"{factor(low)} to {factor(high)}"
    elif high is not None:
        interval = f"{factor(high)} or less"
    else:
        return "undetermined"
    return f"×{interval}" if estimate is None else f"×{factor(estimate)} ({interval})"


def field_name(findings: Findings, field: Field) -> str:
    contra = contralesional_field(findings.visit.info.lesion_side)
    side = "" if contra is None else " (contralesional)" if field == contra else " (ipsilesional)"
    return f"{field}{side} field"


def worse_field(findings: Findings, contrast: Contrast) -> Field:
    return findings.first_field if contrast.sign > 0 else other_field(findings.first_field)


def outcome(findings: Findings, test: Score) -> str:
    """A test's threshold, or why it has none."""
    words = summary.describe_score(test, findings.visit.info.settings.tasks[test.task])
    reason = clip(test.reason, _REASON_CHARACTERS) if test.status == "skipped" else test.reason
    return f"{words} ({reason})" if reason else words


def opening(findings: Findings) -> list[str]:
    """The paragraphs that follow the alerts: what was found, any change, and the prediction."""
    info, result = findings.visit.info, findings.visit.result
    found = [field_sentence(findings)] if findings.visit.scored else []
    if findings.worse_than_controls:
        found.append(controls_sentence(findings))
    found.append(summary.measured(info, result.tests))
    changes = [_change_sentence(findings, c) for c in findings.changes if flagged(c.comparison)]
    predicted = summary.predicted(result.prediction, result.no_prediction)
    if (
        (findings.fields_differ or findings.worse_than_controls)
        and result.prediction
        and result.prediction.findings[0].groups[0] in info.model.no_deficit_groups
    ):
        predicted += " The model’s best fit does not overrule the finding above."
    return [text for text in (" ".join(found), " ".join(changes), predicted) if text]


def field_sentence(findings: Findings) -> str:
    fields = findings.fields
    if fields is None:
        return "The difference between the fields was not measured."
    first, overall, tasks = findings.first_field, fields.overall, count(len(fields.each), "task")
    if not findings.fields_differ:
        if summary.unseen_fields(findings.visit.result.tests):
            return "The fields cannot be compared fairly, since one was not seen throughout."
        measured = f"{first} ÷ {other_field(first)} is {ratio(overall)} over {tasks}"
        wide = any(end is None or abs(end) > _LARGE_LOG10 for end in (overall.low, overall.high))
        if wide or overall.borderline:
            return f"It is not settled whether the fields differ: {measured}."
        failed = {t.task for t in findings.visit.result.tests if t.status == "beyond_range"}
        if odd := [task for task, each in fields.each.items() if each.borderline or task in failed]:
            return f"Overall, {measured}. The fields may differ for {_titles(findings, odd)}."
        return (
            f"No difference between the fields is shown: {measured}. "
            "A loss in both fields would not show in that ratio."
        )
    sentences = []
    if overall.sign:
        worse = worse_field(findings, overall)
        sentences.append(
            f"The {field_name(findings, worse)} is worse than the {other_field(worse)}: "
            f"thresholds {ratio(_upwards(overall))} over {tasks}."
        )
    for sign in (1, -1):
        own = [task for task, contrast in fields.each.items() if contrast.sign == sign]
        if own and sign != overall.sign:
            worse = worse_field(findings, fields.each[own[0]])
            sentences.append(
                f"The {field_name(findings, worse)} is worse for {_titles(findings, own)}."
            )
    return " ".join(sentences)


def controls_sentence(findings: Findings) -> str:
    if not (worse := findings.worse_than_controls):
        tests = count(len(findings.controls), "scored test")
        if unseen := summary.unseen_fields(findings.visit.result.tests):
            return f"Only {tests} could be compared. They say nothing of the {unseen[0]} field."
        return f"Of {tests}, none is shown to be worse than controls."
    by_field = ((field, [slot.task for slot in worse if slot.field == field]) for field in FIELDS)
    places = (f"{_titles(findings, tasks)} in the {f} field" for f, tasks in by_field if tasks)
    return f"Worse than controls: {'; '.join(places)}."


def change_verdict(findings: Findings, change: Change) -> str:
    overall, each = change.comparison.overall, change.comparison.each
    if overall.low is None and overall.high is None:
        return "undetermined"
    verdict = {-1: "better", 1: "worse", 0: "borderline" if overall.borderline else "within error"}
    parts = [f"{verdict[overall.sign]}, {ratio(overall)} over {count(len(each), 'task')}"]
    for sign in (-1, 1):
        own = [task for task, contrast in each.items() if contrast.sign == sign]
        if own and len(each) > 1:
            parts.append(f"{verdict[sign]} for {_titles(findings, own)}")
    return "; ".join(parts)


def _change_sentence(findings: Findings, change: Change) -> str:
    since = "first" if change.since_first else "last"
    verdict = change_verdict(findings, change)
    return f"{change.field.capitalize()} field since {since} tested: {verdict}."


def note(findings: Findings) -> str:
    info, result = findings.visit.info, findings.visit.result
    lines = [
        f"Motion vision (Bedside), patient {info.patient}, {info.started[:10]}, "
        f"{info.protocol} protocol. Lesion: {describe_side(info.lesion_side)}.",
        *result.alerts,
        *opening(findings),
    ]
    for field in FIELDS:
        tests = (findings.visit.scores[Slot(task, field)] for task in info.settings.tasks)
        scored = [
            f"{_titles(findings, [t.task])} {outcome(findings, t)}" for t in tests if t.scored
        ]
        if scored:
            lines.append(f"{field.capitalize()} field (95% intervals): {'; '.join(scored)}.")
    return "\n".join([*lines, INTENDED_USE])


def _upwards(contrast: Contrast) -> Contrast:
    """With the worse field on top."""
    if contrast.sign > 0:
        return contrast
    ends = contrast.estimate, contrast.high, contrast.low
    estimate, low, high = (None if end is None else -end for end in ends)
    return Contrast(estimate, low, high, sign=1)


def _titles(findings: Findings, tasks: Sequence[str]) -> str:
    known = findings.visit.info.settings.tasks
    if len(tasks) == len(known) > 1:
        return "every task"
    return ", ".join(known[task].title.lower() for task in tasks)
