"""Checks that this computer can run a session, and says how to mend what cannot."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bedside_app import display
from bedside_app.display.tracking import TrackerChoice
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.settings import Settings, load_settings
from bedside_app.domain.wording import count
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.scoring.prediction import load_model, model_basis, stimulus_mismatch

_MIN_FREE_MB = 100
TRACKER_CHECK_S = 2.0
_MIN_SAMPLES_PER_S = 25
_MIN_SHARE_SEEN = 0.7


class Diagnosis(NamedTuple):
    part: str
    well: bool
    words: str  # what was found and, for a fault, its remedy


def diagnose(
    folder: DataFolder,
    *,
    config: Path | None,
    model: Path | None,
    screen: int,
    tracker: str | None,
) -> Iterator[Diagnosis]:
    choice = None if tracker is None else TrackerChoice.parse(tracker)
    chosen = folder.config(config)
    try:
        settings = load_settings(chosen)
        yield Diagnosis("Config", True, str(chosen or "The shipped settings."))
    except BedsideError as error:
        settings = load_settings()
        yield Diagnosis("Config", False, f"{error}. Correct that file, or move it aside.")
    yield _attempt("Data folder", lambda: _data_folder(folder))
    yield _attempt("Model", lambda: _model(folder.model(model), settings))
    yield from _screen(settings, folder, screen)
    if choice:
        yield check_tracker(choice)


def check_tracker(choice: TrackerChoice) -> Diagnosis:
    """Listens to the tracker for a moment. It passes only if somebody sits in front of it."""
    return _attempt("Eye tracker", lambda: _tracker(choice))


def _tracker(choice: TrackerChoice) -> str:
    with closing(choice.open()) as tracker:
        if not tracker.problem:
            time.sleep(TRACKER_CHECK_S)
        if tracker.problem:
            raise BedsideError(tracker.problem)
        samples = tracker.read()
    per_s = len(samples) / TRACKER_CHECK_S
    if per_s < _MIN_SAMPLES_PER_S:
        raise BedsideError(
            f"It sends {per_s:.0f} samples a second, too few to catch a look. "
            "Check its cable, and close other programs."
        )
    seen = sum(sample.position is not None for sample in samples) / len(samples)
    found = f"It sends about {per_s:.0f} samples a second, and saw eyes in {seen:.0%} of them."
    if seen < _MIN_SHARE_SEEN:
        raise BedsideError(f"{found} Sit in front of it, and aim it with its own program.")
    return found


def _attempt(part: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(part, True, check())
    except BedsideError as error:
        return Diagnosis(part, False, str(error))
    except OSError as error:
        return Diagnosis(part, False, f"The system refused: {error}")


def _data_folder(folder: DataFolder) -> str:
    root = folder.root.absolute()
    existing = next(path for path in (root, *root.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise BedsideError(f"Cannot write in {existing}. Allow it, or choose another --data-dir.")
    if (free_mb := shutil.disk_usage(existing).free // 10**6) < _MIN_FREE_MB:
        raise BedsideError(f"Only {free_mb} MB is free for {root}. Free {_MIN_FREE_MB} MB or more.")
    with Database(root) as database, database.transaction():
        return f"{root} holds {count(len(list_sessions(database)), 'session')}, undamaged."


def _model(path: Path | None, settings: Settings) -> str:
    remedy = "Choose another with `bedside model --use FILE` or `bedside model --reference`"
    try:
        model = load_model(path)
    except BedsideError as error:
        raise BedsideError(f"{error} {remedy}.") from None
    if mismatch := stimulus_mismatch(model, settings.stimulus_signature()):
        raise BedsideError(f"{mismatch} {remedy}, or put those settings back.")
    return f"{path or 'The reference model'}. {model_basis(model)}"


def _screen(settings: Settings, folder: DataFolder, screen: int) -> Iterator[Diagnosis]:
    try:
        found = display.check_screen(settings, folder, screen)
    except BedsideError as error:
        yield Diagnosis("Display", False, str(error))
        for part in ("Timing", "Calibration"):
            yield Diagnosis(part, False, "Not checked, since no window opened.")
        return
    rate = f"{found.refresh_hz:.0f} Hz" if found.refresh_hz else "no vsync, so paced by the clock"
    yield Diagnosis("Display", True, f"{found.size_px[0]}×{found.size_px[1]} pixels, {rate}.")
    worst_ms = found.worst_late_s * 1000
    timing = f"{found.late_steps} of {found.steps} steps late (worst {worst_ms:.0f} ms)."
    yield Diagnosis("Timing", not found.uneven, found.uneven or timing)
    if found.calibration and not found.misfit:
        made = f"Made on {found.calibration.date}, for {found.calibration.distance_cm:g} cm."
        yield Diagnosis("Calibration", True, made)
    else:
        problem = found.misfit or "This screen has none at this resolution."
        remedy = "Calibrate it on the desk, or with `bedside calibrate`."
        yield Diagnosis("Calibration", False, f"{problem} {remedy}")
