"""A virtual screen with real keys, clicks and screenshots. Every wait is for a condition.

The patient's window names what it shows in its title, such as "Bedside: rest" or
"Bedside: answer 12" (12 answers so far), and `wait_for_page` waits on that.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
import yaml
from PIL import ImageGrab

if sys.platform == "linux":  # Xlib is installed nowhere else.
    from Xlib import X, display, protocol
    from Xlib.ext.randr import MonitorInfo
    from Xlib.protocol import rq

PATIENCE_S = 60
# Short trials that a busy machine cannot fail.
QUICK = {
    "stimulus": {"interval_s": 0.1},
    "tasks": {"speed": {"stimulus": {"gap_s": 0.05}}},
    "display": {"fixation_s": 0.02, "feedback_s": 0.02, "max_late_s": 30},
}


def write_config(path, config=QUICK):
    path.write_text(yaml.safe_dump(config))
    return path


class VirtualScreen:
    patience_s = PATIENCE_S

    def __init__(self, name, size, home):
        self.name, self.size = name, size
        self.env = {k: v for k, v in os.environ.items() if k != "WAYLAND_DISPLAY"} | {
            "DISPLAY": name,
            "HOME": str(home),
            "XDG_DATA_HOME": str(home / "data"),
            # Rebuilding the caches of fonts and shaders would cost every test seconds.
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "QT_QPA_PLATFORM": "xcb",
            "COLUMNS": "200",
        }
        self.processes = []

    def python(self, *arguments):
        return self.start(sys.executable, *arguments)

    def start(self, *command):
        """Start a program on this screen. It is ended with the screen, if it still runs then."""
        process = subprocess.Popen(
            list(map(str, command)),
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self.processes.append(process)
        return process

    def bedside(self, *arguments):
        return self.python("-m", "bedside_app", *arguments)

    def finish(self, process, patience_s=None):
        """Wait for a process to succeed, and give what it printed to stdout and to stderr."""
        out, errors = process.communicate(timeout=patience_s or self.patience_s)
        assert process.returncode == 0, errors
        return out, errors

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def key(self, *keys):
        """By X's names, or by config.yaml's."""
        named = ("left", "right", "up", "down", "escape", "return")
        self.xdotool("key", *(key.capitalize() if key in named else key for key in keys))

    def type(self, text):
        self.xdotool("type", "--", text)

    def click(self, x, y):
        self.xdotool("mousemove", round(x), round(y), "click", 1)

    def stand_in_for_the_browser(self):
        """Returns a function that gives what the system was last asked to open, or ''."""
        home = Path(self.env["HOME"])
        (home / "opened").touch()
        (home / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > {home}/opened\n')
        (home / "xdg-open").chmod(0o700)
        self.env["PATH"] = f"{home}:{self.env['PATH']}"
        return lambda: (home / "opened").read_text().strip()

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self.name)

    def titles(self, pattern="."):
        found = self.xdotool("search", "--onlyvisible", "--name", pattern, "getwindowname", "%@")
        return found.splitlines()

    def wait_until(self, condition, what):
        deadline = time.monotonic() + self.patience_s
        while not (result := condition()):
            if self.processes and all(p.poll() is not None for p in self.processes):
                outcome = self.processes[-1].returncode, *self.processes[-1].communicate()
                pytest.fail(f"The program ended before {what}: {outcome}")
            if time.monotonic() > deadline:
                pytest.fail(f"Gave up waiting for {what}; the windows are {self.titles()}")
            time.sleep(0.01)
        return result

    def focus(self, title):
        """There is no window manager here to hand a new window the keyboard."""
        self.wait_until(lambda: self.titles(f"^{title}$"), f"the window {title!r}")
        self.xdotool("search", "--onlyvisible", "--name", f"^{title}$", "windowfocus", "--sync")

    def wait_for_page(self, pattern):
        """Wait for a page whose whole name matches, and give that name."""

        def match():
            names = (title.removeprefix("Bedside: ") for title in self.titles("^Bedside: "))
            return next((name for name in names if re.fullmatch(pattern, name)), None)

        return self.wait_until(match, f"the page {pattern!r}")

    def calibrate(self):
        """Accept the card's first size and the usual distance."""
        for page in ("calibrate card", "calibrate distance"):
            self.wait_for_page(page)
            self.key("return")

    def go_on_to(self, pattern):
        """Press Space through the pages that wait for the examiner, up to the page wanted."""
        waiting, passed = "distance|start|rest|instruction|control instruction|reminder", ""
        while True:
            page = self.wait_for_page(f"(?!{passed}$)(?:{waiting}|{pattern})")
            if re.fullmatch(pattern, page):
                return page
            self.key("space")
            passed = page

    @contextmanager
    def another_program(self):
        """Its small window has the keyboard from when this is entered."""
        with closing(display.Display(self.name)) as connection:
            window = connection.screen().root.create_window(
                0, 0, 20, 20, 0, X.CopyFromParent, override_redirect=True
            )
            window.map()
            window.set_input_focus(X.RevertToParent, X.CurrentTime)
            connection.sync()
            yield

    def close_window(self, title_pattern="^Bedside: "):
        """Ask as a window manager's close button does."""
        found = self.xdotool("search", "--onlyvisible", "--name", title_pattern)
        with closing(display.Display(self.name)) as connection:
            window = connection.create_resource_object("window", int(found.split()[0]))
            request = protocol.event.ClientMessage(
                window=window,
                client_type=connection.intern_atom("WM_PROTOCOLS"),
                data=(32, [connection.intern_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0]),
            )
            window.send_event(request)
            connection.sync()

    def split_into_monitors(self, *widths):
        """Make side-by-side monitors of this one screen, as `xrandr --setmonitor` does."""

        class SetMonitor(rq.Request):
            """python-xlib's own request fails to pack its nested list."""

            header = (rq.Card8("opcode"), rq.Opcode(43), rq.RequestLength(), rq.Window("window"))
            _request = rq.Struct(*header, *MonitorInfo.fields)

        with closing(display.Display(self.name)) as connection:
            root = connection.screen().root
            outputs = root.xrandr_get_screen_resources().outputs
            for number, width in enumerate(widths):
                SetMonitor(
                    display=connection.display,
                    opcode=connection.display.get_extension_major("RANDR"),
                    window=root,
                    name=connection.intern_atom(f"monitor{number}"),
                    primary=number == 0,
                    automatic=False,
                    x=sum(widths[:number]),
                    y=0,
                    width_in_pixels=width,
                    height_in_pixels=self.size[1],
                    width_in_millimeters=300,
                    height_in_millimeters=170,
                    crtcs=[] if number else outputs,
                )
            connection.sync()


@contextmanager
def virtual_screen(home, size=(1366, 768), kind=VirtualScreen):
    """An X server of its own. `home` is the home folder of the programs started on it."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    geometry = f"{size[0]}x{size[1]}x24"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", geometry, "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        screen = kind(f":{int(server.stdout.readline())}", size, Path(home))
        try:
            yield screen
        finally:
            for process in screen.processes:
                process.kill()
                with suppress(ValueError, subprocess.TimeoutExpired):
                    process.communicate(timeout=5)
            server.terminate()
