"""The real `Window` over a scripted surface and a clock that never really waits."""

import datetime
import math
import re
from typing import NamedTuple

from bedside_app.display.keys import Press
from bedside_app.display.window import Window
from bedside_app.domain.calibration import Calibration

WAITING_PAGES = "start|rest|instruction|control instruction|reminder|done"
STALL = "stall"
CLOSE = "close"
KEYBOARD_AWAY, KEYBOARD_BACK = "keyboard away", "keyboard back"


class After(NamedTuple):
    """An action that comes so long after its page appears."""

    delay_s: float
    action: object


def calibration_for(size_px=(1366, 768)):
    return Calibration(
        screen="test",
        width_px=size_px[0],
        height_px=size_px[1],
        px_per_cm=size_px[0] / 31,
        distance_cm=60,
        date=datetime.date(2026, 3, 1),
    )


class FakeSurface:
    def __init__(self, size_px, shown):
        self.size_px, self._shown, self.pages = size_px, shown, []

    def listen(self, *, pressed, interrupted, closed, uncovered, focused, display_changed):
        self.press, self.close = pressed, closed
        self.focus, self.change_display = focused, display_changed

    def dispatch_events(self):
        pass

    def keep_awake(self):
        pass

    def draw(self, page, dots=None):
        pass

    def flip(self, page):
        if not self.pages or self.pages[-1] is not page:
            self.pages.append(page)
            self._shown(page)


class FakeWindow(Window):
    """Follows a script. Each entry is a pattern for a page's name, and what to do when it appears.

    Off the script, it goes on from every waiting page and lets `respond` answer the trials.
    """

    def __init__(self, settings, script=(), *, respond=None, size_px=(1366, 768), second=False):
        self.script, self._respond, self.time_s, self._idle_s = list(script), respond, 0.0, 0.0
        self.patient = FakeSurface(size_px, self._shown)
        self.examiner = FakeSurface((1200, 700), self._shown_to_examiner) if second else None
        self.pages_during_panel_updates = []
        self._stalling, self._delayed = False, []
        self.monitors = [(0, 0, *size_px)]
        super().__init__(settings, 0, self.patient, self.examiner, [], lambda: [*self.monitors])

    def now(self):
        return self.time_s

    def sleep(self, duration_s):
        self.time_s += max(0, duration_s)
        self._idle_s += max(0, duration_s)
        while self._delayed and self._delayed[0][0] <= self.time_s:
            self._do(self._delayed.pop(0)[1])
        assert self._idle_s < 60, f"Stuck on {self.page.name}, with {self.script} to go"

    def pages(self, pattern):
        return [page for page in self.patient.pages if re.fullmatch(pattern, page.name)]

    def words(self, pattern):
        return " ".join(self.pages(pattern)[-1].words)

    def _shown_to_examiner(self, _):
        self.pages_during_panel_updates.append(self.page.name)

    def _shown(self, page):
        self._idle_s = 0
        if self.script and re.fullmatch(self.script[0][0], page.name):
            for action in self.script.pop(0)[1:]:
                self._do(action)
        elif self._respond and re.fullmatch(WAITING_PAGES, page.name):
            self._do(self.settings.examiner_keys.go_on)
        elif self._respond and page.name.startswith("answer"):
            self._do(self._respond())

    def _do(self, action):
        if isinstance(action, After):
            self._delayed.append((self.time_s + action.delay_s, action.action))
        elif action == CLOSE:
            self.patient.close()
        elif action in (KEYBOARD_AWAY, KEYBOARD_BACK):
            self.patient.focus(action == KEYBOARD_BACK)
        elif callable(action):
            self._do(action(self.page))
        elif action == STALL:
            self._stalling = True
        elif action:
            self.patient.press(action if isinstance(action, Press) else Press(action))

    def draw(self, page, dots=None):
        if self._stalling:
            self._stalling, self.time_s = False, self.time_s + 0.2
        super().draw(page, dots)


class RefreshingWindow(FakeWindow):
    """A flip takes `flip_s`, and then waits for the next refresh unless `hz` is None.

    `dropped()` says how many more refreshes it misses.
    """

    def __init__(self, settings, hz, *, flip_s=0.001, dropped=lambda: 0, **window):
        self.hz, self.flip_s, self.dropped = hz, flip_s, dropped
        self.flips_s, self.dots = [], []
        super().__init__(settings, **window)

    def draw(self, page, dots=None):
        self.dots.append(dots)
        super().draw(page, dots)

    def flip(self):
        self.time_s += self.flip_s
        if self.hz:
            self.time_s = (math.ceil(self.time_s * self.hz) + self.dropped()) / self.hz
        self.flips_s.append(self.time_s)
        super().flip()


def click(key):
    """A click in the middle of the button for a key."""

    def on(page):
        x, y, _, _ = page.buttons[key]
        return Press("", (x * page.unit_px, y * page.unit_px))

    return on
