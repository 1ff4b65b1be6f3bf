"""A report's findings in plain sentences. The chart note and FHIR's conclusion use them too."""

import re
import unicodedata

from bedside_app.domain.info import MAX_TEXT_CHARACTERS
from bedside_app.domain.names import Field, contralesional_field, other_field
from bedside_app.domain.result import Omissions, Ratio, Result, Score
from bedside_app.domain.wording import count
from bedside_app.records.observations import Observation
from bedside_app.rendering.shaping import isolated
from bedside_app.report.data import ReportData
from bedside_app.report.visits import Visit
from bedside_app.scoring import summary
from bedside_app.scoring.lesion_sentence import lesion_sentence
from bedside_app.scoring.omissions import describe_misses

INTENDED_USE = "For research and screening support. Bedside is not a certified medical device."
SHORT_RUN_LEGEND = "A grey line shows how far a short run may be off."
# The last two ranges would turn the direction of the words that follow typed text.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DATED_BRACKET = re.compile(r" \([^()]*\d{4}-\d\d-\d\d\)")
_REASON_CHARACTERS = 48


def one_line(text: str) -> str:
    """Typed text with its line breaks, tabs and other control characters as spaces."""
    return " ".join(_CONTROL_CHARACTERS.sub(" ", text).split())


def typed(text: str) -> str:
    """Typed text for use inside a sentence.

    It is put on one line, and kept from reordering its neighbours if it runs from right to left.
    """
    line = one_line(text)
    backwards = any(unicodedata.bidirectional(character) in ("R", "AL") for character in line)
    return isolated(line) if backwards else line


def clip(text: str, characters: int) -> str:
    """The text on one line, cut short with an ellipsis if it has more characters than this."""
    line = one_line(text)
    return line if len(line) <= characters else line[: characters - 1].rstrip() + "…"


def _factor(ratio: float) -> str:
    decimals = 0 if ratio >= 10 else 1 if ratio >= 1.5 else 2
    return f"{ratio:.{decimals}f}"


def describe_ratio(found: Ratio) -> str:
    low, high = found.low, found.high
    if low is not None:
        interval = (
            f"{_factor(low)} or more" if high is None else f"{_factor(low)} to {_factor(high)}"
        )
    elif high is not None:
        interval = f"{_factor(high)} or less"
    else:
        return "undetermined"
    return f"×{interval}" if found.ratio is None else f"×{_factor(found.ratio)} ({interval})"


def field_name(data: ReportData, field: Field) -> str:
    contra = contralesional_field(data.visit.info.lesion_side)
    side = "" if contra is None else " (contralesional)" if field == contra else " (ipsilesional)"
    return f"{field}{side} field"


def describe_test(data: ReportData, test: Score) -> str:
    """A test's threshold, or why it has none."""
    words = summary.describe_score(test, data.visit.info.settings.tasks[test.task])
    reason = clip(test.reason, _REASON_CHARACTERS) if test.status == "skipped" else test.reason
    return f"{words} ({typed(reason)})" if reason else words


def field_sentence(data: ReportData) -> str:
    conclusion, first = data.visit.result.conclusion, data.first_field
    if not conclusion.ratio_tasks:
        return "The difference between the fields was not measured."
    tasks = summary.task_titles(data.visit.info, conclusion.ratio_tasks)
    overall = describe_ratio(data.oriented(conclusion))
    return f"Thresholds, {first} ÷ {other_field(first)}: {overall} on {tasks}."


def misses(visit: Visit) -> list[str]:
    """A sentence for each side, or none if there are no trusted answers at a side."""
    sides = visit.result.omissions
    if visit.is_untrusted or not any(own.shown for own in sides.values()):
        return []
    return [f"{field.capitalize()}: {_misses_of(own)}." for field, own in sides.items()]


def _misses_of(own: Omissions) -> str:
    if not own.shown:
        return "no trials"
    if own.flagged and not own.missed:
        return "many errors at easy levels"
    return describe_misses(own) or f"no miss in {count(own.shown, 'motion trial')}"


def change_lines(data: ReportData) -> list[str]:
    """The change since the last visit, and any visits left out. A first visit has no lines."""
    change = data.visit.result.change
    lines = [change.headline] if change else []
    if data.not_comparable and data.earlier:
        others = count(data.not_comparable, "earlier visit")
        lines.append(f"Not compared: {others} under other stimulus settings.")
    return lines


def conditions_grade(result: Result) -> list[str]:
    """A sentence that grades the testing conditions, or none if there is too little to judge."""
    return [f"{summary.conditions_grade(result.reliability)}."] if result.reliability.grade else []


def lesion_group(data: ReportData) -> str:
    """One sentence with no probabilities, which would look more exact than the model is."""
    result = data.visit.result
    return redact_dates(data, lesion_sentence(result.prediction, result.no_prediction))


def redact_dates(data: ReportData, sentence: str) -> str:
    """If the report leaves dates out, drops any bracket of a stored sentence that holds one."""
    return sentence if data.with_dates else _DATED_BRACKET.sub("", sentence)


def about_norms(data: ReportData) -> str:
    norms = data.norms.values()
    sizes = sorted({each.controls for each in norms})
    size = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])
    adjusted = [each.age_adjusted for each in norms]
    age = "adjusted" if all(adjusted) else "partly adjusted" if any(adjusted) else "not adjusted"
    sentence = f"The norms are from {size} healthy volunteers, and are {age} for age."
    if (info := data.visit.info).norms and info.norms.stimulus_assumed:
        sentence += " Their stimulus settings were assumed, not recorded."
    return sentence


def observation(
    data: ReportData, remark: Observation, characters: int = MAX_TEXT_CHARACTERS
) -> str:
    """The notes typed at the start, or an observation with the day on which it was added."""
    label = "Observations"
    if remark in data.visit.observations:
        label = f"Added {remark.at[:10] if data.with_dates else 'later'}"
    return f"{label}: {typed(clip(remark.text, characters))}"
