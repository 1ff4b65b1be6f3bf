"""The desk as an examiner uses it: a real window, real keys and clicks."""

import os
import signal

import psutil
import pytest

from bedside_app.domain.events import Answered, answers
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from tests.support import desk_keys
from tests.support.xvfb import virtual_screen, write_config


@pytest.fixture
def screen(tmp_path):
    with virtual_screen(tmp_path) as screen:
        yield screen


def begin_session(screen, tmp_path):
    config = write_config(tmp_path / "quick.yaml")
    desk = screen.bedside("--data-dir", tmp_path / "données", "--config", config)
    desk_keys.fill_in(screen, "007")
    desk_keys.choose_touch(screen)
    desk_keys.start(screen)
    screen.focus("Bedside: calibrate card")
    screen.calibrate()
    screen.go_on_to("answer 0")
    return desk


def test_from_the_desk_through_a_session_to_the_report(screen, tmp_path):
    last_opened = screen.stand_in_for_the_browser()
    begin_session(screen, tmp_path)
    screen.key("left")
    screen.wait_for_page("answer 1")
    screen.key("p")
    screen.wait_for_page("paused")
    screen.key("space")
    screen.wait_for_page("answer 1")
    screen.click(screen.size[0] / 2, screen.size[1] * 0.27)
    screen.wait_for_page("answer 2")
    screen.key("u")
    screen.wait_for_page("paused")
    screen.key("escape")
    screen.wait_for_page("stop")
    screen.key("y")
    desk_keys.acknowledge_the_end(screen)

    def report_is_opened():
        desk_keys.open_report(screen)
        return last_opened()

    opened = screen.wait_until(report_is_opened, "the report")
    with Database(tmp_path / "données") as database:
        [listing] = list_sessions(database)
        record = Record(database, listing)
        assert (listing.patient, listing.lesion_side, listing.ending) == ("007", "right", "stopped")
        assert (record.info.details.age, record.info.details.days_since_stroke) == (71, 12)
        assert [event.mode for event in record.events if isinstance(event, Answered)] == [
            "keys",
            "touch",
        ]
        assert len(answers(record.events)) == 1
        assert record.calibrations[0]["width_px"] == screen.size[0]
        assert opened.endswith(f"{listing.id}/report-1.html")
        assert "007" in (database.folder.reports(listing.id) / "report-1.html").read_text()


def test_the_desk_outlives_a_crash_of_the_patients_window(screen, tmp_path):
    desk = begin_session(screen, tmp_path)
    screen.key("left")
    screen.wait_for_page("answer 1")
    [window] = psutil.Process(desk.pid).children()
    os.kill(window.pid, signal.SIGKILL)

    desk_keys.acknowledge_the_end(screen)
    desk_keys.resume(screen)
    screen.focus("Bedside: distance")
    assert screen.go_on_to(r"answer \d+") == "answer 1"
    assert desk.poll() is None
