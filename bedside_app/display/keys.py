"""Presses of keys and of the pointer, and how a key's name is written on a page."""

from dataclasses import dataclass

SYMBOLS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "return": "Enter"}

WINDOW_CLOSED = "window closed"
# The names of pointer events. A click or a touch on a button takes that button's key instead.
CLICK, DRAG, WHEEL_UP, WHEEL_DOWN = "", "<drag>", "<wheel up>", "<wheel down>"
# These two events are queued as if they were keys, so that they stay in order with the answers.
KEYBOARD_LOST, DISPLAY_CHANGED = "<keyboard lost>", "<display changed>"


@dataclass(frozen=True)
class Press:
    """A key going down, or a click or touch on a button that stands for that key."""

    key: str
    at_px: tuple[float, float] | None = None  # of the pointer, from the screen's centre, y down


class Interrupted(Exception):
    """Ctrl-C, a signal, or the window's closing. The message says which."""


def describe_key(key: str) -> str:
    return SYMBOLS.get(key, key.replace("_", " ").capitalize())
