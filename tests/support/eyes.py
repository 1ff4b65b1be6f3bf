"""Simulated eyes, and two ways to hand their samples to Bedside: directly, or over Open Gaze."""

import math
import random
import re
import socket
import threading
import time
from contextlib import contextmanager, suppress

from bedside_app.display.tracking.tracker import Sample

SACCADE_S = 0.04


class Eyes:
    """They rest on the cross unless told otherwise. Positions are complex, in degrees.

    Every figure is assumed. The tracker adds `offset_deg`, noise and rare spikes, drops single
    samples, and sees the gaze dive by 6° while the eyelid closes and opens.
    """

    def __init__(self, calibration, seed=0, *, noise_deg=0.5, blinks_per_min=0, rate_hz=60):
        self.calibration, self.noise_deg, self.rate_hz = calibration, noise_deg, rate_hz
        self.blinks_per_min, self.offset_deg, self.hidden = blinks_per_min, 0j, False
        self.restless = False  # If so, they keep looking to the right.
        self._rng = random.Random(seed)
        self._look, self._blink = (-math.inf, -math.inf, 0j), (-math.inf, -math.inf)

    def look(self, at_deg, start_s, for_s):
        self._look = start_s, start_s + for_s, at_deg

    def blink(self, start_s, for_s):
        self._blink = start_s, start_s + for_s

    def measured(self, time_s):
        """In fractions of the screen from its top left, or None."""
        rng = self._rng
        if time_s > self._blink[1] + 0.5 and rng.random() < self.blinks_per_min / 60 / self.rate_hz:
            self.blink(time_s + 0.05, rng.uniform(0.08, 0.3))
        if self.restless and time_s > self._look[1]:
            self.look(7, time_s + 0.45, 0.25)
        (closed_s, open_s), (left_s, back_s, target) = self._blink, self._look
        if self.hidden or closed_s <= time_s < open_s or rng.random() < 0.02:
            return None
        gaze = target * min(1, max(0, min(time_s - left_s, back_s - time_s) / SACCADE_S))
        if closed_s - 0.05 < time_s < open_s + 0.05:
            gaze -= 6j
        noise_deg = self.noise_deg * (10 if rng.random() < 0.01 else 1)
        gaze += self.offset_deg + complex(rng.gauss(0, noise_deg), rng.gauss(0, noise_deg))
        screen = self.calibration
        right_px, up_px = (
            math.tan(math.radians(angle)) * screen.distance_cm * screen.px_per_cm
            for angle in (gaze.real, gaze.imag)
        )
        return 0.5 + right_px / screen.width_px, 0.5 - up_px / screen.height_px


class DirectTracker:
    """Samples the eyes on any clock. `latency_s` is how long a sample takes to arrive."""

    make = "direct"
    latency_s = 0.03

    def __init__(self, eyes, now):
        self.eyes, self._now, self._last_s, self.problem = eyes, now, -1.0, None

    def read(self):
        period_s, samples = 1 / self.eyes.rate_hz, []
        self._last_s = max(self._last_s, self._now() - 5)
        while self._last_s + period_s <= self._now():
            self._last_s += period_s
            samples.append(Sample(self._last_s, self.eyes.measured(self._last_s - self.latency_s)))
        return [] if self.problem else samples

    def close(self):
        pass


class OpenGazeServer:
    """Sends nothing until asked, cuts its messages at random places, and mixes others in.

    `state` is "working", "silent" (the cable is out) or "dropping" (it resets each connection).
    """

    def __init__(self, eyes, listener):
        self.eyes, self._listener, self.port = eyes, listener, listener.getsockname()[1]
        self.state, self.stopped, self._rng = "working", False, random.Random(0)

    def serve(self):
        while not self.stopped:
            with suppress(OSError), self._listener.accept()[0] as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._talk(connection)

    def _talk(self, connection):
        enabled, lines = set(), connection.makefile("rb")
        with lines:
            while b"DATA" not in enabled:
                asked = re.fullmatch(
                    rb'<SET ID="ENABLE_SEND_(\w+)" STATE="1" />\r\n', lines.readline()
                )
                if not asked:
                    return
                enabled.add(asked[1])
                connection.sendall(asked[0].replace(b"<SET", b"<ACK"))
        unsent, due_s = b"", time.perf_counter()
        while not self.stopped and self.state != "dropping":
            due_s += 1 / self.eyes.rate_hz
            time.sleep(max(0, due_s - time.perf_counter()))
            if self.state == "working":
                unsent += self._record(due_s) if b"POG_BEST" in enabled else b"<REC />\r\n"
                cut = self._rng.choice([len(unsent), self._rng.randrange(len(unsent))])
                connection.sendall(unsent[:cut])
                unsent = unsent[cut:]

    def _record(self, time_s):
        position = self.eyes.measured(time_s)
        across, down = position or (0, 0)
        other = '<CAL ID="CALIB_RESULT" />\r\n' if self._rng.random() < 0.02 else ""
        gaze = f'BPOGX="{across:.5f}" BPOGY="{down:.5f}" BPOGV="{position is not None:d}"'
        return f'{other}<REC FPOGX="0.9" {gaze} />\r\n'.encode()


@contextmanager
def open_gaze_server(eyes):
    """On a free port of this computer, which it holds to the end."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(0.05)
        server = OpenGazeServer(eyes, listener)
        thread = threading.Thread(target=server.serve, daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.stopped = True
            thread.join()
