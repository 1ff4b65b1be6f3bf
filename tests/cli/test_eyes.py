"""A tracked session in the real window, against a mock Open Gaze server.

A busy machine can starve the server, so each step goes on until it has what it needs.
"""

import re

from bedside_app import Session
from bedside_app.domain import events
from bedside_app.domain.equipment import summarise_equipment
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from tests.display.fakes import calibration_for
from tests.support.eyes import Eyes, open_gaze_server
from tests.support.xvfb import QUICK, virtual_screen, write_config

WAITING = "distance|start|rest|instruction|control instruction|reminder|paused|tracker"


class Examiner:
    """Goes on from every page that waits, and answers each trial rightly or else pauses it."""

    def __init__(self, screen, folder):
        self.screen, self.folder = screen, folder

    def sessions(self):
        """Newest first."""
        with Database(self.folder) as database:
            records = [Record(database, each) for each in list_sessions(database)]
            return [Session(record.info, record.events) for record in records]

    def go_on_until(self, what, condition, *, answering=True):
        def step():
            page = self.screen.wait_for_page(f"{WAITING}|brief dots|done|answer \\d+")
            session = self.sessions()[0]
            if condition(page, session):
                return True
            trial = session.next_trial()
            assert trial, f"The session ended before {what}."
            if re.fullmatch(WAITING, page):
                self.screen.key("space")
            elif page == f"answer {trial.index}":
                choices = session.settings.tasks[trial.task].choices
                self.screen.key(choices[trial.correct_choice].key if answering else "p")
            return False

        self.screen.wait_until(step, what)


def last_answer(*, tracked):
    def holds(_, session):
        given = [each for each in events.answers(session.log) if each.trial.field != "centre"]
        return bool(given) and (given[-1].gaze_deg is not None) == tracked

    return holds


def test_a_tracked_session_survives_a_dropped_connection_and_goes_on_with_brief_dots(tmp_path):
    folder, eyes = tmp_path / "records", Eyes(calibration_for(), noise_deg=0.3, blinks_per_min=10)
    config = write_config(tmp_path / "quick.yaml", QUICK | {"stimulus": {"interval_s": 0.5}})
    with open_gaze_server(eyes) as server, virtual_screen(tmp_path) as screen:
        screen.patience_s, examiner = 180, Examiner(screen, folder)
        run = screen.bedside(
            *("run", "--patient", "007", "--lesion-side", "right"),
            *("--tracker", f"opengaze:{server.port}", "--data-dir", folder, "--config", config),
        )
        screen.calibrate()
        examiner.go_on_until("a tracked answer", last_answer(tracked=True))
        server.state = "dropping"
        examiner.go_on_until("the message", lambda page, _: page == "tracker")
        examiner.go_on_until("an answer by eye", last_answer(tracked=False))
        server.state, eyes.restless = "working", True
        examiner.go_on_until("the offer", lambda page, _: page == "brief dots", answering=False)
        screen.key("return")
        screen.wait_for_page("start")
        screen.close_window()
        printed, _ = screen.finish(run)
    brief, full = examiner.sessions()
    assert (full.info.brief, brief.info.brief, brief.info.patient) == (False, True, "007")
    summary = summarise_equipment(full.log)
    assert summary.breaks_caught >= 8 and summary.tracker_failures
    assert 0 < summary.tracked_trials < summary.trials
    assert brief.id in printed and len(list(folder.rglob("report-1.html"))) == 2
