"""The patient's window, with the examiner's on a second screen if there is one."""

import math
import platform
import time
from collections import deque
from collections.abc import Callable, Container
from functools import cached_property, partial
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from bedside_app.display.keys import (
    CLICK,
    DISPLAY_CHANGED,
    KEYBOARD_LOST,
    WINDOW_CLOSED,
    Interrupted,
    Press,
)
from bedside_app.display.page import SOFT, Dots, Page
from bedside_app.display.screens import Monitor
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings

if TYPE_CHECKING:
    from bedside_app.display.surface import Surface

POLL_S = 0.004
KEEP_AWAKE_EVERY_S = 10
CHECK_SCREENS_EVERY_S = 0.25
FLIPS_TIMED = 12
# The keyboard is nowhere for a moment when it passes between the patient's window and the panel.
HANDOVER_S = 0.1
# The system hands the keyboard back just before it delivers the click that asked for it.
RETURNING_CLICK_S = 0.3


class Refresh(NamedTuple):
    period_s: float  # with no vsync, only the time that a flip takes
    vsync: bool

    @property
    def rate_hz(self) -> float | None:
        return 1 / self.period_s if self.vsync else None

    @property
    def lead_s(self) -> float:
        """How early to ask for a flip, so that it lands as near as it can to its time."""
        return self.period_s / 2 if self.vsync else self.period_s


class ScreensChanged(BedsideError):
    """The window's size, place and calibration all belong to the screens as they were."""

    def __init__(self) -> None:
        super().__init__(
            "A screen was plugged in, unplugged, rotated or resized, so the window has closed. "
            "Nothing is lost. Check which screen the patient uses, and start or resume the session."
        )


class KeyboardFocus:
    """Follows whether one of the session's windows has the keyboard, or another program does."""

    def __init__(self, first_holder: Surface, now: Callable[[], float]) -> None:
        self._holder: Surface | None = first_holder
        self._now = now
        self._left_s = self._returned_s = -math.inf
        self._lost = False

    def changed(self, surface: Surface, has_keyboard: bool) -> None:
        """One window may report that it has the keyboard before the other reports losing it."""
        if has_keyboard:
            self._holder = surface
            if self._lost:
                self._lost, self._returned_s = False, self._now()
        elif surface is self._holder:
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


