"""Makes PsychoPy's window behave alike on Windows, macOS and Linux.

This reaches into private parts of PsychoPy and pyglet, whose versions are therefore exact.
"""

import sys
import time
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import pyglet

from bedside_app.display.screens import in_numbered_order
from bedside_app.display.win32 import adapt_to_windows

# What is printed on the keys of a US keyboard, by each system's code for the key's position.
X11_POSITIONS = {
    first + offset: character
    for first, row in ((10, "1234567890"), (24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for offset, character in enumerate(row)
}
MAC_POSITIONS = {
    code: character
    for code, character in enumerate("asdfhgzxcv bqweryt123465 97 80 ou ip lj k    nm")
    if character != " "
}
# Longer than any refresh, so it runs out only when the window is hidden.
LONGEST_REFRESH_WAIT_S = 0.1


def numbered_screens(screens: Sequence[Any], system: str = sys.platform) -> list[Any]:
    """X11 lists the main screen first. Windows and macOS put it at the origin."""
    at_origin = [screen for screen in screens if (screen.x, screen.y) == (0, 0)]
    main = screens[0] if system == "linux" else at_origin[0]
    return in_numbered_order(screens, main, lambda screen: (screen.x, screen.y))


def adapt_window(window: Any, *, vsync: bool) -> None:
    """Only the patient's window has `vsync`: the examiner's never waits for a refresh."""
    handle = window.winHandle
    handle.set_vsync(vsync)
    # pyglet queues the events of a window while another reads its own. Windows then repeats its
    # request to paint that window for ever, since a queued request is never answered.
    handle._enable_event_queue = False
    # While a window is being dragged, pyglet would flip every window that is marked as invalid.
    handle.invalid = False
    if sys.platform == "linux":
        adapt_to_x11(handle)
    elif sys.platform == "darwin":
        adapt_to_macos(window.backend, vsync=vsync)
    else:
        adapt_to_windows(handle)


def adapt_to_x11(handle: Any) -> None:
    # Without this X sends a held key as fresh presses. pyglet asks for it on its first
    # connection alone, and PsychoPy opens another for each window.
    import_module("pyglet.window.xlib").XkbSetDetectableAutoRepeat(handle.display._display, 1, None)
    by_layout = handle._event_text_symbol

    def text_and_symbol(event: Any) -> tuple[str | None, int | None]:
        text, symbol = by_layout(event)
        return text, usable_symbol(symbol, X11_POSITIONS.get(event.xkey.keycode))

    handle._event_text_symbol = text_and_symbol


def adapt_to_macos(backend: Any, *, vsync: bool) -> None:
    view: Any = import_module("pyglet.window.cocoa.pyglet_view")
    if not hasattr(view, "symbol_by_layout"):
        view.symbol_by_layout = view.getSymbol
        view.getSymbol = lambda event: usable_symbol(
            view.symbol_by_layout(event), MAC_POSITIONS.get(event.keyCode())
        )
    # PsychoPy has this handler only from macOS 14 on.
    if handler := getattr(backend, "refreshEventHandlerMacOS", None):
        patience_s = LONGEST_REFRESH_WAIT_S if vsync else 0
        backend.refreshEventHandlerMacOS = LimitedRefreshWait(handler, patience_s)


def usable_symbol(symbol: int | None, us_character: str | None) -> int | None:
    """Windows' rule for keys, which gives every keyboard layout the digits and Latin letters.

    The top row is digits, although a French keyboard needs Shift for them. A letter that pyglet
    has no name for, such as a Cyrillic one, is the Latin letter that shares its key.
    """
    named = symbol in pyglet.window.key._key_names
    if us_character and (us_character.isdigit() or not named):
        return ord(us_character)
    return symbol


class LimitedRefreshWait:
    """After a flip on macOS, PsychoPy sets `frameLock` and waits for a refresh to clear it.

    No refresh comes for a window that is minimised or hidden, so here the lock also runs out.
    """

    def __init__(self, handler: Any, patience_s: float) -> None:
        self._handler, self._patience_s, self._deadline_s = handler, patience_s, 0.0

    @property
    def frameLock(self) -> bool:
        return bool(self._handler.frameLock) and time.perf_counter() < self._deadline_s

    @frameLock.setter
    def frameLock(self, locked: bool) -> None:
        self._handler.frameLock = locked
        self._deadline_s = time.perf_counter() + self._patience_s


def keep_awake(handle: Any) -> None:
    """Restarts the countdown to sleep and, except on Windows, to the screen saver."""
    if sys.platform == "linux":
        import_module("pyglet.libs.x11.xlib").XResetScreenSaver(handle.display._display)
    else:
        import_module("psychopy.platform_specific").sendStayAwake()
