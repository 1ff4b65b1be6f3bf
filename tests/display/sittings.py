"""A session with a simulated patient, behind a window that follows a script."""

import numpy as np

from bedside_app import Session
from bedside_app.display import run_session
from bedside_app.records.database import Database
from bedside_app.records.event_rows import PROGRESS_TYPES, to_row
from bedside_app.records.record import load_record
from tests.display.fakes import FakeWindow, calibration_for
from tests.support.eyes import DirectTracker
from tests.support.patients import steady, wrong

STOP = [("rest|done", "escape"), ("stop", "y")]
SHORT_TESTS = {"staircase": {"max_trials": 16}}
ALWAYS_REST = {"minutes": {"rest_every_min": 0}}


def type_of(event):
    return to_row(event)[0]


def worse_on_the_left(trial):
    return wrong(trial) if trial.field == "left" and trial.kind == "test" else steady(trial)


class Sitting:
    """A patient who is right above the assumed normal level, and guesses below it."""

    def __init__(self, folder, *, mode="keys", protocol="paper", side="right", **start):
        self.folder, self.rng = folder, np.random.default_rng(0)
        details = {"response_mode": mode} | start.pop("details", {})
        self.session = Session.start(
            "007",
            side,
            data_dir=folder,
            seed=1,
            details=details,
            protocol=protocol,
            config=ALWAYS_REST | start.pop("config", {}),
            **start,
        )

    def choose(self, trial):
        sees = trial.level > self.session.settings.tasks[trial.task].assumed_normal
        return trial.correct_choice if sees else self.rng.choice(trial.choices)

    def key(self, _=None):
        trial = self.session.next_trial()
        return self.session.settings.tasks[trial.task].choices[self.choose(trial)].key

    def run(self, *script, responder=None, calibration=None, eyes=None, **window):
        respond = None if responder else self.key
        self.window = FakeWindow(self.session.settings, script, respond=respond, **window)
        calibration = calibration or calibration_for(self.window.size_px)
        self.tracker = eyes and DirectTracker(eyes, self.window.now)
        self.begins_again = run_session(
            self.window, self.session, calibration, responder=responder, tracker=self.tracker
        )
        assert not self.window.script
        return self

    def events(self, *types):
        """What the patient and the examiner did, as stored."""
        with Database(self.folder) as database:
            events = load_record(database, self.session.id).events
        return [e for e in events if type_of(e) in (types or PROGRESS_TYPES)]

    def names(self, pattern):
        """The names of the pages shown, without immediate repeats."""
        names = [page.name for page in self.window.pages(pattern)]
        return [name for name, before in zip(names, [None, *names], strict=False) if name != before]
