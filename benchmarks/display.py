"""Making dots, drawing frames, memory over a battery, and the wait for the first screen.

Runs on virtual screens with software rendering, so it needs Xvfb and xdotool.
"""

import gc
import json
import sys
import tempfile
import time
from statistics import median

import numpy as np
import psutil

from bedside_app import Session, display
from bedside_app.display.page import Dots
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.playback import Projection
from bedside_app.domain import movies
from bedside_app.domain.languages import language_files, load_language
from bedside_app.domain.settings import load_settings, with_config_words
from bedside_app.rendering.fonts import require_font
from benchmarks.common import seconds, table
from tests.display.fakes import calibration_for
from tests.support.xvfb import QUICK, virtual_screen

TENFOLD = {"stimulus": {"dots_per_deg2": 20}}
SIZES = [(1366, 768), (2560, 1600)]
FRAMES = 600


def milliseconds(action, repeats):
    return np.percentile(1000 * seconds(action, repeats), [50, 99]).tolist()


def making_dots():
    rows = []
    for settings in (load_settings(), load_settings(TENFOLD)):
        stimulus = settings.stimulus
        shape = (stimulus.step_count, stimulus.dot_count)

        def noise(seed, shape=shape):
            rng = np.random.default_rng(seed)
            return np.sqrt(rng.random(shape)) * np.exp(2j * np.pi * rng.random(shape))

        noise_ms = milliseconds(noise, 300)[0]
        for name, task in settings.tasks.items():
            answer = next(iter(task.choices))

            def make(seed, arguments=(settings, name, task.easiest, answer)):
                return movies.moving(*arguments, seed)

            median_ms, worst_ms = milliseconds(make, 200)
            rows.append([name, stimulus.dot_count, median_ms, worst_ms, median_ms / noise_ms])
    headings = ["Task", "Dots", "Median ms", "99th percentile ms", "× bare NumPy noise"]
    table("Making one trial's dots (target: 5 ms)", headings, rows)


def probe_frames():
    """In a window: our frames and DotStim's, each drawn to completion, and then the flip."""
    rows = []
    for settings in (load_settings(), load_settings(TENFOLD)):
        with display.open_window(settings) as window:
            rows.append(_time_frames(window, settings))
    return rows


