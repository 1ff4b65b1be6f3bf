"""One PsychoPy window that draws pages and dots. Importing this needs a display."""

# ruff: noqa: E402 (PsychoPy and pyglet read their options as they are imported)

import math
import os
import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

# Leaves the user's own PsychoPy plugins out of this process.
os.environ["PSYCHOPYNOPACKAGES"] = "1"

import pyglet
from psychopy import logging, prefs

# PsychoPy hands this to Windows as it is. With True (1), Windows would still resample the dots on
# any monitor that is scaled differently from the main one.
PER_MONITOR_DPI_AWARE = 2
prefs.hardware["highDPI"] = PER_MONITOR_DPI_AWARE
logging.console.setLevel(logging.CRITICAL)
# PsychoPy turns this off too, but only after pyglet has wrapped every OpenGL call in a check.
pyglet.options["debug_gl"] = False

from psychopy import visual
from pyglet import gl

from bedside_app.display import systems, win32
from bedside_app.display.keys import CLICK, DRAG, WHEEL_DOWN, WHEEL_UP, WINDOW_CLOSED, Press
from bedside_app.display.page import Dots, Page
from bedside_app.display.screens import Monitor
from bedside_app.display.sprites import Sprite
from stimuli.settings import StimulusSettings

MASK_TEXELS = 64
X_DESTROY_NOTIFY = 17


def key_name(symbol: int) -> str:
    """PsychoPy's name for a key: `left`, `a`, `1`, `num_1`."""
    name = str(pyglet.window.key.symbol_string(symbol)).lower().lstrip("_")
    return "return" if name == "enter" else name


def known_keys() -> set[str]:
    symbols = vars(pyglet.window.key).items()
    return {key_name(symbol) for name, symbol in symbols if name.isupper() and type(symbol) is int}


