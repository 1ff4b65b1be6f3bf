"""A session's log. Events are only ever added; everything else follows from them."""

import datetime
from collections.abc import Iterable
from typing import Literal, NamedTuple

from bedside_app.domain.names import Field, Kind, Part, Place, ResponseMode, Slot

EventType = Literal["answer", "void", "undo", "skip", "stop", "go_on", "pair", "side", "resume"]


class Event(NamedTuple):
    """One flat row, as stored. From `task` on, it describes the trial answered or voided."""

    type: EventType
    at: str  # local time with its offset, ISO 8601
    text: str = ""  # a reason as typed; the corrected side; the calibration on resuming, as JSON
    task: str = ""
    field: Place | None = None
    kind: Kind | None = None
    level: float = 0  # as shown; it means nothing on a control trial
    part: Part | None = None
    seed: int = 0
    served_task: str = ""
    served_field: Field = "left"
    correct_choice: str = ""
    choice: str = ""
    response_s: float | None = None
    mode: ResponseMode | None = None

    @property
    def correct(self) -> bool:
        return self.choice == self.correct_choice

    @property
    def serves(self) -> Slot:
        """The test under way, which a practice trial or a recheck need not be part of."""
        return Slot(self.served_task, self.served_field)


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


def file_stamp() -> str:
    """The present moment, as every system allows it in a file's name."""
    return now()[:19].replace(":", "")


def standing(events: Iterable[Event]) -> list[Event]:
    """The log once each undo has taken back the last answer and the steps that followed it."""
    kept: list[Event] = []
    for event in events:
        if event.type != "undo":
            kept.append(event)
            continue
        facts = []
        while (last := kept.pop()).type != "answer":
            if last.type in ("side", "resume"):
                facts.append(last)
        kept += reversed(facts)
    return kept


def answers(events: Iterable[Event]) -> list[Event]:
    return [event for event in standing(events) if event.type == "answer"]
