"""A client of the Open Gaze API, which Gazepoint's program serves on this computer.

Each message is one XML element on a line of its own. A thread reads them all the time, so that the
program is never kept waiting during a rest, and the dots never wait for the program.
"""

import math
import re
import socket
import threading
import time
from collections import deque
from typing import ClassVar

from bedside_app.display.tracking.tracker import Sample

USUAL_PORT = 4242
SILENCE_S = 2.0  # with no sample for this long, the tracker has failed
RETRY_S = 1.0
_THIS_COMPUTER = "127.0.0.1"
_REQUEST = b"".join(
    b'<SET ID="ENABLE_SEND_%s" STATE="1" />\r\n' % name for name in (b"POG_BEST", b"DATA")
)
_ATTRIBUTE = re.compile(rb'\b(BPOG[XYV])="([^"]*)"')
_SLOWEST_PERIOD_S = 1 / 60
_KEPT_SAMPLES = 2000
_LONGEST_LINE = 2**14


class OpenGaze:
    """The constructor waits for the first attempt to connect. After a failure it keeps trying."""

    make: ClassVar[str] = "opengaze"
    title: ClassVar[str] = "Gazepoint"

    def __init__(self, port: int | None = None) -> None:
        self._port = port or USUAL_PORT
        self.problem: str | None = "The eye tracker has not answered yet."
        self._samples: deque[Sample] = deque(maxlen=_KEPT_SAMPLES)
        self._tried, self._closed = threading.Event(), threading.Event()
        threading.Thread(target=self._keep_reading, name="eye tracker", daemon=True).start()
        self._tried.wait()

    def read(self) -> list[Sample]:
        return [self._samples.popleft() for _ in range(len(self._samples))]

    def close(self) -> None:
        self._closed.set()

    def _keep_reading(self) -> None:
        while not self._closed.is_set():
            self.problem = self._read_until_failure()
            self._tried.set()
            self._closed.wait(RETRY_S)

    def _read_until_failure(self) -> str:
        try:
            connection = socket.create_connection((_THIS_COMPUTER, self._port), SILENCE_S)
        except OSError:
            return (
                f"No eye tracker answers on port {self._port} of this computer. "
                "Start its program, such as Gazepoint Control."
            )
        try:
            with connection:
                connection.sendall(_REQUEST)
                self._stream(connection)
        except TimeoutError:
            return f"The program on port {self._port} sends no gaze. Check the eye tracker’s cable."
        except OSError:
            pass  # A connection that is reset means the same as one that is closed.
        return "The eye tracker’s program closed the connection. Start it again."

    def _stream(self, connection: socket.socket) -> None:
        unfinished, last_s = b"", time.perf_counter()
        while not self._closed.is_set() and (received := connection.recv(2**16)):
            now_s = time.perf_counter()
            *lines, unfinished = (unfinished[-_LONGEST_LINE:] + received).split(b"\n")
            records = [dict(_ATTRIBUTE.findall(line)) for line in lines if b"<REC" in line]
            positions = [_position(record) for record in records if b"BPOGV" in record]
            if positions:
                # Samples that arrive together were taken in turn since the last that arrived.
                period_s = min((now_s - last_s) / len(positions), _SLOWEST_PERIOD_S)
                for number, position in enumerate(positions, 1 - len(positions)):
                    self._samples.append(Sample(now_s + number * period_s, position))
                last_s, self.problem = now_s, None
                self._tried.set()
            elif now_s - last_s > SILENCE_S:
                raise TimeoutError


def _position(record: dict[bytes, bytes]) -> tuple[float, float] | None:
    """In a blink the tracker repeats the last position, and only `BPOGV` says that it is stale."""
    try:
        across, down = float(record[b"BPOGX"]), float(record[b"BPOGY"])
    except KeyError, ValueError:
        return None
    return (across, down) if record[b"BPOGV"] == b"1" and math.isfinite(across + down) else None
