import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from PyQt6.QtWidgets import QApplication

from bedside_app.rendering.qt import WINDOWLESS_PLATFORM

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")

collect_ignore = ["windows"]  # scripts/test-windows runs these


@pytest.fixture(scope="session", autouse=True)
def application():
    """A process has one Qt application, and the one that text shaping starts has no widgets."""
    return QApplication(["test", "-platform", WINDOWLESS_PLATFORM])


@pytest.fixture
def shared_data():
    """Public data kept beside the checkout, never in it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def bedside(tmp_path):
    """Runs the real command with no display, and a home folder of its own."""

    def run(*arguments, stdin=""):
        env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        env |= {"XDG_DATA_HOME": str(tmp_path / "home"), "COLUMNS": "200"}
        command = [sys.executable, "-m", "bedside_app", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, env=env)

    return run
