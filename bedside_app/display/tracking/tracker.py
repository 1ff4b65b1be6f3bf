"""What Bedside needs of an eye tracker, whatever its make."""

from typing import NamedTuple, Protocol


class Sample(NamedTuple):
    """`time_s` is on the clock of `time.perf_counter`.

    `position` is across and down from the screen's top left corner, in fractions of its width and
    height. It is None when the tracker sees no eyes, as in a blink.
    """

    time_s: float
    position: tuple[float, float] | None


class Tracker(Protocol):
    """None of these may wait for the device, since they are called between steps of the dots."""

    @property
    def make(self) -> str: ...

    @property
    def problem(self) -> str | None:
        """Why no samples are coming, as a sentence for the examiner. None while they are."""

    def read(self) -> list[Sample]:
        """The samples since the last call, oldest first. Those of long ago may be dropped."""

    def close(self) -> None: ...
