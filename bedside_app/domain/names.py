"""The vocabulary shared by every part: sides, fields, tests and statuses."""

import re
import unicodedata
from collections.abc import Collection
from typing import Literal, NamedTuple, TypeGuard, get_args

from bedside_app.domain.errors import BedsideError
from models.thresholds.identity import TestName

LesionSide = Literal["left", "right", "bilateral", "unknown", "none"]
Field = Literal["left", "right"]
Place = Literal["left", "right", "centre"]
Part = Literal["upper", "lower", "outer"]
Kind = Literal["control", "practice", "test"]
ResponseMode = Literal["keys", "touch", "card"]
Status = Literal[
    "complete",
    "partial",
    "beyond_range",
    "not_seen",
    "not_understood",
    "unreliable",
    "skipped",
    "not_reached",
]
ScoredStatus = Literal["complete", "partial", "beyond_range"]
# Why a session is over. All but the last four can be taken up again.
Ending = Literal[
    "stopped",
    "settled",
    "budget",
    "faded",
    "finished",
    "guessing",
    "no_motion",
    "nothing_seen",
]

LESION_SIDES: tuple[LesionSide, ...] = get_args(LesionSide)
FIELDS: tuple[Field, ...] = get_args(Field)
PARTS: tuple[Part, ...] = get_args(Part)
RESPONSE_MODES: tuple[ResponseMode, ...] = get_args(ResponseMode)
STATUSES: tuple[Status, ...] = get_args(Status)
SCORED: tuple[Status, ...] = get_args(ScoredStatus)
FINISHED: tuple[Status, ...] = ("complete", "beyond_range")
NOT_GIVEN: tuple[Status, ...] = ("skipped", "not_reached")
_RESUMABLE: tuple[Ending | None, ...] = (None, "stopped", "settled", "budget", "faded")

CONTROL_GROUP = "control"
# People read this in place of `reliability`, which they might take for confidence in the result.
CONDITIONS = "Testing conditions"
# The reason with which `Session.skip` gives a field up.
CANNOT_SEE = "The patient cannot see the dots"
MAX_NAME_CHARACTERS = 64
# These two change how Persian or Hindi letters look. Beside ASCII, or at an end, they do nothing.
_JOINERS = "\u200c\u200d"
_IDLE_JOINERS = re.compile(f"(?<![^ -~])[{_JOINERS}]+|[{_JOINERS}]+(?![^ -~])")


def is_scored(status: Status) -> TypeGuard[ScoredStatus]:
    return status in SCORED


def can_go_on(ending: Ending | None, tests_left: int) -> bool:
    """Whether a session that is open, or has ended in this way, can run more trials."""
    return ending in _RESUMABLE and tests_left > 0


def visible(text: str) -> str:
    """The text without surrounding spaces, or the invisible characters that pasting can bring."""
    if not text.isascii():
        text = "".join(c for c in text if c in _JOINERS or unicodedata.category(c) != "Cf")
        text = _IDLE_JOINERS.sub("", text.strip())
    return unicodedata.normalize("NFC", text.strip())


def clean_name(text: str, what: str = "patient ID") -> str:
    """A typed ID or group as it is stored, so that the same typing always finds it again."""
    if not isinstance(text, str):
        raise BedsideError(f"The {what} must be text, as in '007', not {text!r}.")
    name = visible(text)
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise BedsideError(f"The {what} needs 1 to {MAX_NAME_CHARACTERS} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in name):
        raise BedsideError(f"The {what} {name!r} holds a line break or a control character.")
    return name


def lesion_side(text: str) -> LesionSide:
    for side in LESION_SIDES:
        if str(text).strip().lower() == side:
            return side
    raise BedsideError(f"The lesion side must be one of {', '.join(LESION_SIDES)}, not {text!r}.")


def other_field(field: Field) -> Field:
    return "left" if field == "right" else "right"


def contralesional_field(side: LesionSide) -> Field | None:
    return other_field(side) if side == "left" or side == "right" else None


def only_ipsilesional(affected: Collection[Field], side: LesionSide) -> bool:
    """Whether a finding lies only on the lesion's own side, which suggests a mistyped side."""
    contra = contralesional_field(side)
    return bool(contra and affected and contra not in affected)


def describe_side(side: LesionSide) -> str:
    if field := contralesional_field(side):
        return f"{side} hemisphere, so the {field} field is contralesional"
    lesion = {"bilateral": "both hemispheres", "unknown": "side unknown", "none": "no lesion"}
    return f"{lesion[side]}, so no field is contralesional and no group is predicted"


class Slot(NamedTuple):
    """A task in a field. Unlike a test's name, it survives a correction of the lesion side."""

    task: str
    field: Field

    @property
    def partner(self) -> Slot:
        """The same task in the other field."""
        return Slot(self.task, other_field(self.field))

    def test_name(self, side: LesionSide) -> TestName:
        contra = contralesional_field(side)
        if contra is None:
            return TestName(self.task, self.field)
        return TestName(self.task, "contra" if self.field == contra else "ipsi")

    def name(self, side: LesionSide) -> str:
        return str(self.test_name(side))


class Levels(NamedTuple):
    """A threshold and its 95% interval in the task's own unit, as a result gives them."""

    threshold: float | None = None
    low: float | None = None
    high: float | None = None


class Verdict(NamedTuple):
    """Whether a test counts, and if not, why."""

    status: Status
    reason: str = ""
    levels: Levels | None = None  # stored when a scored test closes, so later fits cannot move them
    closed: bool = True  # False while the test can still go on

    @property
    def scored(self) -> bool:
        return self.status in SCORED
