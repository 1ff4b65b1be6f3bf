"""English phrases that every layer needs."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_clause(sentence: str) -> str:
    """The sentence with a small first letter, to stand inside another."""
    return sentence[0].lower() + sentence[1:]
