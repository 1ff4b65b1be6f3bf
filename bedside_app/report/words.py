"""A report's findings in plain sentences. The chart note and FHIR's conclusion use them too."""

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
from bedside_app.report.changes import Change
from bedside_app.report.findings import Findings
from bedside_app.scoring import summary
from bedside_app.scoring.sight import unseen_fields
from models.comparison.contrast import Contrast

INTENDED_USE = "For research and screening support. Bedside is not a certified medical device."
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_REASON_CHARACTERS = 48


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
    """The paragraphs that follow the headline and the alerts."""
    info, result = findings.visit.info, findings.visit.result
    found = [field_sentence(findings)] if findings.fields else []
    if findings.worse_than_controls:
        found.append(controls_sentence(findings))
    found.append(summary.measured(info, result.tests))
    changes = [change_sentence(each) for each in findings.changes if each.kind != "not_shown"]
    predicted = summary.predicted(result.prediction, result.no_prediction)
    return [text for text in (" ".join(found), " ".join(changes), predicted) if text]


def field_sentence(findings: Findings) -> str:
    if (fields := findings.fields) is None:
        return "The difference between the fields was not measured."
    first, tasks = findings.first_field, count(len(fields.each), "task")
    return f"Thresholds, {first} ÷ {other_field(first)}: {ratio(fields.overall)} over {tasks}."


def controls_sentence(findings: Findings) -> str:
    if not (worse := findings.worse_than_controls):
        tests = count(len(findings.controls), "scored test")
        if unseen := unseen_fields(findings.visit.result.tests):
            return f"Only {tests} could be compared. They say nothing of the {unseen[0]} field."
        return f"Of {tests}, none is shown to be worse than controls."
    by_field = ((field, [slot.task for slot in worse if slot.field == field]) for field in FIELDS)
    places = (f"{_titles(findings, tasks)} in the {f} field" for f, tasks in by_field if tasks)
    return f"Worse than controls: {'; '.join(places)}."


def change_sentence(change: Change) -> str:
    since = f"Since {'first' if change.since_first else 'last'} tested"
    field, both = change.fields[0], len(change.fields) > 1
    subject = "both fields have" if both else f"the {field} field has"
    found = {
        "better": f"{subject} improved, by more than the {other_field(field)}",
        "worse": f"the {field} field has lost ground against the {other_field(field)}",
        "gain": f"{subject} improved, which may be practice at the tasks",
        "loss": f"{subject} become worse",
        "not_shown": "no change is shown",
    }
    return f"{since}, {found[change.kind]}."


def note(findings: Findings) -> str:
    info, result = findings.visit.info, findings.visit.result
    lines = [
        f"Motion vision (Bedside), patient {info.patient}, {info.started[:10]}, "
        f"{info.protocol} protocol. Lesion: {describe_side(info.lesion_side)}.",
        result.conclusion.headline,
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


def _titles(findings: Findings, tasks: Sequence[str]) -> str:
    known = findings.visit.info.settings.tasks
    if len(tasks) == len(known) > 1:
        return "every task"
    return ", ".join(known[task].title.lower() for task in tasks)
