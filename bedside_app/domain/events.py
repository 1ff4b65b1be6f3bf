"""A session's log: what the patient and the examiner did, and what the policy decided.

Events are only ever added. Since the decisions are among them, a later policy never rewrites
the past. Each `at` is local time with its offset, in ISO 8601.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any, Literal, NamedTuple

from bedside_app.domain.names import (
    Ending,
    Field,
    Kind,
    LesionSide,
    Part,
    Place,
    ResponseMode,
    Slot,
    Verdict,
)
from bedside_app.domain.voids import VoidCause


class Shown(NamedTuple):
    """A trial as it was put to the patient."""

    task: str
    field: Place
    kind: Kind
    level: float  # it means nothing on a control trial
    part: Part | None
    seed: int
    serves: Slot  # the test under way; a practice trial or a recheck may be of another task
    correct_choice: str


class Answered(NamedTuple):
    """An answer. It is a tuple, which is quick to make, since a clinic's records hold millions."""

    at: str
    trial: Shown
    choice: str  # after "I saw nothing", a random guess on a test trial and empty on any other
    response_s: float | None = None
    mode: ResponseMode | None = None
    saw_nothing: bool = False
    late_s: float | None = None  # the most by which any step of the dots missed its time
    gaze_deg: float | None = None  # the gaze's largest deviation; None unless it was tracked

    @property
    def correct(self) -> bool:
        return self.choice == self.trial.correct_choice


@dataclass(frozen=True)
class Voided:
    at: str
    trial: Shown
    cause: VoidCause
    reason: str = ""  # as typed
    late_s: float | None = None
    gaze_deg: float | None = None

    @property
    def caught_by_tracker(self) -> bool:
        return self.cause == VoidCause.FIXATION_BREAK and self.gaze_deg is not None


@dataclass(frozen=True)
class Undone:
    """Takes back the last answer. With a cause, its trial counts as voided."""

    at: str
    cause: VoidCause | None = None


@dataclass(frozen=True)
class Skipped:
    at: str
    tests: tuple[Slot, ...]
    reason: str = ""
    cannot_see: bool = False


@dataclass(frozen=True)
class Stopped:
    at: str
    reason: str = ""


@dataclass(frozen=True)
class WentOn:
    at: str


@dataclass(frozen=True)
class PairRequested:
    """The examiner asked to stop after this test, which completes a task in both fields."""

    at: str
    test: Slot


@dataclass(frozen=True)
class SideCorrected:
    at: str
    side: LesionSide


@dataclass(frozen=True)
class Resumed:
    at: str
    calibration: dict[str, Any] | None = None
    response_mode: ResponseMode | None = None  # None if it stays as it was


@dataclass(frozen=True)
class Taught:
    at: str
    task: str


@dataclass(frozen=True)
class Rested:
    at: str


@dataclass(frozen=True)
class ScreenMeasured:
    at: str
    refresh_hz: float | None  # None for a screen whose flips do not wait for its refresh


@dataclass(frozen=True)
class TrackerConnected:
    at: str
    tracker: str  # the make, as `--tracker` names it


@dataclass(frozen=True)
class TrackerLost:
    at: str
    reason: str


CheckPurpose = Literal[
    "practice",  # is the task understood?
    "recheck",  # can the patient still do this task?
    "best_task",  # after a failed recheck: can they still do the task that they did best?
    "best_task_after_practice",  # the same, after a new task's practice failed everywhere
    "field",  # are still figures seen in every part of the field?
    "long_field",  # the same with more trials, where blindness is suspected
    "spot",  # are they still seen in this one part?
    "survey",  # one figure, to count a field's omissions or to find which of its parts are lost
    "any_figure",  # after no task was passed: can the patient name a still figure in either field?
]


class Check(NamedTuple):
    """A run of easy trials, which goes on until it tells ability from guessing."""

    purpose: CheckPurpose
    task: str
    place: Place
    serves: Slot
    part: Part | None = None  # of a spot check or a survey

    @property
    def kind(self) -> Kind:
        figures = self.purpose in ("field", "long_field", "spot", "survey", "any_figure")
        return "control" if figures else "practice"


@dataclass(frozen=True)
class CheckBegan:
    check: Check


@dataclass(frozen=True)
class CheckEnded:
    check: Check
    passed: bool


@dataclass(frozen=True)
class PracticeWithdrawn:
    """The task's practice may have been passed by luck, and must be passed again."""

    task: str


@dataclass(frozen=True)
class BlockBegan:
    """One task is tested next, in one field or in both."""

    tests: tuple[Slot, ...]
    trials_each: int | None = None  # None to finish the tests


@dataclass(frozen=True)
class TestClosed:
    test: Slot
    verdict: Verdict


@dataclass(frozen=True)
class FieldGivenUp:
    field: Field


@dataclass(frozen=True)
class Ended:
    ending: Ending


Decision = (
    CheckBegan | CheckEnded | PracticeWithdrawn | BlockBegan | TestClosed | FieldGivenUp | Ended
)
# These describe the conditions of testing, and the engine never sees them.
Equipment = ScreenMeasured | TrackerConnected | TrackerLost
# The events that stay in the log when the answer before them is undone.
Fact = Voided | SideCorrected | Resumed | Taught | Rested | Equipment
Event = Answered | Undone | Skipped | Stopped | WentOn | PairRequested | Fact | Decision


def after_undos(events: Iterable[Event]) -> list[Event]:
    """The log without what was undone: an answer, and whatever followed it but a `Fact`."""
    kept: list[Event] = []
    for event in events:
        if not isinstance(event, Undone):
            kept.append(event)
            continue
        facts: list[Event] = []
        while not isinstance(last := kept.pop(), Answered):
            if isinstance(last, Fact):
                facts.append(last)
        if event.cause:
            facts.append(Voided(event.at, last.trial, event.cause))
        kept += reversed(facts)
    return kept


def answers(events: Iterable[Event]) -> list[Answered]:
    return [event for event in after_undos(events) if isinstance(event, Answered)]


def voids(events: Iterable[Event]) -> list[Voided]:
    return [event for event in after_undos(events) if isinstance(event, Voided)]


def stop_reason(events: Iterable[Event]) -> str | None:
    """The examiner's reason for the latest stop, if there was one."""
    stops = (event for event in reversed(after_undos(events)) if isinstance(event, Stopped))
    return next((stop.reason for stop in stops), None)


def changed_after_ending(events: Iterable[Event]) -> bool:
    """Whether a session that had ended was taken up again, or had an answer taken back."""
    later = dropwhile(lambda event: not isinstance(event, Stopped | Ended), events)
    return any(isinstance(event, WentOn | PairRequested | Undone | Answered) for event in later)


def calibrations(first: dict[str, Any] | None, events: Iterable[Event]) -> list[dict[str, Any]]:
    """The calibration at the start, and any other under which the session was resumed."""
    every = [first, *(event.calibration for event in events if isinstance(event, Resumed))]
    return [each for number, each in enumerate(every) if each and each not in every[:number]]
