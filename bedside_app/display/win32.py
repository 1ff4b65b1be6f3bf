"""Answers the messages of Windows that pyglet ignores.

pyglet makes two windows for each of ours: an outer one, which has the keyboard, and a view inside
it, which the pointer reaches. Each has a table of handlers by message. A handler that returns None
leaves the message to Windows.
"""

import ctypes
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

import pyglet

WM_DISPLAYCHANGE, WM_SYSCOMMAND = 0x007E, 0x0112
WM_POINTERUPDATE, WM_POINTERDOWN, WM_POINTERUP = 0x0245, 0x0246, 0x0247
WM_POINTERENTER, WM_POINTERLEAVE, WM_POINTERCAPTURECHANGED = 0x0249, 0x024A, 0x024C
WM_TABLET_QUERYSYSTEMGESTURESTATUS = 0x02CC
TABLET_DISABLE_PRESSANDHOLD, TABLET_DISABLE_FLICKS = 0x0001, 0x10000
# In the high word of a pointer message's first parameter.
POINTER_IN_CONTACT, POINTER_PRIMARY = 0x0004, 0x2000
SC_SCREENSAVE, SC_MONITORPOWER, SC_MASK = 0xF140, 0xF170, 0xFFF0
MONITOR_POWERING_ON = -1


def adapt_to_windows(handle: Any) -> None:
    _take_touches_as_they_land(handle)
    _hold_off_the_screen_saver(handle)
    # With an input context, a Chinese, Japanese or Korean input method takes the letter keys.
    imm32 = ctypes.WinDLL("imm32")  # type: ignore[attr-defined]
    imm32.ImmAssociateContext(wintypes.HWND(handle._hwnd), None)


def on_display_change(handle: Any, changed: Callable[[], None]) -> None:
    handle._event_handlers[WM_DISPLAYCHANGE] = lambda *_: changed()


def _take_touches_as_they_land(handle: Any) -> None:
    """Left alone, Windows makes a click of a touch only when the finger lifts.

    Every pointer message is answered here, so Windows adds no click or gesture of its own.
    """

    def on_pointer(message: int, flags_and_id: int, place: int) -> int:
        (x, y), (left, top) = handle._get_location(place), handle.get_location()
        at = x - left, handle.height - (y - top)
        dragging = POINTER_IN_CONTACT | POINTER_PRIMARY
        if message == WM_POINTERDOWN:
            handle.dispatch_event("on_mouse_press", *at, pyglet.window.mouse.LEFT, 0)
        elif message == WM_POINTERUPDATE and (flags_and_id >> 16) & dragging == dragging:
            handle.dispatch_event("on_mouse_drag", *at, 0, 0, pyglet.window.mouse.LEFT, 0)
        return 0

    contact = WM_POINTERDOWN, WM_POINTERUPDATE, WM_POINTERUP
    for message in (*contact, WM_POINTERENTER, WM_POINTERLEAVE, WM_POINTERCAPTURECHANGED):
        handle._view_event_handlers[message] = on_pointer
    handle._view_event_handlers[WM_TABLET_QUERYSYSTEMGESTURESTATUS] = lambda *_: (
        TABLET_DISABLE_PRESSANDHOLD | TABLET_DISABLE_FLICKS
    )


def _hold_off_the_screen_saver(handle: Any) -> None:
    """Windows still starts one that the clinic's policy protects with a password."""
    pyglet_handler = handle._event_handlers[WM_SYSCOMMAND]

    def on_system_command(message: int, command: int, detail: int) -> Any:
        blanks_screen = command & SC_MASK in (SC_SCREENSAVE, SC_MONITORPOWER)
        if blanks_screen and detail != MONITOR_POWERING_ON:
            return 0
        return pyglet_handler(message, command, detail)

    handle._event_handlers[WM_SYSCOMMAND] = on_system_command
