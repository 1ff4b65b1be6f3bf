"""Timing and tables for every benchmark."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"


def public_data_folder():
    """The folder named on the command line, or else the usual one. Exits if it is absent."""
    folder = Path(sys.argv[1]) if sys.argv[1:] else PUBLIC_DATA
    if not folder.is_dir():
        print(f"Skipped: the public trial files are not in {folder}.")
        sys.exit()
    return folder


def seconds(action, repeats=1):
    """The time of each repeat. `action` is given the repeat's number."""
    times = []
    for number in range(repeats):
        start = time.perf_counter()
        action(number)
        times.append(time.perf_counter() - start)
    return np.array(times)


def python_s(*arguments, repeats=1):
    """The median time of a fresh Python process."""
    command = [sys.executable, *map(str, arguments)]
    times = seconds(lambda _: subprocess.run(command, check=True, capture_output=True), repeats)
    return float(np.median(times))


def bedside_s(*arguments, repeats=1):
    return python_s("-m", "bedside_app", *arguments, repeats=repeats)


def table(title, headings, rows):
    print(f"\n### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
