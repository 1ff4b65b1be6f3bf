"""`bedside run` from end to end, in a real window with real keys."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from bedside_app.display import open_window
from bedside_app.display.screens import second_screen
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.events import Voided, answers, stop_reason
from bedside_app.domain.settings import load_settings
from bedside_app.records.calibrations import load_calibrations
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.record import load_record
from bedside_app.scoring.prediction import load_model
from bedside_app.session import Session
from tests.support.xvfb import QUICK, virtual_screen, write_config

SHORT = QUICK | {"staircase": {"min_trials": 10, "max_trials": 14}}


@pytest.fixture
def screen(tmp_path):
    with virtual_screen(tmp_path) as screen:
        yield screen


def start(screen, folder, *options, config=SHORT):
    arguments = ["--patient", "Zoë-7", "--lesion-side", "right", "--seed", 5, "--data-dir", folder]
    path = write_config(folder / "quick.yaml", config)
    process = screen.bedside("run", *arguments, "--config", path, *options)
    screen.calibrate()
    return process


def stored(folder):
    with Database(folder) as database:
        (listing,) = list_sessions(database)
        record = load_record(database, listing.id)
        assert list(DataFolder(folder).reports(listing.id).glob("*.html"))
        return record.events, record.result


def test_a_session_stopped_in_mid_battery_leaves_the_result_of_its_keys(screen, tmp_path):
    signature = load_settings(SHORT).stimulus_signature()
    model = tmp_path / "quick-model.json"
    model.write_text(load_model(None).model_copy(update={"stimulus": signature}).to_json())
    process = start(screen, tmp_path, "--model", model)
    # A twin session, given the same answers without a window, says what each trial must be.
    twin = Session.start("twin", "right", data_dir=None, seed=5, config=SHORT, model=model)
    while (trial := twin.next_trial()).test != "direction_contra" or trial.kind != "test":
        wrong = next(choice for choice in trial.choices if choice != trial.correct_choice)
        choice = trial.correct_choice if trial.level > 20 else wrong
        screen.go_on_to(f"answer {trial.index}")
        screen.key(twin.settings.tasks[trial.task].choices[choice].key)
        twin.answer(choice)

    # A key that is held down answers once. X repeats it from 0.66 s on.
    screen.go_on_to(f"answer {trial.index}")
    screen.xdotool("keydown", "Left")
    twin.answer("left")
    screen.wait_for_page(f"answer {trial.index + 1}")
    screen.xdotool("sleep", 1, "keyup", "Left")
    screen.key("escape")
    screen.wait_for_page("stop")
    screen.key("y")
    out, errors = screen.finish(process)

    twin.stop()
    events, result = stored(tmp_path)
    assert (errors, len(answers(events))) == ("", trial.index + 1)
    assert (result.tests, result.prediction) == (twin.result().tests, twin.result().prediction)
    assert sum(result.prediction.probabilities.values()) == pytest.approx(1)
    assert result.ending == "stopped"
    assert result.tests[0].test == "discontinuity_contra"
    assert 12 < result.tests[0].threshold < 40
    assert result.tests[-1].status == "not_reached"
    assert "simulated cohort" in out
    assert load_calibrations(DataFolder(tmp_path))[0].width_px == 1366


@pytest.mark.parametrize("reason", ["Ctrl-C", "window closed"])
def test_an_interruption_during_the_dots_leaves_a_result_and_a_report(screen, tmp_path, reason):
    endless = QUICK | {"stimulus": {"interval_s": 45}}
    process = start(screen, tmp_path, "--task", "coherence", config=endless)
    screen.go_on_to("dots 0")
    if reason == "Ctrl-C":
        process.send_signal(signal.SIGINT)
    else:  # Destroys the window without asking, as another program can.
        screen.xdotool("search", "--name", "^Bedside: ", "windowclose")
    assert screen.finish(process)[1] == ""
    events, result = stored(tmp_path)
    assert (answers(events), stop_reason(events), result.ending) == ([], reason, "stopped")


WAIT_FOR_INTERRUPTIONS = """
from bedside_app import display
from bedside_app.display.keys import Interrupted
from bedside_app.display.page import Page
from bedside_app.domain.settings import load_settings

for number in range(3):
    with display.open_window(load_settings()) as window:
        window.show(Page(str(number), window.size_px))
        try:
            window.wait(())
        except Interrupted as interruption:
            print(interruption)
