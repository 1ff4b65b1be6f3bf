"""Scores that are written as more than a number: 2:35, 45/60 or 12 sec."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from bedside_app.research.tables.cells import DATE, first_few, looks_numeric, quoted
from bedside_app.research.tables.table import TextTable

_NUMBER = r"[+-]?\d+(?:[.,]\d+)?"
_TIME = re.compile(r"\d{1,3}(:[0-5]\d){1,2}([.,]\d+)?")
_TIME_OF_DAY = re.compile(r"(0?[6-9]|1\d|2[0-3])(:\d\d){1,2}")
_OUT_OF = re.compile(rf"({_NUMBER}) ?(?:/|of|out of) ?({_NUMBER})", re.IGNORECASE)
_WITH_UNIT = re.compile(rf"({_NUMBER}) ?([^\W\d_]+\.?|°)")


class ScoreReader(NamedTuple):
    parse: Callable[[str], float]
    meaning: str = ""  # how the cells are read, if they are not plain numbers
    why_ask: str = ""  # why that reading needs the user's consent, if it does


def has_written_scores(table: TextTable, column: int) -> bool:
    """Whether most of the cells start with a number, and are not dates."""
    texts = table.texts(column).dropna()
    scores = [text for text in texts if re.match(_NUMBER, text) and not DATE.fullmatch(text)]
    return 2 * len(scores) > len(texts)


def score_reader(table: TextTable, column: int) -> ScoreReader:
    """Reads the column in the form that most of its cells have."""
    labels = table.label_numbers.get(column, ())
    texts = [text for text in table.texts(column).dropna() if text not in labels]
    written = [text for text in texts if not looks_numeric(text)]

    def number(text: str) -> float:
        return table.number(text, column)

    def if_most_match(pattern: re.Pattern[str]) -> list[re.Match[str]]:
        found = [match for text in written if (match := pattern.fullmatch(text))]
        return found if 2 * len(found) > len(texts) else []

    if times := if_most_match(_TIME):
        return _time_reader([match[0] for match in times])
    if shares := if_most_match(_OUT_OF):
        totals = sorted({float(match[2].replace(",", ".")) for match in shares})
        if len(totals) == 1:
            return _suffix_reader(_OUT_OF, shares[0][2], number, f"scores out of {totals[0]:g}")

        def percent(text: str) -> float:
            if not (match := _OUT_OF.fullmatch(text)) or not number(match[2]):
                raise ValueError("is not a score out of a total, as the rest of its column is")
            return 100 * number(match[1]) / number(match[2])

        different = first_few(f"{total:g}" for total in totals)
        return ScoreReader(percent, "percentages", f"its scores are out of {different}")
    if amounts := if_most_match(_WITH_UNIT):
        [(unit, _)] = Counter(match[2] for match in amounts).most_common(1)
        return _suffix_reader(_WITH_UNIT, unit, number, f"numbers, without their {quoted(unit)}")
    return ScoreReader(number)


def _suffix_reader(
    pattern: re.Pattern[str], suffix: str, number: Callable[[str], float], meaning: str
) -> ScoreReader:
    def parse(text: str) -> float:
        match = pattern.fullmatch(text)
        return number(match[1] if match and match[2].casefold() == suffix.casefold() else text)

    return ScoreReader(parse, meaning)


def _time_reader(times: list[str]) -> ScoreReader:
    """Reads times in seconds. All of a column's times must have the same number of colons.

    A spreadsheet saves a typed 25:10 as 25:10:00 but leaves 2:35, so a mixture cannot be trusted.
    """
    [(colons, _)] = Counter(time.count(":") for time in times).most_common(1)
    form = "h:mm:ss" if colons == 2 else "m:ss"

    def seconds(text: str) -> float:
        if not _TIME.fullmatch(text) or text.count(":") != colons:
            raise ValueError(
                f"is not a time in {form}, as the rest of its column is. Correct it, or name it "
                "with --missing if it means a test not done"
            )
        parts = reversed(text.replace(",", ".").split(":"))
        return float(sum(float(part) * 60**power for power, part in enumerate(parts)))

    why_ask = "it may hold times of day" if all(map(_TIME_OF_DAY.fullmatch, times)) else ""
    return ScoreReader(seconds, f"times in {form}, in seconds", why_ask)
