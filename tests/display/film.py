"""Run on a virtual screen: sits a short battery with real keys, and films every step.

The pixels come from the X server, not from PsychoPy. Writes the dots found in them as JSON.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import ImageGrab
from scipy import ndimage

from bedside_app import Session, display
from bedside_app.domain.settings import load_settings
from tests.display.fakes import calibration_for

# The usual 0.15 degrees a step, in less time, and three trials near the easiest level.
CONFIG = {
    "stimulus": {"step_s": 0.005, "speed_deg_s": 30, "interval_s": 0.02},
    "tasks": {"speed": {"stimulus": {"gap_s": 0.005}}},
    "staircase": {"steps_log10": [0.01], "min_trials": 3, "max_trials": 3},
    "checks": {"max_imbalance": 2},
    "display": {"fixation_s": 0, "feedback_s": 0, "max_late_s": 600},
}


def blobs():
    """The centre of each bright patch in pixels, right and down, with its width and height."""
    screen = ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).getchannel(0)
    # Searching only the box around the bright pixels is several times faster.
    left, top, *_ = box = screen.point(lambda value: value > 30).getbbox()
    light = np.asarray(screen.crop(box))
    labels, count = ndimage.label(light > 30)
    rows, columns = np.nonzero(light > 30)
    owner, weight = labels[rows, columns] - 1, light[rows, columns] - 26.0
    total = np.bincount(owner, weight, count)
    centres = [np.bincount(owner, weight * (axis + 0.5), count) / total for axis in (columns, rows)]
    sizes = [(x.stop - x.start, y.stop - y.start) for y, x in ndimage.find_objects(labels)]
    return np.c_[left + centres[0], top + centres[1], sizes].tolist()


class Camera:
    def __init__(self, window, session):
        self.window, self.session, self.trials = window, session, {}
        self._flip, self._last = window.flip, None
        window.flip = self.flip

    def flip(self):
        self._flip()
        page, trial = self.window.page, self.session.next_trial()
        is_new, self._last = page is not self._last, page
        if page.name.startswith("dots") and trial.kind != "practice":
            about = {key: getattr(trial, key) for key in ("task", "test", "kind", "part", "level")}
            self.trials.setdefault(trial.index, about | {"frames": []})["frames"].append(blobs())
        elif is_new and page.name.startswith("answer"):
            key = self.session.settings.tasks[trial.task].choices[trial.correct_choice].key
            self.trials.get(trial.index, {})["key"] = key
            subprocess.run(["xdotool", "key", "--delay", "0", key.capitalize()], check=True)
        elif is_new and ("space" in page.buttons or page.name in ("rest", "done")):
            subprocess.run(["xdotool", "key", "--delay", "0", "space"], check=True)


if __name__ == "__main__":
    folder, settings = Path(sys.argv[1]), load_settings(CONFIG)
    with (
        Session.start("film", "right", data_dir=folder, seed=2, config=settings) as session,
        display.open_window(settings) as window,
    ):
        camera = Camera(window, session)
        display.run_session(window, session, calibration_for(window.size_px))
    (folder / "film.json").write_text(json.dumps({"id": session.id, "trials": camera.trials}))