"""


def test_the_other_ways_out_interrupt_the_window_too(screen):
    process = screen.python("-c", WAIT_FOR_INTERRUPTIONS)
    ways_out = (lambda: screen.key("ctrl+c"), process.terminate, screen.close_window)
    for number, way_out in enumerate(ways_out):
        screen.wait_for_page(str(number))
        way_out()
    assert screen.finish(process) == ("Ctrl-C\nterminated\nwindow closed\n", "")


def test_a_touch_answers_and_the_panel_is_live_on_a_second_screen(tmp_path):
    with virtual_screen(tmp_path, (2732, 768)) as screen:
        screen.split_into_monitors(1366, 1366)
        screen.xdotool("mousemove", 2000, 400)
        process = start(screen, tmp_path, "--response-mode", "touch", "--screen", 1)
        screen.go_on_to("answer 0")
        screen.wait_for_page("live panel")
        before = np.asarray(screen.screenshot().convert("L"))
        screen.click(1366 + 683, 560)
        screen.wait_for_page("answer 1")
        # Keys reach the session from the examiner's window too.
        screen.click(600, 400)
        for key, page in (("s", "skip"), ("1", "skip 1"), ("y", "instruction")):
            screen.key(key)
            screen.wait_for_page(page)
        screen.wait_until(
            lambda: (np.asarray(screen.screenshot().convert("L")) != before)[:, :1366].any(),
            "the panel to change",
        )
        screen.close_window("live panel")
        screen.wait_for_page("stop")
        screen.key("y")
        assert screen.finish(process)[1] == ""
    (answer,) = answers(stored(tmp_path)[0])
    assert (answer.choice, answer.mode) == ("uniform", "touch")


def test_a_lost_keyboard_pauses_and_a_new_screen_ends_the_sitting(screen, tmp_path):
    process = start(screen, tmp_path)
    screen.focus("Bedside: start")
    screen.go_on_to("answer 0")
    with screen.another_program():
        screen.wait_for_page("paused")
        screen.focus("Bedside: paused")
    screen.key("space")
    screen.wait_for_page("answer 0")
    screen.split_into_monitors(683, 683)
    assert "A screen was plugged in" in process.communicate(timeout=screen.patience_s)[1]
    events, result = stored(tmp_path)
    causes = [event.cause for event in events if isinstance(event, Voided)]
    assert (causes, result.ending) == (["keyboard_lost", "timing_failure"], None)


PROBE = """
import json, sys
from bedside_app import display
from bedside_app.domain.errors import BedsideError
from bedside_app.records.folder import DataFolder
from bedside_app.domain.settings import load_settings

sys.addaudithook(lambda event, details: event == "socket.connect" and print("network", details))
wrong_keys = {"examiner_keys": {"pause": "Pauze"}}, {"display": {"saw_nothing_key": "N"}}
for config, screen in (({}, 3), (wrong_keys[0], 0), (wrong_keys[1], 0)):
    try:
        display.check_screen(load_settings(config), DataFolder.at(None), screen)
    except BedsideError as error:
        print(error)
check = display.check_screen(load_settings(), DataFolder.at(None))
print(json.dumps([check.size_px, check.steps, check.calibration, check.misfit]))
"""


def test_the_screen_check_gives_facts_and_names_a_wrong_screen_or_key(screen):
    out, errors = screen.finish(screen.python("-c", PROBE))
    wrong_screen, wrong_key, wrong_case, facts = out.splitlines()
    assert wrong_screen == "There is no screen 3. Use screen 0."
    assert wrong_key.startswith("examiner_keys.pause: no key is called 'Pauze'")
    assert wrong_case.startswith("display.saw_nothing_key: no key is called 'N'")
    assert (json.loads(facts), errors) == ([[1366, 768], 21, None, None], "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_a_clear_error(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(BedsideError, match="no display"), open_window(load_settings()):
        pass


def test_asking_for_a_display_imports_nothing_heavy():
    code = "import sys, bedside_app.display as d; d.has_display(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"psychopy", "pyglet", "numpy", "pydantic"} & set(loaded)


def test_a_mirrored_screen_is_not_a_second_screen():
    laptop, mirror, beside = (0, 0, 1366, 768), (0, 0, 1920, 1080), (-1920, 0, 1920, 1080)
    assert second_screen([laptop], 0) is None
    assert second_screen([laptop, mirror], 0) is None
    assert second_screen([laptop, mirror, beside], 0) == 2
    assert second_screen([laptop, beside], 1) == 0
