"""A report's findings in plain sentences. The chart note and FHIR's conclusion use them too."""

import re
import unicodedata

from bedside_app.domain.info import MAX_TEXT_CHARACTERS
from bedside_app.domain.names import Field, contralesional_field, other_field
from bedside_app.domain.result import Omissions, Ratio, Result, Score
from bedside_app.domain.wording import count
from bedside_app.records.observations import Observation
from bedside_app.rendering.shaping import isolated
from bedside_app.report.findings import Findings
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary
from bedside_app.scoring.lesion_sentence import lesion_sentence
from bedside_app.scoring.omissions import describe_misses

INTENDED_USE = "For research and screening support. Bedside is not a certified medical device."
# The last two ranges would turn the direction of the words that follow typed text.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DATED_BRACKET = re.compile(r" \([^()]*\d{4}-\d\d-\d\d\)")
_REASON_CHARACTERS = 48


def one_line(text: str) -> str:
    """Typed text with its line breaks, tabs and other control characters as spaces."""
    return " ".join(_CONTROL_CHARACTERS.sub(" ", text).split())


def typed(text: str) -> str:
    """On one line, and kept from reordering its neighbours if it runs from right to left."""
    line = one_line(text)
    backwards = any(unicodedata.bidirectional(character) in ("R", "AL") for character in line)
    return isolated(line) if backwards else line


def clip(text: str, characters: int) -> str:
    """On one line, and cut with a mark where it is longer."""
    line = one_line(text)
    return line if len(line) <= characters else line[: characters - 1].rstrip() + "…"


def factor(ratio: float) -> str:
    return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" if ratio >= 1.5 else f"{ratio:.2f}"


def ratio(found: Ratio) -> str:
    low, high = found.low, found.high
    if low is not None:
        interval = f"{factor(low)} or more" if high is None else f"{factor(low)} to {factor(high)}"
    elif high is not None:
        interval = f"{factor(high)} or less"
    else:
        return "undetermined"
    return f"×{interval}" if found.ratio is None else f"×{factor(found.ratio)} ({interval})"


def field_name(findings: Findings, field: Field) -> str:
    contra = contralesional_field(findings.visit.info.lesion_side)
    side = "" if contra is None else " (contralesional)" if field == contra else " (ipsilesional)"
    return f"{field}{side} field"


def outcome(findings: Findings, test: Score) -> str:
    """A test's threshold, or why it has none."""
    words = summary.describe_score(test, findings.visit.info.settings.tasks[test.task])
    reason = clip(test.reason, _REASON_CHARACTERS) if test.status == "skipped" else test.reason
    return f"{words} ({typed(reason)})" if reason else words


def field_sentence(findings: Findings) -> str:
    conclusion, first = findings.visit.result.conclusion, findings.first_field
    if not conclusion.ratio_tasks:
        return "The difference between the fields was not measured."
    tasks = summary.task_titles(findings.visit.info, conclusion.ratio_tasks)
    overall = ratio(findings.oriented(conclusion))
    return f"Thresholds, {first} ÷ {other_field(first)}: {overall} on {tasks}."


def misses(visit: Visit) -> list[str]:
    """A sentence for each side, or none if there are no trusted answers at a side."""
    sides = visit.result.omissions
    untrusted = visit.result.not_testable_cause == "untrustworthy"
    if untrusted or not any(own.shown for own in sides.values()):
        return []
    return [f"{field.capitalize()}: {_misses_of(own)}." for field, own in sides.items()]


def _misses_of(own: Omissions) -> str:
    if not own.shown:
        return "no trials"
    if own.flagged and not own.missed:
        return "many errors at easy levels"
    return describe_misses(own) or f"no miss in {count(own.shown, 'motion trial')}"


def change_lines(findings: Findings) -> list[str]:
    """There are no lines at a first visit."""
    change = findings.visit.result.change
    lines = [change.headline] if change else []
    if findings.not_comparable and findings.earlier:
        others = count(findings.not_comparable, "earlier visit")
        lines.append(f"Not compared: {others} under other stimulus settings.")
    return lines


def conditions_grade(result: Result) -> list[str]:
    """One sentence, or none while there is too little to judge."""
    return [f"{summary.conditions_grade(result.reliability)}."] if result.reliability.grade else []


def lesion_group(findings: Findings) -> str:
    """One sentence with no probabilities, which would look more exact than the model is."""
    result = findings.visit.result
    return as_dated(findings, lesion_sentence(result.prediction, result.no_prediction))


def as_dated(findings: Findings, sentence: str) -> str:
    """A stored sentence, less any bracket with a date in it if dates are left out."""
    return sentence if findings.with_dates else _DATED_BRACKET.sub("", sentence)


def about_norms(findings: Findings) -> str:
    norms = findings.norms.values()
    sizes = sorted({each.controls for each in norms})
    size = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])
    adjusted = [each.age_adjusted for each in norms]
    age = "adjusted" if all(adjusted) else "partly adjusted" if any(adjusted) else "not adjusted"
    sentence = f"The norms are from {size} healthy volunteers, and are {age} for age."
    if (info := findings.visit.info).norms and info.norms.stimulus_assumed:
        sentence += " Their stimulus settings were assumed, not recorded."
    return sentence


def remark(
    findings: Findings, observation: Observation, characters: int = MAX_TEXT_CHARACTERS
) -> str:
    at_start = observation not in findings.visit.observations
    added = "Added " + (observation.at[:10] if findings.with_dates else "later")
    return f"{'Observations' if at_start else added}: {typed(clip(observation.text, characters))}"
