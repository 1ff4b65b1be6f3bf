"""Commands, the desk and the Python interface, for a clinic and for ten clinics."""

import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from bedside_app import Session
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from benchmarks.clinic import fill_clinic
from benchmarks.common import bedside_s, python_s, seconds, table
from tests.support.patients import attentive
from tests.support.xvfb import virtual_screen

SIZES = tuple(map(int, sys.argv[1:3])) or (200, 2000)
BARE_QT = (
    "from PyQt6.QtWidgets import *; a = QApplication([]); w = QWidget();"
    " w.setWindowTitle('Bedside'); w.show(); a.exec()"
)


def window_s(home, *arguments):
    with virtual_screen(home) as screen:
        times = []
        for _ in range(5):
            start, process = time.perf_counter(), screen.python(*arguments)
            screen.wait_until(lambda: screen.titles("^Bedside$"), "the desk")
            times.append(time.perf_counter() - start)
            process.kill()
            process.wait()
            while screen.titles():
                time.sleep(0.01)
        return float(np.median(times))


def commands(scratch, folder):
    data = "--data-dir", folder
    with Database(folder) as database:
        search_s = float(np.median(seconds(lambda _: list_sessions(database, search="0012"), 5)))
    return {
        "`bedside --help`": (0.3, bedside_s("--help", repeats=7)),
        "`bedside list`": (0.6, bedside_s("list", *data, repeats=7)),
        "Search, in the desk or from Python": (0.5, search_s),
        "Desk on screen": (1.5, window_s(scratch, "-m", "bedside_app", *data)),
        "`bedside label`": ("", bedside_s("label", "00001", "frontal", *data, repeats=3)),
        "`bedside demo --terminal`": ("", bedside_s("demo", "--terminal", *data)),
        "`bedside train`, from the records": (
            "",
            bedside_s("train", "--out", scratch / "m.json", *data),
        ),
        "`bedside backup`": ("", bedside_s("backup", scratch / "copy", *data)),
        "`bedside erase`": ("", bedside_s("erase", "00002", "--yes", *data)),
        "`bedside merge`, of that backup": (
            "",
            bedside_s("merge", backup := next((scratch / "copy").iterdir()), "--yes", *data),
        ),
        "`bedside restore`": ("", bedside_s("restore", backup, "--yes", *data)),
    }


def slowest_answers(scratch, folder):
    """For each job that runs beside a session: what became of it, and the slowest answer in ms."""
    jobs = {
        "nothing": (),
        "backup": ("backup", scratch / "beside"),
        "export": ("export", "--format", "csv", "--out", scratch / "csv"),
        "label": ("label", "00003", "frontal"),
        "correct": ("correct", "s0000000007", "--lesion-side", "left"),
        "erase": ("erase", "00004", "--yes"),
    }
    for name, job in jobs.items():
        command = ("-m", "bedside_app", *job, "--data-dir", folder)
        respond, times = attentive(600), []
        with Session.start("beside", "right", data_dir=folder, seed=0) as session:
            process = subprocess.Popen(
                [sys.executable, *(command if job else ("-c", "import time; time.sleep(3)"))],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            while process.poll() is None and (trial := session.next_trial()):
                choice = respond(trial)
                times += [*seconds(lambda _, choice=choice: session.answer(choice, 0.8))]
                time.sleep(0.1)
        yield name, "refused" if process.wait() else "ran", len(times), float(1000 * max(times))


def engine_ms(folder, protocol):
    """99th percentiles over whole sessions."""
    answering, predicting, undoing = [], [], []
    for seed in range(1 if protocol == "standard" else 4):
        respond = attentive(500 + seed, contra=1 + seed % 3)
        with Session.start(
            "timed", "right", data_dir=folder, protocol=protocol, seed=seed
        ) as session:
            while trial := session.next_trial():
                choice = respond(trial)
                answering += [*seconds(lambda _, choice=choice: session.answer(choice, 0.8))]
                if trial.index % 10 == 0:
                    predicting += [*seconds(lambda _: session.result())]
            undoing += [*seconds(lambda _: session.undo())]
    return [float(1000 * np.percentile(times, 99)) for times in (answering, predicting, undoing)]


def bare_commit_ms(scratch):
    with closing(sqlite3.connect(scratch / "bare.sqlite", isolation_level=None)) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS log (n)")
        times = seconds(lambda n: connection.execute("INSERT INTO log VALUES (?)", (n,)), 1000)
    return float(1000 * np.percentile(times, 99))


def main():
    by_size, engine, beside = [], [], []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            fill_clinic(scratch / "data", size, seed=size)
            by_size.append(commands(scratch, scratch / "data"))
            for protocol in ("screen", "standard"):
                times, bare = engine_ms(scratch / "data", protocol), bare_commit_ms(scratch)
                engine.append((protocol, f"{size:,}", *times, bare, f"{times[0] / bare:.1f}x"))
            beside += [(f"{size:,}", *row) for row in slowest_answers(scratch, scratch / "data")]
            bare_qt_s = window_s(scratch, "-c", BARE_QT)
    bare_s = python_s("-c", "import typer", repeats=7)
    rows = []
    for what, (target, small_s) in by_size[0].items():
        large_s, baseline_s = by_size[1][what][1], bare_qt_s if "Desk" in what else bare_s
        rows.append((what, target, small_s, large_s, f"{large_s / baseline_s:.1f}x"))
    headings = ("Seconds", "Target", *(f"{size:,} sessions" for size in SIZES), "Over baseline")
    table("Commands and the desk", headings, rows)
    print(f"\nBaselines: importing Typer, {bare_s:.2f} s; an empty Qt window, {bare_qt_s:.2f} s.")
    headings = ("Sessions", "Beside the session", "It", "Answers", "Slowest answer, ms")
    table("A session beside upkeep", headings, beside)
    engine += [
        (name, "none kept", *engine_ms(None, name), "", "") for name in ("screen", "standard")
    ]
    headings = ("Protocol", "Sessions", "Answer to next trial", "Prediction", "Undo at the end")
    table(
        "The engine: ms, 99th percentile", (*headings, "Bare commit", "Answer over commit"), engine
    )


if __name__ == "__main__":
    main()
