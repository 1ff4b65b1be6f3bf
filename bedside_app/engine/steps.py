"""What the engine asks the window to do next."""

from dataclasses import dataclass

from bedside_app.domain.events import Shown
from bedside_app.domain.names import Kind, Part, Place, Slot


@dataclass(frozen=True, kw_only=True)
class Trial:
    index: int  # answers so far
    test: str
    task: str
    field: Place
    kind: Kind
    level: float  # the easiest on a control trial, where nothing moves
    serves: Slot  # the test under way
    part: Part | None  # where a control trial's figure stands
    feedback: bool  # true for practice, but not for a recheck, although its kind is "practice"
    choices: tuple[str, ...]
    correct_choice: str
    seed: int  # for the dots

    def shown(self) -> Shown:
        return Shown(*(getattr(self, name) for name in Shown._fields))


@dataclass(frozen=True, kw_only=True)
class Teaching:
    """Explain the next trial's task. A reminder is for one that was explained before."""

    trial: Trial
    reminder: bool

    @property
    def task(self) -> str:
        return self.trial.task


@dataclass(frozen=True, kw_only=True)
class Rest:
    """Offer a rest before the next trial."""

    trial: Trial
    progress: float  # the share of the expected minutes that is done


Step = Trial | Teaching | Rest