def _time_frames(window, settings):
    from psychopy import visual
    from pyglet import gl

    calibration = display.assumed_calibration(window)
    pages = PatientPages(
        settings=settings,
        language=with_config_words(load_language(), settings),
        calibration=calibration,
    )
    page, movie = pages.fixation("dots"), movies.sample(settings, next(iter(settings.tasks)))
    for field in ("right", "left"):
        projection = Projection.for_trial(calibration, field, settings)
        projection.add_reference_lines(page, movie)
    steps = [Dots(xy, projection.dot_px) for xy in projection.to_px(movie.intervals[0])]
    peer = visual.DotStim(
        window._patient.psychopy,
        nDots=settings.stimulus.dot_count,
        dotSize=projection.dot_px,
        fieldSize=settings.stimulus.aperture_deg * calibration.px_per_deg,
        fieldShape="circle",
    )
    times = {"ours": [], "peer": [], "flip": []}
    # In turns, so that a busy moment strikes both alike.
    for index in range(FRAMES):
        for name in ("ours", "peer"):
            gl.glFinish()
            start = time.perf_counter()
            if name == "ours":
                window.draw(page, steps[index % len(steps)])
            else:
                peer.draw()
            gl.glFinish()
            drawn = time.perf_counter()
            window.flip()
            times[name].append(drawn - start)
            times["flip"].append(time.perf_counter() - drawn)
    ours, peer, flip = (1000 * np.percentile(times[name], [50, 99]) for name in times)
    blocks = []
    for _ in range(2):
        for index in range(FRAMES // 4):
            window.draw(page, steps[index % len(steps)])
            window.flip()
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    kept = (blocks[1] - blocks[0]) / (FRAMES // 4)
    size = "×".join(map(str, window.size_px))
    return [size, settings.stimulus.dot_count, *ours, peer[1], ours[1] / peer[1], flip[0], kept]


def probe_languages():
    """In a fresh process: loading Qt, and then each language's first lesson page."""
    settings, calibration, rows = load_settings(), calibration_for(), []
    for code in language_files():
        start = time.perf_counter()
        language = with_config_words(load_language(code), settings)
        require_font(language)
        checked = time.perf_counter()
        pages = PatientPages(settings=settings, language=language, calibration=calibration)
        pages.teaching("", "coherence", control=False, answer="up")
        made = time.perf_counter()
        pages.answer("", "coherence")
        times = np.diff([start, checked, made, time.perf_counter()])
        rows.append([language.english_name, *(1000 * times).tolist()])
    return rows


def probe_memory():
    """In a window: every trial of a full battery, with the memory in use at each answer."""
    hurried = QUICK | {"display": {"fixation_s": 0, "feedback_s": 0}}
    settings, rng, samples = load_settings(hurried), np.random.default_rng(0), []

    def respond(trial):
        samples.append((psutil.Process().memory_info().rss / 1e6, sys.getallocatedblocks()))
        sees = trial.level > settings.tasks[trial.task].assumed_normal
        return trial.correct_choice if sees else str(rng.choice(trial.choices))

    with (
        tempfile.TemporaryDirectory() as folder,
        Session.start("x", "left", data_dir=folder, simulated=True, config=settings) as session,
        display.open_window(settings) as window,
    ):
        calibration = display.assumed_calibration(window)
        display.run_session(window, session, calibration, responder=respond, abridged=False)
    marks = np.linspace(0, len(samples) - 1, 5).astype(int).tolist()
    return [[mark + 1, *samples[mark]] for mark in marks]


def run_probe(name, size):
    with tempfile.TemporaryDirectory() as home, virtual_screen(home, size) as screen:
        return json.loads(
            screen.finish(screen.python("-m", "benchmarks.display", name), patience_s=900)[0]
        )


def first_screen():
    with tempfile.TemporaryDirectory() as home, virtual_screen(home) as screen:
        # Compiled once, as an install does it.
        screen.env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": home}
        ours, bare = [], []
        for attempt in range(4):
            start = time.perf_counter()
            process = screen.bedside("run", "--patient", "x", "--lesion-side", "left")
            if not attempt:  # which also fills every cache, and is not counted
                screen.calibrate()
            screen.wait_for_page("start|distance")
            ours.append(time.perf_counter() - start)
            process.kill()
            process.wait()
            start = time.perf_counter()
            screen.finish(screen.python("-c", "import psychopy.visual"))
            bare.append(time.perf_counter() - start)
    ours_s, bare_s = median(ours[1:]), median(bare[1:])
    headings = ["`bedside run` s", "Bare import of psychopy.visual s", "Ratio"]
    table("First patient screen (target: 3 s)", headings, [[ours_s, bare_s, ours_s / bare_s]])


def main():
    making_dots()
    table(
        "Drawing a frame (target: 4 ms at the 99th percentile)",
        [
            "Screen",
            "Dots",
            "Median ms",
            "99th ms",
            "DotStim 99th ms",
            "Ratio",
            "Flip median ms",
            "Blocks kept per frame",
        ],
        [row for size in SIZES for row in run_probe("frames", size)],
    )
    table(
        "Memory over a full battery (target: flat, under 500 MB)",
        ["Trial", "Resident MB", "Python's live blocks"],
        run_probe("memory", SIZES[0]),
    )
    table(
        "Setting a language's pages (the first row includes loading Qt)",
        ["Language", "Read and check fonts ms", "First lesson page ms", "Answer page ms"],
        run_probe("languages", SIZES[0]),
    )
    first_screen()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        probes = {"frames": probe_frames, "languages": probe_languages, "memory": probe_memory}
        print(json.dumps(probes[sys.argv[1]]()))
    else:
        main()
