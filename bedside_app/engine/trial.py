"""What the engine hands out."""

from dataclasses import dataclass

from bedside_app.domain.names import Kind, Part, Place, Slot


@dataclass(frozen=True, kw_only=True)
class Request:
    """A trial as the procedure asks for it, before its answer and its dots are drawn."""

    task: str
    field: Place
    kind: Kind
    level: float  # the easiest on a control trial, where nothing moves
    serves: Slot  # the test under way
    part: Part | None = None  # where a control trial's figure stands
    feedback: bool = False  # a recheck is a practice trial without it


@dataclass(frozen=True, kw_only=True)
class Trial(Request):
    index: int  # answers so far
    test: str
    choices: tuple[str, ...]
    correct_choice: str
    seed: int  # for the dots