class Window:
    """Made by `open_window`. The signal handlers append their reasons to `interruptions`."""

    def __init__(
        self,
        settings: Settings,
        screen: int,
        patient: Surface,
        examiner: Surface | None,
        interruptions: list[str],
        monitors: Callable[[], list[Monitor]],
    ) -> None:
        self.settings = settings
        self.screen = f"{platform.node().partition('.')[0]}, screen {screen}"
        self.size_px = patient.size_px
        self.examiner_size_px = examiner.size_px if examiner else None
        self.page = Page("starting", self.size_px)
        self._patient, self._examiner = patient, examiner
        self._examiner_page: Page | None = None
        self._interruptions = interruptions
        self._presses: deque[Press] = deque()
        self._uncovered = False
        self._kept_awake_s = self._screens_checked_s = -math.inf
        self._monitors, self._first_monitors = monitors, monitors()
        self._keyboard = KeyboardFocus(patient, self.now)
        patient.listen(
            pressed=self._pressed,
            interrupted=interruptions.append,
            closed=lambda: interruptions.append(WINDOW_CLOSED),
            uncovered=self._uncover,
            focused=partial(self._keyboard.changed, patient),
            display_changed=lambda: self._pressed(Press(DISPLAY_CHANGED)),
        )
        if examiner:
            examiner.listen(
                # A click there only gives that window the keyboard.
                pressed=lambda press: None if press.at_px else self._pressed(press),
                interrupted=interruptions.append,
                # Whoever closes the panel may not mean to end the session, so they are asked.
                closed=lambda: self._pressed(Press(settings.examiner_keys.stop)),
                uncovered=self._uncover,
                focused=partial(self._keyboard.changed, examiner),
                display_changed=lambda: None,  # The patient's window is told as well.
            )
            self.show_to_examiner(_setting_up_page(examiner.size_px))

    def now(self) -> float:
        return time.perf_counter()

    def sleep(self, duration_s: float) -> None:
        if duration_s > 0:
            time.sleep(duration_s)

    def draw(self, page: Page, dots: Dots | None = None) -> None:
        """Prepares what the next `flip` shows."""
        self.page = page
        self._patient.draw(page, dots)

    def flip(self) -> None:
        self._patient.flip(self.page)

    def show(self, page: Page) -> None:
        self.draw(page)
        self.flip()

    def show_to_examiner(self, page: Page) -> None:
        self._examiner_page = page
        self._redraw_examiner()

    @cached_property
    def refresh(self) -> Refresh:
        """Measured on a blank screen when first needed, and again after `forget_refresh`.

        A slow driver can look like vsync. But only with vsync does a short wait before each
        flip cost no extra time.
        """
        period_s = self._time_flips(wait_s=0)
        return Refresh(period_s, vsync=self._time_flips(wait_s=period_s / 2) < 1.2 * period_s)

    def forget_refresh(self) -> None:
        vars(self).pop("refresh", None)

    def poll(self, wanted: Container[str] | None = None) -> Press | None:
        """The first wanted press that is waiting. Those before it are dropped."""
        for surface in (self._patient, self._examiner):
            if surface:
                surface.dispatch_events()
        if self._interruptions:
            raise Interrupted(self._interruptions[0])
        if self._keyboard.newly_lost():
            self._presses.append(Press(KEYBOARD_LOST))
        while self._presses:
            press = self._presses.popleft()
            if wanted is None or press.key in wanted:
                return press
        return None

    def wait(
        self, wanted: Container[str] | None = None, timeout_s: float = math.inf
    ) -> Press | None:
        """Keeps the page up until a wanted press, or for `timeout_s`."""
        deadline = self.now() + timeout_s
        while (press := self.poll(wanted)) is None and (left_s := deadline - self.now()) > 0:
            if self._uncovered:
                self._uncovered = False
                self._redraw_examiner()
                self.show(self.page)
            # PsychoPy keeps the screen on only when it flips, and a rest has no flips.
            if self.now() > self._kept_awake_s + KEEP_AWAKE_EVERY_S:
                self._kept_awake_s = self.now()
                self._patient.keep_awake()
            if self.now() > self._screens_checked_s + CHECK_SCREENS_EVERY_S:
                self.check_screens()
            self.sleep(min(POLL_S, left_s))
        return press

    def check_screens(self) -> None:
        """Raises `ScreensChanged` unless each screen has the place and size that it began with."""
        self._screens_checked_s = self.now()
        if self._monitors() != self._first_monitors:
            raise ScreensChanged

    def _time_flips(self, wait_s: float) -> float:
        times_s = []
        for _ in range(FLIPS_TIMED + 1):
            self.sleep(wait_s)
            self.flip()
            times_s.append(self.now())
        return median(after - before for before, after in pairwise(times_s))

    def _pressed(self, press: Press) -> None:
        if press.at_px and not self._keyboard.clicks_count:
            return
        if press.at_px and press.key == CLICK:
            press = Press(self.page.key_at(press.at_px) or CLICK, press.at_px)
        self._presses.append(press)

    def _uncover(self) -> None:
        self._uncovered = True

    def _redraw_examiner(self) -> None:
        if self._examiner and self._examiner_page:
            self._examiner.draw(self._examiner_page)
            self._examiner.flip(self._examiner_page)


def _setting_up_page(size_px: tuple[int, int]) -> Page:
    """What the examiner's window shows until a session has a panel for it."""
    page = Page("setting up", size_px)
    page.text("Setting up", 0, -40, 34)
    page.text(
        "Follow the steps on the patient’s screen. The keys work from here too.", 0, 20, 20, SOFT
    )
    return page
