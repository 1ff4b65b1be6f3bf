"""What an eye tracker and brief dots do for a patient who looks at the dots. Eyes are simulated.

A number after the name sets how many people are screened, and leaves the timing of frames out.
"""

import json
import math
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bedside_app import Session, display
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Presenter, trial_movie
from bedside_app.display.tracking import TrackerChoice
from bedside_app.display.tracking.fixation import Fixation, Judgement
from bedside_app.display.watching import EyeWatch
from bedside_app.domain.brief import with_brief_dots
from bedside_app.domain.settings import load_settings
from bedside_app.research.simulation.responder import responder
from bedside_app.research.simulation.screening import Scenario, draw_person
from benchmarks.common import table
from tests.display.fakes import calibration_for
from tests.support.eyes import SACCADE_S, DirectTracker, Eyes, open_gaze_server
from tests.support.xvfb import virtual_screen

SEED, PEOPLE, JUDGED_TRIALS, TIMED_TRIALS = 20270203, 90, 500, 25
FULL = load_settings()
BRIEF = with_brief_dots(FULL)
# From public data: how often the worst tenth of older people look, how soon, and how much higher
# thresholds are at 300 ms. The spread of the latency is assumed.
LOOKING_SHARE, LATENCY_S, LATENCY_SD_LN, BRIEF_FACTOR = 0.36, 0.227, 0.3, 1.6
# Assumed: this long at the centre of gaze gives the whole benefit, and less gives it less often.
FULL_BENEFIT_S = 0.7


class Condition(NamedTuple):
    looking_share: float
    tracker: bool = False
    brief: bool = False


CONDITIONS = {
    "Never looks": Condition(0),
    "Looks, unnoticed": Condition(LOOKING_SHARE),
    "Looks, with a tracker": Condition(LOOKING_SHARE, tracker=True),
    "Looks, with brief dots": Condition(LOOKING_SHARE, brief=True),
}


def latency_s(rng):
    return LATENCY_S * rng.lognormal(0, LATENCY_SD_LN)


def judged_trials(*, looking):
    """What the shipped code makes of noisy, blinking eyes at 60 Hz, in one-second trials."""
    rng, eyes = np.random.default_rng(SEED), Eyes(calibration_for(), SEED, blinks_per_min=15)
    now_s, judgements = 0.0, []
    tracker = DirectTracker(eyes, lambda: now_s)
    fixation = Fixation(tracker, calibration_for(), FULL.display.max_gaze_deg)
    for _ in range(JUDGED_TRIALS):
        now_s += 0.5
        while not fixation.rests_on_cross(now_s):
            now_s += 0.02
        if looking:
            eyes.look(FULL.stimulus.eccentricity_deg, now_s + latency_s(rng), 0.7)
        start_s, now_s = now_s, now_s + 1.5
        judgements.append(fixation.judge(start_s, start_s + 1, now_s))
    return judgements


def screen_one(condition, number, judged):
    """A threefold deficit on the left. The same number is the same person in every condition."""
    rng, settings = np.random.default_rng([SEED, number]), BRIEF if condition.brief else FULL
    scenario = Scenario(left=3, level=BRIEF_FACTOR if condition.brief else 1)
    patient = replace(draw_person(scenario, FULL, rng).on_a_visit(rng), looking_share=0)
    respond = responder(patient, "right", settings, rng)
    session = Session.start(
        "simulated", "right", data_dir=None, protocol="screen", seed=number, config=settings
    )
    while trial := session.next_trial():
        at_side = trial.field != "centre"
        looks = at_side and rng.random() < condition.looking_share
        tracked = at_side and condition.tracker
        gaze_deg, broke = judged[looks][rng.integers(JUDGED_TRIALS)] if tracked else Judgement()
        if broke:
            session.void(gaze_deg=gaze_deg)
            continue
        # A speed trial has two intervals, so the eyes arrive in time for the second.
        central_s = dots_s(settings, trial) - latency_s(rng) - SACCADE_S
        helps = looks and rng.random() < central_s / FULL_BENEFIT_S
        seen = replace(trial, field="centre") if helps else trial
        session.answer(respond(seen), gaze_deg=gaze_deg)
    result = session.result()
    return result.conclusion.code == "left_worse", result.minutes


def dots_s(settings, trial):
    one_s = settings.stimulus.interval_s
    return 2 * one_s + settings.tasks["speed"].stimulus["gap_s"] if trial.task == "speed" else one_s


def deficits_found(people):
    judged = {looking: judged_trials(looking=looking) for looking in (False, True)}
    rows = [
        [
            "Looking at the dots" if looking else "On the cross",
            f"{np.mean([each.broke for each in trials]):.1%}",
            f"{np.mean([each.deviation_deg is None for each in trials]):.1%}",
        ]
        for looking, trials in judged.items()
    ]
    table(f"{JUDGED_TRIALS} trials each", ["Eyes", "Voided", "Not tracked"], rows)
    rows, usual = [], None
    for name, condition in CONDITIONS.items():
        found, minutes = np.transpose([screen_one(condition, n, judged) for n in range(people)])
        usual = found if usual is None else usual
        gain = 100 * (found - usual)
        margin = 1.96 * gain.std(ddof=1) / math.sqrt(people)
        rows.append(
            [name, f"{found.mean():.0%}", f"{gain.mean():+.0f} ± {margin:.0f}", minutes.mean()]
        )
    headings = ["Patient", "Found", "Points against never looking (95%)", "Minutes"]
    table(f"The screen on {people} people with a threefold deficit", headings, rows)


def time_trial(window, session, tracker):
    """The trial's worst lateness, and the time that each step spent on the gaze."""
    pages = PatientPages(
        settings=session.settings,
        language=session.info.wording(),
        calibration=calibration_for(window.size_px),
    )
    presenter, trial, judging_s = Presenter(window, pages, ()), session.next_trial(), []
    watch = EyeWatch(window, session, pages, presenter, tracker)
    if watch.check_tracker() or not watch.wait_for_fixation(trial):
        raise RuntimeError("The mock tracker was starved. Run this on an idle computer.")

    def eyes_left():
        start_s = time.perf_counter()
        watch.check_during_dots()
        judging_s.append(time.perf_counter() - start_s)
        return False

    movie = trial_movie(trial, session.settings)
    during = presenter.show_dots(trial, movie, check_timing=False, eyes_left=eyes_left)
    return during.late_s, float(np.median(judging_s))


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
        probe = screen.python("-m", "benchmarks.eyes", "probe", server.port)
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
    match sys.argv[1:]:
        case ["probe", port]:
            print(json.dumps(probe_frames(int(port))))
        case [people]:
            deficits_found(int(people))
        case _:
            deficits_found(PEOPLE)
            frames()
