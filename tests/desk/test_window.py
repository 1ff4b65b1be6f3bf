"""The desk as an examiner uses it: a real window, real keys and clicks."""

import os
import signal

import psutil
import pytest

from bedside_app.domain.events import answers
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from tests.support.xvfb import virtual_screen, write_config


@pytest.fixture
def screen(tmp_path):
    with virtual_screen(tmp_path) as screen:
        # Stands in for the system's browser, and notes what it was asked to open.
        opener = tmp_path / "xdg-open"
        opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
        opener.chmod(0o700)
        screen.env["PATH"] = f"{tmp_path}:{screen.env['PATH']}"
        yield screen


def begin_session(screen, tmp_path):
    config = write_config(tmp_path / "quick.yaml")
    desk = screen.bedside("--data-dir", tmp_path / "données", "--config", config)
    screen.focus("Bedside")
    screen.type("007\tR\t71\t12")
    screen.key("alt+r", "T", "alt+s")
    screen.focus("Bedside: calibrate card")
    screen.calibrate()
    screen.go_on_to("answer 0")
    return desk


def acknowledge_the_end(screen):
    screen.focus("Session over")
    screen.key("return")
    screen.wait_until(lambda: not screen.titles("^Session over$"), "the message to close")
    screen.focus("Bedside")


def test_from_the_desk_through_a_session_to_the_report(screen, tmp_path):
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
    acknowledge_the_end(screen)

    def report_is_opened():
        screen.key("alt+o")  # ignored until the desk has the session's result
        return (tmp_path / "opened").exists() and (tmp_path / "opened").read_text().strip()

    opened = screen.wait_until(report_is_opened, "the report")
    with Database(tmp_path / "données") as database:
        [listing] = list_sessions(database)
        record = Record(database, listing)
        assert (listing.patient, listing.lesion_side, listing.ending) == ("007", "right", "stopped")
        assert (record.info.details.age, record.info.details.days_since_stroke) == (71, 12)
        assert [event.mode for event in record.events if event.type == "answer"] == [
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

    acknowledge_the_end(screen)
    screen.key("alt+r")
    screen.focus("Bedside: start")
    assert screen.go_on_to(r"answer \d+") == "answer 1"
    assert desk.poll() is None
