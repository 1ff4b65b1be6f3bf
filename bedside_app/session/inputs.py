"""Checks what a caller hands to a session, and says in words what is wrong with it."""

import math

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.info import MAX_TEXT_CHARACTERS
from bedside_app.domain.names import RESPONSE_MODES, ResponseMode


def checked_reason(reason: str) -> str:
    if len(text := str(reason or "")) > MAX_TEXT_CHARACTERS:
        raise BedsideError(f"A reason may have {MAX_TEXT_CHARACTERS:,} characters at most.")
    return text


def checked_mode(mode: str | None) -> ResponseMode | None:
    for known in (None, *RESPONSE_MODES):
        if mode == known:
            return known
    raise BedsideError(f"The mode must be one of {', '.join(RESPONSE_MODES)}, not {mode!r}.")


def checked_response_s(response_s: float | None) -> float | None:
    if response_s is not None and not 0 <= response_s < math.inf:
        raise BedsideError(f"response_s must be 0 or more seconds, not {response_s}.")
    return None if response_s is None else float(response_s)
