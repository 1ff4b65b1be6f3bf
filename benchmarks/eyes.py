"""What an eye tracker and brief dots do for a patient who looks at the dots. Eyes are simulated."""

import json
import sys
import tempfile
import time
from contextlib import closing

import numpy as np

from bedside_app import Session, display
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Presenter, movie_of
from bedside_app.display.tracking import TrackerChoice
from bedside_app.display.watching import EyeWatch
from benchmarks.common import table
from tests.display.fakes import calibration_for
from tests.support.eyes import Eyes, open_gaze_server
from tests.support.xvfb import virtual_screen

TIMED_TRIALS = 25


def time_trial(window, session, tracker):
    """The trial's worst lateness, and the time that each step spent on the gaze."""
    pages = PatientPages(
        settings=session.settings,
        language=session.info.wording(),
        calibration=calibration_for(window.size_px),
        mode="keys",
        banner=None,
    )
    presenter, trial, judging_s = Presenter(window, pages, ()), session.next_trial(), []
    watch = EyeWatch(window, session, pages, presenter, tracker)
    if watch.has_trouble() or not watch.ready_for(trial):
        raise RuntimeError("The mock tracker was starved. Run this on an idle computer.")

    def eyes_left():
        start_s = time.perf_counter()
        watch.left_cross()
        judging_s.append(time.perf_counter() - start_s)
        return False

    movie = movie_of(trial, session.settings)
    showing = presenter.show_dots(trial, movie, strict=False, eyes_left=eyes_left)
    return showing.late_s, float(np.median(judging_s))


def probe_frames(port):
    """In a window: trials without a tracker and with one, in turn."""
    session, times = Session.start("x", "right", data_dir=None, protocol="screen"), []
    while (trial := session.next_trial()).kind != "test":
        session.answer(trial.correct_choice)
    with display.open_window(session.settings) as window:
        for _ in range(TIMED_TRIALS + 1):
            without = time_trial(window, session, None)
            with closing(TrackerChoice("opengaze", port).open()) as tracker:
                times.append((without, time_trial(window, session, tracker)))
    return times[1:]  # The first pair fills the caches.


def frames():
    with (
        open_gaze_server(Eyes(calibration_for(), rate_hz=150)) as server,
        tempfile.TemporaryDirectory() as home,
        virtual_screen(home) as screen,
    ):
        probe = screen.python("-m", "benchmarks.eyes", server.port)
        times_ms = 1000 * np.array(json.loads(screen.finish(probe, patience_s=300)[0]))
    rows = [
        [name, *np.percentile(late_ms, [50, 90]).tolist(), float(np.median(judging_ms))]
        for name, (late_ms, judging_ms) in zip(
            ("None", "150 Hz"), times_ms.transpose(1, 2, 0), strict=True
        )
    ]
    headings = ["Tracker", "Worst step of a trial, median ms", "90th ms", "Judging a step, ms"]
    table(
        f"Lateness in {TIMED_TRIALS} trials each (target: no worse with a tracker)", headings, rows
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(probe_frames(int(sys.argv[1]))))
    else:
        frames()
