"""Finds the screens and opens the window. PsychoPy is imported only then."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from bedside_app.display.screens import second_screen
from bedside_app.domain.errors import BedsideError

if TYPE_CHECKING:
    from bedside_app.display.window import Window
    from bedside_app.domain.settings import Settings

SIGNALS = {"SIGINT": "Ctrl-C", "SIGTERM": "terminated", "SIGHUP": "terminal closed"}
EXAMINER_WINDOW_SHARE = 0.85  # of the second screen's width and height
OPENGL_ERRORS = {"ContextException", "GLException", "NoSuchConfigException"}
OPENGL_MODULES = ("pyglet.gl", "psychopy.visual.backends", "psychopy.visual.shaders")
USE_THE_DESKTOP = "Run Bedside from the laptop's own desktop."


def has_display() -> bool:
    """Whether a window could be opened. On Linux it needs X11, or Wayland's XWayland."""
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


@contextmanager
def open_window(settings: Settings, screen: int = 0) -> Iterator[Window]:
    """The full-screen window on the screen of that number, counted from 0."""
    if not has_display():
        raise BedsideError(
            f"There is no display to open the window on: DISPLAY is not set. {USE_THE_DESKTOP}"
        )
    with ExitStack() as stack:
        interruptions = stack.enter_context(_collecting_signals())
        with _explaining_failure():
            from bedside_app.display import surface
            from bedside_app.display.window import Window

            _check_keys(settings, surface.known_keys())
            monitors = surface.monitors()
            if not 0 <= screen < len(monitors):
                numbers = " or ".join(map(str, range(len(monitors))))
                raise BedsideError(f"There is no screen {screen}. Use screen {numbers}.")
            examiner = None
            if (other := second_screen(monitors, screen)) is not None:
                width = round(EXAMINER_WINDOW_SHARE * monitors[other].width)
                height = round(EXAMINER_WINDOW_SHARE * monitors[other].height)
                examiner = surface.Surface(other, settings.stimulus, (width, height))
                stack.enter_context(closing(examiner))
            # Opened last, so that it has the keyboard.
            patient = stack.enter_context(closing(surface.Surface(screen, settings.stimulus)))
        yield Window(settings, screen, patient, examiner, interruptions, surface.monitors)


def _check_keys(settings: Settings, known: set[str]) -> None:
    keys = {f"examiner_keys.{action}": key for action, key in settings.examiner_keys}
    keys["display.saw_nothing_key"] = settings.display.saw_nothing_key
    for name, task in settings.tasks.items():
        keys |= {f"tasks.{name}.choices.{a}.key": c.key for a, c in task.choices.items()}
    for setting, key in keys.items():
        if key not in known:
            raise BedsideError(
                f"{setting}: no key is called {key!r}. "
                "Names are in lower case, such as a, 1, num_1, f1, left, space or return."
            )


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except BedsideError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise BedsideError(f"Cannot open the window ({cause}). {_remedy_for(error)}") from None


def _remedy_for(error: Exception) -> str:
    """Advice that suits the kind of error, and the module that raised it."""
    # pyglet's errors are known by name, since importing them is what may have failed.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    raised_in = frame.f_globals.get("__name__", "")
    if isinstance(error, ModuleNotFoundError):
        return f"The Python module {error.name} is missing. Install or unpack Bedside again."
    if "NoSuchDisplayException" in kinds:
        return f"The display does not answer. {USE_THE_DESKTOP}"
    if isinstance(error, ImportError):
        return "A library that it needs cannot be loaded. See the page on installing Bedside."
    if isinstance(error, OSError) and error.filename:
        return f"Bedside must be able to read and write {error.filename}."
    if kinds & OPENGL_ERRORS or raised_in.startswith(OPENGL_MODULES):
        return (
            "It needs OpenGL 2. Install the graphics driver from the laptop's maker, "
            "and do not use a remote desktop."
        )
    return "Bedside does not know the cause. Please report this message."


@contextmanager
def _collecting_signals() -> Iterator[list[str]]:
    """Collects signals for the window to act on, so that none interrupts a save."""
    interruptions: list[str] = []
    with ExitStack() as stack:
        for name, reason in SIGNALS.items():
            if hasattr(signal, name) and threading.current_thread() is threading.main_thread():
                number = getattr(signal, name)
                before = signal.signal(number, lambda *_, why=reason: interruptions.append(why))
                stack.callback(signal.signal, number, before)
        yield interruptions
