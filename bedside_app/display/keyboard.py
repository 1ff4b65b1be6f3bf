"""Follows whether one of the session's windows has the keyboard, or another program does."""

import math
from collections.abc import Callable

# The keyboard is nowhere for a moment when it passes between the patient's window and the panel.
HANDOVER_S = 0.1
# The system hands the keyboard back just before it delivers the click that asked for it.
RETURNING_CLICK_S = 0.3


class KeyboardFocus:
    def __init__(self, first_holder: object, now: Callable[[], float]) -> None:
        self._holder: object | None = first_holder
        self._now = now
        self._left_s = self._returned_s = -math.inf
        self._lost = False

    def moved(self, window: object, has_keyboard: bool) -> None:
        """One window may report that it has the keyboard before the other reports losing it."""
        if has_keyboard:
            self._holder = window
            if self._lost:
                self._lost, self._returned_s = False, self._now()
        elif window is self._holder:
            self._holder, self._left_s = None, self._now()

    def newly_lost(self) -> bool:
        """True once for each time that another program takes the keyboard."""
        if self._lost or self._holder or self._now() < self._left_s + HANDOVER_S:
            return False
        self._lost = True
        return True

    @property
    def clicks_count(self) -> bool:
        """False while a click can only be meant to bring the keyboard back."""
        return bool(self._holder) and self._now() >= self._returned_s + RETURNING_CLICK_S
