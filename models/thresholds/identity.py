"""A test's name: its task, and its field (contra or ipsi if the lesion has one side)."""

from typing import Literal, NamedTuple, Self, get_args

Side = Literal["contra", "ipsi", "left", "right"]
LESION_RELATIVE: tuple[Side, ...] = ("contra", "ipsi")


class TestName(NamedTuple):
    """Files and results spell it `<task>_<side>`, as in `radial_contra`."""

    task: str
    side: Side

    def __str__(self) -> str:
        return f"{self.task}_{self.side}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads a name such as `radial_contra`, or raises ValueError."""
        task, _, spelt = text.rpartition("_")
        for side in get_args(Side):
            if task and spelt == side:
                return cls(task, side)
        raise ValueError(f"{text!r} is not a test's name, such as radial_contra")
