"""English phrases that every layer needs."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """Such as "speed, direction and coherence"."""
    *most, last = [*words] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def as_clause(sentence: str) -> str:
    """The sentence with a small first letter, to stand inside another."""
    return sentence[0].lower() + sentence[1:]
