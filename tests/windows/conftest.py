"""Runs the unpacked bundle under Wine, on a virtual screen. scripts/test-windows prepares both."""

import os
import re
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest
from PIL import Image
from Xlib import X, display, error

from tests.support.xvfb import VirtualScreen, virtual_screen

SCREENSHOTS = Path(__file__).parents[2] / "dist" / "screenshots"
MONITOR_PX = (1366, 768)


class WindowsLaptop(VirtualScreen):
    """A new Windows account, with a window manager to hand each new window the keyboard."""

    patience_s = 180

    def switch_on(self, monitors):
        self.monitors = monitors
        self.bundle = Path(os.environ["BEDSIDE_BUNDLE"])
        prefix = Path(self.env["HOME"]) / "prefix"
        self.env["WINEPREFIX"] = str(prefix)
        subprocess.run(
            ["bash", "-ec", 'copy_prefix "$BEDSIDE_WINE_TEMPLATE"'], env=self.env, check=True
        )
        [account] = (each for each in prefix.glob("drive_c/users/*") if each.name != "Public")
        self.data_dir = account / "AppData" / "Local" / "bedside"
        # Another program's Python must not reach the bundle's.
        self.env |= {"PYTHONHOME": r"C:\Other", "PYTHONPATH": r"C:\Other"}
        if monitors > 1:
            self.split_into_monitors(*[MONITOR_PX[0]] * monitors)
        self.window_manager = subprocess.Popen(
            ["openbox"], env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        self.wait_until(lambda: self._wmctrl("-m"), "the window manager")

    def switch_off(self):
        subprocess.run(["wineserver", "--kill"], env=self.env)
        self.window_manager.kill()
        self.window_manager.wait()

    def run(self, program, *arguments):
        """Start a program of the bundle, as a double click does when there are no arguments."""
        return self.start("wine64", self.bundle / program, *arguments)

    def run_python(self, *arguments):
        with_parent = Path(__file__).with_name("with_parent.py")
        return self.run("python/python.exe", "-I", with_parent, "-I", *arguments)

    def windows(self):
        """The ID of each window, by its title."""
        rows = (line.split(maxsplit=3) for line in self._wmctrl("-l").splitlines())
        return {row[3]: int(row[0], 16) for row in rows if len(row) == 4}

    def titles(self, pattern="."):
        return [title for title in self.windows() if re.search(pattern, title)]

    def focus(self, title):
        """A user would not click on it first: the window must take the keyboard by itself."""
        self.wait_until(
            lambda: self.xdotool("getactivewindow").strip() == str(self.windows().get(title)),
            f"the window {title!r} to have the keyboard",
        )

    def place_of(self, title):
        """The left, top, width and height of a window's inside."""
        with closing(display.Display(self.name)) as connection:
            window = connection.create_resource_object("window", self.windows()[title])
            corner, size = (
                connection.screen().root.translate_coords(window, 0, 0),
                window.get_geometry(),
            )
        return corner.x, corner.y, size.width, size.height

    def monitor_of(self, title):
        left, _, width, _ = self.place_of(title)
        return (left + width // 2) // MONITOR_PX[0]

    def picture_of(self, title):
        """What OpenGL last showed in one of the session's windows.

        pyglet draws in a child window. Wine keeps such a window's picture off the screen, and
        Debian's Wine 8 then fails to copy it there, so it is read from where Wine keeps it.
        """
        size = self.place_of(title)[2:]
        with closing(display.Display(self.name)) as connection:
            for holder in connection.screen().root.query_tree().children:
                # Any other window may close while it is being looked at.
                with suppress(error.BadWindow, error.BadDrawable):
                    if _size(holder) != (1, 1):
                        continue
                    for kept in holder.query_tree().children:
                        if _size(kept) == size:
                            pixels = kept.composite_name_window_pixmap()
                            data = pixels.get_image(0, 0, *size, X.ZPixmap, 0xFFFFFF).data
                            return Image.frombytes("RGB", size, data, "raw", "BGRX")
        pytest.fail(f"Wine keeps no picture for {title!r}")

    def screenshot(self):
        picture = super().screenshot()
        for title in self.titles("^Bedside: "):
            picture.paste(self.picture_of(title), self.place_of(title)[:2])
        return picture

    def photograph(self, name):
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        self.screenshot().save(SCREENSHOTS / f"{self.monitors}-screen-{name}.png")

    def _wmctrl(self, *arguments):
        command = ["wmctrl", *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout


def _size(window):
    geometry = window.get_geometry()
    return geometry.width, geometry.height


@pytest.fixture
def laptop(request, tmp_path):
    """With one screen or, as the parameter says, more."""
    monitors = getattr(request, "param", 1)
    size = (monitors * MONITOR_PX[0], MONITOR_PX[1])
    with virtual_screen(tmp_path, size, WindowsLaptop) as laptop:
        laptop.switch_on(monitors)
        try:
            yield laptop
        finally:
            laptop.switch_off()