class Surface:
    """The patient's full screen or, given `size_px`, the examiner's ordinary window."""

    def __init__(
        self, screen: int, stimulus: StimulusSettings, size_px: tuple[int, int] | None = None
    ) -> None:
        self._stimulus = stimulus
        listed = pyglet.canvas.get_display().get_screens()
        self.psychopy = visual.Window(
            size=size_px or (800, 600),
            screen=listed.index(systems.numbered_screens(listed)[screen]),
            fullscr=size_px is None,
            allowGUI=size_px is not None,
            waitBlanking=size_px is None,
            color=[stimulus.background_grey] * 3,
            colorSpace="rgb1",
            units="pix",
            title="Bedside",
            checkTiming=False,
            gammaErrorPolicy="ignore",
            autoLog=False,
        )
        self._handle = self.psychopy.winHandle
        systems.adapt_window(self.psychopy, vsync=size_px is None)
        # PsychoPy's own handler would resize the picture of whichever window drew last.
        self._handle.push_handlers(on_resize=lambda *_: pyglet.event.EVENT_HANDLED)
        width, height = self.psychopy.frameBufferSize
        self.size_px = (int(width), int(height))
        # On a Retina screen, PsychoPy's `pix` and the pointer count points of two pixels.
        self._point_px = 2 if self.psychopy.useRetina else 1
        self._textures: WeakKeyDictionary[Sprite, Any] = WeakKeyDictionary()
        self._dot_arrays: dict[tuple[int, float], Any] = {}
        self._name_and_pointer: tuple[str, bool] | None = None

    def listen(
        self,
        *,
        pressed: Callable[[Press], None],
        interrupted: Callable[[str], None],
        closed: Callable[[], None],
        uncovered: Callable[[], None],
        focused: Callable[[bool], None],
        display_changed: Callable[[], None],
    ) -> None:
        """Uses pyglet's events, because PsychoPy's miss a quick tap and repeat a held key."""
        handled = pyglet.event.EVENT_HANDLED

        def on_key_press(symbol: int | None, modifiers: int) -> Any:
            if symbol is None:  # macOS, for a key that pyglet has no name for
                return handled
            if key_name(symbol) == "c" and modifiers & pyglet.window.key.MOD_CTRL:
                interrupted("Ctrl-C")
            else:
                pressed(Press(key_name(symbol)))
            return handled

        def pointer(name: str, x: float, y: float) -> Any:
            width, height = self.size_px
            pressed(Press(name, (x * self._point_px - width / 2, height / 2 - y * self._point_px)))
            return handled

        def on_mouse_scroll(x: float, y: float, right: float, up: float) -> Any:
            # A sideways scroll on a trackpad also strays a little up or down.
            if abs(up) <= abs(right):
                return handled
            return pointer(WHEEL_UP if up > 0 else WHEEL_DOWN, x, y)

        def on_close() -> Any:
            closed()
            return handled

        def on_destroyed(_: Any) -> None:
            self._handle._mapped = False  # or closing it would wait for it to disappear
            interrupted(WINDOW_CLOSED)

        if sys.platform == "linux":
            # Another program can destroy a window unasked, and pyglet does not notice.
            self._handle._event_handlers[X_DESTROY_NOTIFY] = on_destroyed
        elif sys.platform == "win32":
            win32.on_display_change(self._handle, display_changed)
        self._handle.push_handlers(
            on_key_press=on_key_press,
            on_close=on_close,
            on_expose=uncovered,
            on_activate=lambda: focused(True),
            on_deactivate=lambda: focused(False),
            on_mouse_press=lambda x, y, *_: pointer(CLICK, x, y),
            on_mouse_drag=lambda x, y, *_: pointer(DRAG, x, y),
            on_mouse_scroll=on_mouse_scroll,
            # PsychoPy would keep these in buffers that nothing here empties.
            on_text=lambda _: handled,
            on_text_motion=lambda _: handled,
            on_mouse_release=lambda *_: handled,
        )

    def dispatch_events(self) -> None:
        self._handle.dispatch_events()

    def keep_awake(self) -> None:
        systems.keep_awake(self._handle)

    def draw(self, page: Page, dots: Dots | None = None) -> None:
        self._make_current()
        self._draw_marks(page)
        if dots is not None:
            array = self._dot_array(len(dots.xy_px), dots.diameter_px)
            array.xys = dots.xy_px / self._point_px
            array.draw()

    def flip(self, page: Page) -> None:
        """Shows what was drawn, and puts the page's name in the window's title."""
        self._make_current()
        self.psychopy.flip()
        if self._name_and_pointer != (page.name, page.shows_pointer):
            self._name_and_pointer = (page.name, page.shows_pointer)
            self._handle.set_caption(f"Bedside: {page.name}")
            self._handle.set_mouse_visible(page.shows_pointer)

    def close(self) -> None:
        self.dispatch_events()
        self._make_current()
        self._dot_arrays.clear()
        self._textures.clear()
        self.psychopy.close()

    def _make_current(self) -> None:
        """pyglet switches to a window that is moved or resized, and PsychoPy does not notice."""
        if gl.current_context is not self._handle.context:
            self._handle.switch_to()
        self.psychopy._setCurrent()

    def _draw_marks(self, page: Page) -> None:
        width, height = self.size_px
        light = self._stimulus.background_grey > 0.5
        gl.glPushMatrix()
        gl.glTranslatef(-1, 1, 0)
        gl.glScalef(2 / width, -2 / height, 1)
        gl.glEnable(gl.GL_BLEND)
        for mark in page.marks:
            texture = self._texture(mark.sprite)
            gl.glColor4f(*(mark.ink.on_light if light else mark.ink.on_dark), mark.ink.opacity)
            texture.blit(mark.left_px, mark.top_px)
        gl.glPopMatrix()

    def _texture(self, sprite: Sprite) -> Any:
        if sprite not in self._textures:
            image = Image.new("RGBA", sprite.coverage.size, "white")
            image.putalpha(sprite.coverage)
            data = pyglet.image.ImageData(*image.size, "RGBA", image.tobytes())
            self._textures[sprite] = data.get_texture()
        return self._textures[sprite]

    def _dot_array(self, count: int, diameter_px: float) -> Any:
        """Discs with an edge one pixel soft, which is what lets them sit between pixels."""
        if (count, diameter_px) not in self._dot_arrays:
            side_px = math.ceil(diameter_px) + 2
            axis = ((np.arange(MASK_TEXELS) + 0.5) / MASK_TEXELS - 0.5) * side_px
            coverage = np.clip(diameter_px / 2 + 0.5 - np.hypot(*np.meshgrid(axis, axis)), 0, 1)
            self._dot_arrays[count, diameter_px] = visual.ElementArrayStim(
                self.psychopy,
                nElements=count,
                xys=np.zeros((count, 2)),
                sizes=side_px / self._point_px,
                colors=[2 * self._stimulus.dot_grey - 1] * 3,
                elementTex=None,
                elementMask=2 * coverage - 1,
                texRes=MASK_TEXELS,
                autoLog=False,
            )
        return self._dot_arrays[count, diameter_px]


def monitors() -> list[Monitor]:
    """The screens that are attached at this moment, in the order of their numbers."""
    display = pyglet.canvas.get_display()
    display._screens = None  # On Linux, pyglet would give its first answer for ever.
    screens = systems.numbered_screens(display.get_screens())
    return [Monitor(each.x, each.y, each.width, each.height) for each in screens]
