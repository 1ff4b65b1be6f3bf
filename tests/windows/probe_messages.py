"""Run by the bundle's Python: sends Windows' messages to a real window, and prints the effects.

Wine has no touch screen, screen saver or input method, so the messages are written out here.
"""

import ctypes
import json
from ctypes import wintypes

from bedside_app import display
from bedside_app.display.page import Page
from bedside_app.domain.settings import load_settings

user32, imm32 = ctypes.WinDLL("user32"), ctypes.WinDLL("imm32")
user32.SendMessageW.argtypes = wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM
imm32.ImmGetContext.argtypes = (wintypes.HWND,)
DOWN, UPDATE, UP, DISPLAY_CHANGE, SYSTEM_COMMAND, GESTURES = 0x246, 0x245, 0x247, 0x7E, 0x112, 0x2CC
# A pointer's flags: primary, in range and, but for the last, in contact.
TOUCHING, HOVERING = 0x2016 << 16, 0x2002 << 16

with display.open_window(load_settings(), screen=1) as window:
    from pyglet.libs.win32 import _user32 as pyglets_user32

    handle, passed_on = window._patient._handle, []
    page = Page("probe", window.size_px)
    page.button("left", -200, 100, 50, 50)
    window.show(page)
    while not window._keyboard.clicks_count:
        window.wait((), 0.1)
    window.wait((), 0)

    def heard(hwnd, message, first=0, second=0):
        user32.SendMessageW(hwnd, message, first, second)
        return [[press.key, press.at_px] for press in iter(window.poll, None)]

    def finger(message, flags):
        """200 pixels left of the second monitor's middle, and 100 below it."""
        return heard(handle._view_hwnd, message, flags, (384 + 100) << 16 | 1366 + 683 - 200)

    def reaches_windows(command, detail=0):
        passed_on.clear()
        default = pyglets_user32.DefWindowProcW
        pyglets_user32.DefWindowProcW = lambda _, message, *rest: passed_on.append(message) or 0
        user32.SendMessageW(handle._hwnd, SYSTEM_COMMAND, command, detail)
        pyglets_user32.DefWindowProcW = default
        return SYSTEM_COMMAND in passed_on

    plain = user32.CreateWindowExW(0, "STATIC", "", 0, 0, 0, 1, 1, None, None, None, None)
    windows = {"plain": plain, "patient": handle._hwnd, "examiner": window._examiner._handle._hwnd}
    found = {
        "landing": finger(DOWN, TOUCHING),
        "staying": finger(UPDATE, TOUCHING),
        "lifting": finger(UP, HOVERING),
        "hovering": finger(UPDATE, HOVERING),
        "press and hold is off": bool(user32.SendMessageW(handle._view_hwnd, GESTURES, 0, 0) & 1),
        "has an input method": [name for name in windows if imm32.ImmGetContext(windows[name])],
        "screen saver starts": reaches_windows(0xF140),
        "monitor turns off": reaches_windows(0xF170, 2),
        "monitor turns on": reaches_windows(0xF170, -1),
        "window closes": reaches_windows(0xF060),
        "display change": heard(handle._hwnd, DISPLAY_CHANGE),
    }
print(json.dumps(found))
