"""Redraws docs/images: `uv run python scripts/pictures.py`. The screenshots need Xvfb."""

import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from bedside_app.domain.settings import load_settings  # noqa: E402
from scripts.task_overview import task_overview  # noqa: E402
from tests.support.filled_ward import fill_ward  # noqa: E402
from tests.support.xvfb import virtual_screen, write_config  # noqa: E402

IMAGES = ROOT / "docs" / "images"


def save(screen, name):
    picture = screen.screenshot()
    picture.crop(picture.getbbox()).save(IMAGES / f"{name}.png", optimize=True)


def photograph_a_session(screen, home):
    config = write_config(home / "patient.yaml", {"display": {"max_late_s": 30}})
    screen.bedside(
        *("run", "--patient", "example", "--lesion-side", "right", "--seed", 1),
        *("--response-mode", "touch", "--task", "coherence", "--config", config),
    )
    screen.wait_for_page("calibrate card")
    save(screen, "window-calibration")
    screen.calibrate()
    screen.go_on_to("instruction")
    screen.xdotool("sleep", 0.7)  # into the first example
    save(screen, "window-instruction")
    screen.go_on_to("answer 0")
    save(screen, "window-answer")


def photograph_the_desk(screen, home):
    """The patients are simulated, as their IDs say, and their records are thrown away."""
    fill_ward(home / "ward", prefix="simulated")
    screen.bedside("--data-dir", home / "ward")
    screen.focus("Bedside")
    screen.xdotool("mousemove", *screen.size)
    for name, keys in (
        ("desk-patients", ["Home"]),
        ("desk-follow-up", ["Return"]),
        ("desk-patient", ["Escape", "Down", "Return"]),
        ("desk-new", ["alt+v"]),
    ):
        screen.key(*keys)
        screen.xdotool("sleep", 8)  # the desk gives no sign that a page is filled
        save(screen, name)


def photograph_the_demo(screen, _):
    screen.bedside("demo", "--seed", 1)
    for _ in range(3):
        screen.wait_for_page(r"dots \d+")
        screen.wait_for_page("panel")
    save(screen, "window-panel")


if __name__ == "__main__":
    (IMAGES / "tasks.png").write_bytes(task_overview(load_settings()))
    for photograph in (photograph_the_desk, photograph_a_session, photograph_the_demo):
        with tempfile.TemporaryDirectory() as home, virtual_screen(home) as screen:
            photograph(screen, Path(home))
