import socket
import time
from contextlib import closing

import numpy as np
import pytest

from bedside_app import BedsideError
from bedside_app.display.tracking import TrackerChoice, opengaze
from bedside_app.workflows import doctor
from tests.display.fakes import calibration_for
from tests.support.eyes import Eyes, open_gaze_server


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(opengaze, "RETRY_S", 0.02)
    with open_gaze_server(Eyes(calibration_for(), rate_hz=150)) as started:
        yield started


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_every_sample_arrives_in_order_however_the_messages_are_cut(server):
    sent, measured, got = [], server.eyes.measured, []
    server.eyes.measured = lambda time_s: sent.append(measured(time_s)) or sent[-1]
    server.eyes.blink(time.perf_counter(), 0.1)
    with closing(TrackerChoice.parse(f"opengaze:{server.port}").open()) as tracker:
        assert tracker.problem is None
        until(lambda: got.extend(tracker.read()) or len(got) > 60)
    assert np.all(np.diff([sample.time_s for sample in got]) > 0)
    assert [s.position for s in got] == [p and pytest.approx(p, abs=1e-5) for p in sent[: len(got)]]


@pytest.mark.parametrize(("state", "cause"), [("dropping", "closed"), ("silent", "cable")])
def test_a_failure_is_named_and_the_tracker_is_taken_up_again(server, monkeypatch, state, cause):
    monkeypatch.setattr(opengaze, "SILENCE_S", 0.3)
    with closing(opengaze.OpenGaze(server.port)) as tracker:
        server.state = state
        until(lambda: cause in (tracker.problem or ""))
        server.state = "working"
        until(lambda: tracker.problem is None)


def test_the_doctor_tells_a_working_tracker_from_one_without_eyes_or_program(server, monkeypatch):
    monkeypatch.setattr(doctor, "TRACKER_CHECK_S", 0.3)
    choice = TrackerChoice("opengaze", server.port)
    until(lambda: doctor.check_tracker(choice).well)  # A busy machine can starve the server.
    server.eyes.hidden = True
    until(lambda: "eyes in 0%" in doctor.check_tracker(choice).words)
    assert not doctor.check_tracker(choice).well
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        found = doctor.check_tracker(TrackerChoice("opengaze", unused.getsockname()[1]))
    assert (found.well, "Start its program" in found.words) == (False, True)


@pytest.mark.parametrize(
    "text", ["", "tobii", "opengaze:", "opengaze:0", "opengaze:65536", "opengaze:host:5000"]
)
def test_a_tracker_is_a_known_make_and_a_port_and_nothing_else(text):
    with pytest.raises(BedsideError, match="opengaze or opengaze:PORT"):
        TrackerChoice.parse(text)
