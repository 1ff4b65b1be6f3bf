"""What the examiner or the patient did, and how keys are written for them."""

from dataclasses import dataclass

SYMBOLS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "return": "Enter"}

CLOSED = "window closed"
# The names of pointer events that hit no button.
DRAG, WHEEL_UP, WHEEL_DOWN = "<drag>", "<wheel up>", "<wheel down>"
# These two events are queued as if they were keys, so that they stay in order with the answers.
KEYBOARD_LOST, DISPLAY_CHANGED = "<keyboard lost>", "<display changed>"


@dataclass(frozen=True)
class Press:
    """A key going down, or a click or touch on a button that stands for that key.

    `at_px` is set for the pointer alone: pixels from the screen's centre, y down.
    """

    key: str
    at_px: tuple[float, float] | None = None

    @property
    def digit(self) -> str | None:
        """The digit on the key, whether it is in the top row or on the number pad."""
        name = self.key.removeprefix("num_")
        return name if name.isdigit() else None


class Interrupted(Exception):
    """Ctrl-C, a signal, or the window's closing. The message says which."""


def wheel_turn(right: float, up: float) -> str | None:
    """None for a sideways scroll, which on a trackpad also strays a little up or down."""
    if abs(up) <= abs(right):
        return None
    return WHEEL_UP if up > 0 else WHEEL_DOWN


def describe_key(key: str) -> str:
    return SYMBOLS.get(key, key.replace("_", " ").capitalize())
