"""Eye tracking. A second make needs a class like `OpenGaze`, and an entry in `MAKES`."""

from typing import NamedTuple, Self

from bedside_app.display.tracking.opengaze import OpenGaze
from bedside_app.display.tracking.tracker import Tracker
from bedside_app.domain.errors import BedsideError

__all__ = ["MAKES", "Tracker", "TrackerChoice"]

MAKES: dict[str, type[Tracker]] = {OpenGaze.make: OpenGaze}


class TrackerChoice(NamedTuple):
    """The value of `--tracker`. There is no host: a tracker must run on this computer."""

    make: str
    port: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads `MAKE` or `MAKE:PORT`, in any case."""
        make, colon, port = (part.strip() for part in text.lower().partition(":"))
        is_port = port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16
        if make not in MAKES or (colon and not is_port):
            forms = " or ".join(f"{name} or {name}:PORT" for name in MAKES)
            raise BedsideError(
                f"The tracker must be {forms}, with a port from 1 to 65535, not {text!r}. "
                "Its program must run on this computer."
            )
        return cls(make, int(port) if colon else None)

    def open(self) -> Tracker:
        """A tracker that does not answer is no error: see its `problem`."""
        return MAKES[self.make](self.port)
