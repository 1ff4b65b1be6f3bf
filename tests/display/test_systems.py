"""What differs between systems. Windows itself is tested under Wine, in tests/windows."""

import json
from itertools import permutations
from pathlib import Path
from types import SimpleNamespace

import pytest

from bedside_app.display.keys import WHEEL_DOWN, WHEEL_UP
from bedside_app.display.page import Page
from bedside_app.display.systems import LONGEST_REFRESH_WAIT_S, numbered_screens
from bedside_app.domain.settings import load_settings
from tests.display.fakes import FakeWindow
from tests.support.xvfb import virtual_screen

# The key's place on a US keyboard, what the layout makes of it, and what Bedside must hear.
MAC_KEYS = [
    ("p", "\N{CYRILLIC SMALL LETTER ZE}", ["p"]),
    ("2", "é", ["2"]),
    ("1", "&", ["1"]),
    ("q", "a", ["a"]),  # French: a Latin letter is the one printed on its key
    ("z", "y", ["y"]),  # German
    ("SECTION", "§", []),
    ("LEFT", "\uf702", ["left"]),
]


@pytest.fixture(scope="module")
def on_macos(tmp_path_factory):
    with virtual_screen(tmp_path_factory.mktemp("macos")) as screen:
        keys = json.dumps([key[:2] for key in MAC_KEYS])
        process = screen.python(Path(__file__).with_name("probe_macos.py"), keys)
        return json.loads(screen.finish(process)[0])


def test_on_macos_a_flip_waits_for_the_refresh_but_not_for_one_that_never_comes(on_macos):
    assert on_macos["visible window"] >= 0.05
    assert on_macos["hidden window"] >= LONGEST_REFRESH_WAIT_S
    assert "minimised panel" in on_macos  # its flip returned


def test_on_macos_every_layout_has_the_digits_and_the_examiners_letters(on_macos):
    assert on_macos["keys"] == {character: heard for _, character, heard in MAC_KEYS}
    assert on_macos["positions"] == {name: [name] for name in on_macos["positions"]}


def test_only_an_upright_scroll_turns_the_wheel(on_macos):
    assert on_macos["scrolls"] == [[WHEEL_UP], [WHEEL_DOWN], [], [], []]


LISTEN = """
import subprocess
from bedside_app import display
from bedside_app.domain.settings import load_settings

with display.open_window(load_settings()) as window:
    for layout in ("ru", "fr"):
        subprocess.run(["setxkbmap", layout], check=True)
        for position in ("33", "11", "24"):  # P, 2 and Q on a US keyboard
            subprocess.run(["xdotool", "key", position], check=True)
            print(window.wait().key)
"""


def test_on_linux_too_every_layout_has_the_digits_and_the_examiners_letters(tmp_path):
    with virtual_screen(tmp_path) as screen:
        # X goes back to its first layout when xdotool's own keyboard is first used.
        screen.key("shift")
        heard = screen.finish(screen.python("-c", LISTEN))[0].split()
    assert heard == ["p", "2", "q", "p", "2", "a"]


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_screens_have_the_same_numbers_in_whatever_order_the_system_lists_them(system):
    main, left, right = (SimpleNamespace(x=x, y=0) for x in (0, -1920, 1366))
    for listed in permutations([main, left, right]):
        assert numbered_screens(listed, system) == [main, left, right]


def test_on_linux_the_main_screen_need_not_be_at_the_origin():
    main, left = SimpleNamespace(x=1920, y=0), SimpleNamespace(x=0, y=0)
    assert numbered_screens([main, left], "linux") == [main, left]


def test_the_screen_is_kept_awake_all_through_a_long_rest():
    window, times_s = FakeWindow(load_settings()), []
    window.patient.keep_awake = lambda: times_s.append(window.now())
    window.show(Page("rest", window.size_px))
    window.wait(timeout_s=55)
    assert times_s == pytest.approx([0, 10, 20, 30, 40, 50], abs=0.1)


DOCTOR = """
import sys
{fault}
sys.argv = ["bedside", "doctor"]
import bedside_app.__main__
"""


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        ("sys.modules['six'] = None", "The Python module six"),
        ("import os; os.environ['DISPLAY'] = ':none'", "The display does not answer"),
        ("import pyglet.gl; pyglet.gl.gl_info.get_version = lambda: '1.1.0'", "needs OpenGL 2"),
    ],
)
def test_the_doctor_names_the_true_cause_when_no_window_opens(tmp_path, fault, remedy):
    with virtual_screen(tmp_path) as screen:
        output, errors = screen.python("-c", DOCTOR.format(fault=fault)).communicate(timeout=60)
    assert remedy in output, errors
    assert ("OpenGL" in output) == ("OpenGL" in remedy)
