"""Checks what a caller hands to a session, and says in words what is wrong with it."""

import math
from pathlib import Path
from typing import Any

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import MAX_TEXT_CHARACTERS
from bedside_app.domain.languages import Language, load_language, words_to_store
from bedside_app.domain.names import RESPONSE_MODES, ResponseMode
from bedside_app.records.folder import DataFolder


def checked_reason(reason: str) -> str:
    if len(text := str(reason or "")) > MAX_TEXT_CHARACTERS:
        raise BedsideError(f"A reason may have {MAX_TEXT_CHARACTERS:,} characters at most.")
    return text


def checked_mode(mode: str | None) -> ResponseMode | None:
    for known in (None, *RESPONSE_MODES):
        if mode == known:
            return known
    raise BedsideError(f"The mode must be one of {', '.join(RESPONSE_MODES)}, not {mode!r}.")


def checked_amount(name: str, value: float | None, unit: str, digits: int = 9) -> float | None:
    """A measured amount, rounded to the digits worth storing. None is "not measured"."""
    if value is not None and not 0 <= value < math.inf:
        raise BedsideError(f"{name} must be 0 or more {unit}, not {value}.")
    return None if value is None else round(float(value), digits)


def checked_measures(
    late_s: float | None, gaze_deg: float | None
) -> tuple[float | None, float | None]:
    """To the millisecond and to a tenth of a degree, which is finer than either is known."""
    return (
        checked_amount("late_s", late_s, "seconds", 3),
        checked_amount("gaze_deg", gaze_deg, "degrees", 1),
    )


def language_fields(language: str | Path | Language, data_dir: Path | str | None) -> dict[str, Any]:
    """What `SessionInfo` keeps of the language. A code may name a file in the data folder."""
    if not isinstance(language, Language):
        own_folder = None if data_dir is None else DataFolder.at(data_dir).languages
        language = load_language(language, own_folder)
    return {"language": language.code, "language_words": words_to_store(language)}
