"""What Bedside needs of an eye tracker, whatever its make."""

from typing import ClassVar, NamedTuple, Protocol


class Sample(NamedTuple):
    """`time_s` is on the clock of `time.perf_counter`.

    `position` is across and down from the screen's top left corner, in fractions of its width and
    height. It is None when the tracker sees no eyes, as in a blink.
    """

    time_s: float
    position: tuple[float, float] | None


class Tracker(Protocol):
    """Once made, it never waits for the device, since it is read between steps of the dots."""

    make: ClassVar[str]  # for `--tracker`
    title: ClassVar[str]  # for the desk

    def __init__(self, port: int | None) -> None:
        """A port on this computer, or None for the make's usual one."""

    @property
    def problem(self) -> str | None:
        """Why no samples are coming, as a sentence for the examiner. None while they are."""

    def read(self) -> list[Sample]:
        """The samples since the last call, oldest first. Those of long ago may be dropped."""

    def close(self) -> None: ...
