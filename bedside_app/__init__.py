"""Bedside: a motion-vision battery for stroke patients."""

from typing import TYPE_CHECKING

from bedside_app.domain.errors import BedsideError
from bedside_app.domain.voids import VoidCause

if TYPE_CHECKING:
    from bedside_app.session import Session

__all__ = ["BedsideError", "Session", "VoidCause"]
__version__ = "0.3.0"


def __getattr__(name: str) -> object:
    # Imported on first use, so that `bedside --help` need not load NumPy.
    if name != "Session":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from bedside_app.session import Session

    return Session
