"""The patient's window.

Most names are imported on first use, since they would add over half a second to the desk's start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bedside_app.display.opening import has_display, open_window

if TYPE_CHECKING:
    from bedside_app.display.calibrating import assumed_calibration, calibrate, ensure_calibration
    from bedside_app.display.checking import ScreenCheck, check_screen
    from bedside_app.display.running import run_session
    from bedside_app.display.window import Window

__all__ = [
    "ScreenCheck",
    "Window",
    "assumed_calibration",
    "calibrate",
    "check_screen",
    "ensure_calibration",
    "has_display",
    "open_window",
    "run_session",
]

_MODULE_OF = {
    "assumed_calibration": "calibrating",
    "calibrate": "calibrating",
    "ensure_calibration": "calibrating",
    "ScreenCheck": "checking",
    "check_screen": "checking",
    "run_session": "running",
    "Window": "window",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
