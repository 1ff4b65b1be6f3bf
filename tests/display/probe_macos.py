"""Runs the libraries' own code for macOS against a real window, and prints what came of it.

Only Apple's side is faked: the Objective-C bridge, its key events and its display link.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock

from bedside_app.display import surface, systems
from bedside_app.display.page import Page
from bedside_app.domain.settings import load_settings

pyglet = surface.pyglet


def load_cocoa_view():
    bridge = MagicMock(cfstring_to_string=str)
    bridge.ObjCSubclass().method.return_value = lambda function: function
    for name in ("pyglet.libs.darwin", "pyglet.window.cocoa"):
        package = sys.modules[name] = ModuleType(name)
        package.__path__ = [str(Path(pyglet.__file__).parents[1].joinpath(*name.split(".")))]
        package.cocoapy = bridge
    view = import_module("pyglet.window.cocoa.pyglet_view")
    view.getModifiers = lambda _: 0
    return view


class DisplayLink:
    """Clears the lock some time after it is set or, for a minimised window, never."""

    def __init__(self, after_s):
        self._after_s, self._set_s = after_s, 0

    def _lock(self, _):
        self._set_s = time.perf_counter()

    frameLock = property(lambda self: time.perf_counter() < self._set_s + self._after_s, _lock)


view, quartz = load_cocoa_view(), import_module("pyglet.libs.darwin.quartzkey")
window = surface.Surface(0, load_settings().stimulus)
backend, handle = window.psychopy.backend, window.psychopy.winHandle
presses = []
ignored = dict.fromkeys(("uncovered", "focused", "display_changed"), lambda *_: None)
window.listen(pressed=presses.append, interrupted=print, closed=print, **ignored)


def flip_s(*, vsync, refresh_after_s):
    backend.refreshEventHandlerMacOS = DisplayLink(refresh_after_s)
    systems.adapt_to_macos(backend, vsync=vsync)
    start_s = time.perf_counter()
    window.flip(Page("probe", window.size_px))
    return time.perf_counter() - start_s


def keys_from(action):
    presses.clear()
    action()
    return [press.key for press in presses]


def press(position, character):
    event = SimpleNamespace(
        keyCode=lambda: getattr(quartz, f"QZ_{position}", 0x0A),
        charactersIgnoringModifiers=lambda: character,
    )
    cocoa_view = SimpleNamespace(_window=handle)
    return keys_from(lambda: view.PygletView_Implementation.pygletKeyDown_(cocoa_view, event))


def scroll(right, up):
    return keys_from(lambda: handle.dispatch_event("on_mouse_scroll", 5, 5, right, up))


never = float("inf")
found = {
    "minimised panel": flip_s(vsync=False, refresh_after_s=never),
    "hidden window": flip_s(vsync=True, refresh_after_s=never),
    "visible window": flip_s(vsync=True, refresh_after_s=0.05),
    "keys": {character: press(*pair) for pair in json.loads(sys.argv[1]) for character in pair[1:]},
    "positions": {name: press(name, "ж") for name in "abcdefghijklmnopqrstuvwxyz0123456789"},
    "scrolls": [scroll(*by) for by in ((0, 1), (0, -0.1), (3, 0), (-3, 0.2), (0, 0))],
}
print(json.dumps(found))
