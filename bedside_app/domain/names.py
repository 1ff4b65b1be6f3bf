"""The vocabulary shared by every part: sides, fields, tests and statuses."""

import unicodedata
from typing import Literal, NamedTuple, get_args

from bedside_app.domain.errors import BedsideError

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
SCORED: tuple[Status, ...] = ("complete", "partial", "beyond_range")
RESUMABLE: tuple[Ending | None, ...] = (None, "stopped", "settled", "budget", "faded")

CONTROL_GROUP = "control"
# The two reasons for a void that the reliability line counts apart.
FIXATION_BREAK = "fixation break"
TIMING_FAILURE = "timing failure"
# The reason for a skip that makes the test `not_seen`, with all that follows from that.
CANNOT_SEE = "The patient cannot see the dots"

MAX_NAME_CHARACTERS = 64


def clean_name(text: str, what: str = "patient ID") -> str:
    """A typed ID or group as it is stored, so that the same typing always finds it again."""
    if not isinstance(text, str):
        raise BedsideError(f"The {what} must be text, as in '007', not {text!r}.")
    name = unicodedata.normalize("NFC", text.strip())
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


def describe_side(side: LesionSide) -> str:
    if field := contralesional_field(side):
        return f"{side} hemisphere, so the {field} field is contralesional"
    lesion = {"bilateral": "both hemispheres", "unknown": "side unknown", "none": "no lesion"}
    return f"{lesion[side]}, so no field is contralesional and no group is predicted"


class Slot(NamedTuple):
    """A task in a field. Unlike a test's name, it survives a correction of the lesion side."""

    task: str
    field: Field

    def name(self, side: LesionSide) -> str:
        contra = contralesional_field(side)
        if contra is None:
            return f"{self.task}_{self.field}"
        return f"{self.task}_{'contra' if self.field == contra else 'ipsi'}"


class Verdict(NamedTuple):
    """Whether a test counts, and if not, why."""

    status: Status
    reason: str = ""
