"""A therapist's whole session on Windows, from a double click on Bedside, with real keys."""

import json
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader
from scipy import ndimage

from bedside_app.domain.events import ScreenMeasured, Voided, answers
from bedside_app.domain.settings import load_settings
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from tests.support import desk_keys
from tests.support.xvfb import QUICK, write_config


def wait_for_drawing(laptop, page):
    """A page is mostly the dots' background, with some marks on it."""
    background = 255 * load_settings().stimulus.background_grey

    def is_drawn():
        grey = np.asarray(laptop.picture_of(f"Bedside: {page}").convert("L"))
        return 0.7 < np.mean(np.abs(grey - background) < 2) < 0.9999

    laptop.wait_for_page(page)
    laptop.wait_until(is_drawn, f"the picture of {page!r}")


def answer_trials(laptop, numbers):
    for number in numbers:
        laptop.go_on_to(f"answer {number}")
        laptop.key("left")
    laptop.go_on_to(f"answer {number + 1}")


def stop(laptop):
    laptop.key("escape")
    laptop.wait_for_page("stop")
    laptop.key("y")
    desk_keys.acknowledge_the_end(laptop)


@pytest.mark.parametrize("laptop", [1, 2], ids=["one screen", "two screens"], indirect=True)
def test_from_a_double_click_through_a_stop_and_a_resume_to_the_report(laptop):
    patients = laptop.monitors - 1
    last_opened = laptop.stand_in_for_the_browser()
    laptop.data_dir.mkdir(parents=True)
    write_config(laptop.data_dir / "config.yaml")

    laptop.run("Bedside.exe")
    desk_keys.fill_in(laptop, "007")
    assert laptop.titles() == [desk_keys.TITLE]  # and no console
    if patients:
        desk_keys.choose_the_second_screen(laptop)
    laptop.photograph("desk")
    desk_keys.start(laptop)
    laptop.focus("Bedside: calibrate card")
    wait_for_drawing(laptop, "calibrate card")
    if patients:
        wait_for_drawing(laptop, "setting up")
    laptop.photograph("calibration")
    laptop.calibrate()
    answer_trials(laptop, range(3))
    wait_for_drawing(laptop, "answer 3")
    assert laptop.monitor_of("Bedside: answer 3") == patients
    if patients:
        wait_for_drawing(laptop, "live panel")
        assert laptop.monitor_of("Bedside: live panel") == 0
    laptop.photograph("answer")
    stop(laptop)

    desk_keys.resume(laptop)
    laptop.focus("Bedside: distance")
    laptop.go_on_to("start")
    wait_for_drawing(laptop, "start")
    laptop.photograph("resumed")
    answer_trials(laptop, range(3, 5))
    stop(laptop)

    opened = laptop.wait_until(lambda: desk_keys.open_report(laptop) or last_opened(), "the report")
    laptop.photograph("result")
    with Database(laptop.data_dir) as database:
        [listing] = list_sessions(database)
        record = Record(database, listing)
        assert (listing.patient, listing.lesion_side, listing.ending) == ("007", "right", "stopped")
        assert [event.late_s >= 0 for event in answers(record.events)] == [True] * 5
        assert sum(isinstance(event, ScreenMeasured) for event in record.events) == 2
        assert record.calibrations[0]["width_px"] == laptop.size[0] / laptop.monitors
        assert record.calibrations[0]["screen"].endswith(f"screen {patients}")
        report = database.folder.reports(listing.id) / opened.rpartition("/")[2]
        assert "007" in report.read_text(encoding="utf-8")

    laptop.finish(laptop.run("python/Scripts/bedside.exe", "report", "007", "--pdf"))
    pdf = max(report.parent.glob("*.pdf"))
    assert "007" in PdfReader(pdf).pages[0].extract_text()


def count_dots(laptop):
    grey = np.asarray(laptop.picture_of("Bedside: dots 0").convert("L"))
    return ndimage.label(grey > 128)[1]


def test_the_dots_show_until_another_program_takes_the_keyboard_and_a_click_returns_it(laptop):
    laptop.data_dir.mkdir(parents=True)
    # The dots last until they are interrupted, and no lateness can fail them.
    endless = {"stimulus": {"interval_s": 49}, "display": QUICK["display"] | {"max_late_s": 600}}
    write_config(laptop.data_dir / "config.yaml", endless)
    patient = "--patient", "007", "--lesion-side", "right", "--task", "coherence"
    session = laptop.run("python/Scripts/bedside.exe", "run", *patient)
    laptop.focus("Bedside: calibrate card")
    laptop.calibrate()
    laptop.go_on_to("dots 0")
    laptop.wait_until(lambda: 120 < count_dots(laptop) < 160, "157 dots, of which a few touch")
    laptop.photograph("dots")

    with laptop.another_program():
        wait_for_drawing(laptop, "paused")
        laptop.photograph("keyboard-lost")
        laptop.click(683, 190)
        laptop.focus("Bedside: paused")
    laptop.key("escape")
    laptop.wait_for_page("stop")
    laptop.key("y")
    laptop.finish(session)
    with Database(laptop.data_dir) as database:
        events = Record(database, *list_sessions(database)).events
    assert [event.cause for event in events if isinstance(event, Voided)] == ["keyboard_lost"]
    assert not answers(events)


@pytest.mark.parametrize("laptop", [2], ids=["two screens"], indirect=True)
def test_touches_input_methods_the_screen_saver_and_a_change_of_display(laptop):
    probe = laptop.run_python(Path(__file__).with_name("probe_messages.py"))
    assert json.loads(laptop.finish(probe)[0]) == {
        "landing": [["left", [-200, 100]]],
        "staying": [["<drag>", [-200, 100]]],
        "lifting": [],
        "hovering": [],
        "press and hold is off": True,
        "has an input method": ["plain"],
        "screen saver starts": False,
        "monitor turns off": False,
        "monitor turns on": True,
        "window closes": True,
        "display change": [["<display changed>", None]],
    }
