"""The patient's window.

Most names are imported on first use, since they would add over half a second to the desk's start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bedside_app.display.opening import has_display as has_display
from bedside_app.display.opening import open_window as open_window

if TYPE_CHECKING:
    from bedside_app.display.calibrating import assumed_calibration as assumed_calibration
    from bedside_app.display.calibrating import calibrate as calibrate
    from bedside_app.display.calibrating import ensure_calibration as ensure_calibration
    from bedside_app.display.running import run_session as run_session
    from bedside_app.display.screen_check import check_screen as check_screen
else:
    _MODULE_OF = {
        "assumed_calibration": "calibrating",
        "calibrate": "calibrating",
        "ensure_calibration": "calibrating",
        "run_session": "running",
        "check_screen": "screen_check",
    }

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
