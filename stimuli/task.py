"""What a task's module defines, what it is given, and what it returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stimuli.settings import StimulusSettings
from stimuli.shapes import Picture

PERCENT = (0.0, 100.0)


@dataclass(frozen=True, kw_only=True, eq=False)
class Movie:
    """One trial's stimulus, in degrees from the aperture's centre, x right and y up.

    Each interval is an array of steps x dots x 2, and a dot that moves keeps its index.
    `gap_s` is the blank between intervals. Each of `lines` is the 2 x 2 array of a still
    line's two ends.
    """

    intervals: tuple[NDArray[np.float64], ...]
    step_s: float
    gap_s: float = 0.0
    lines: tuple[NDArray[np.float64], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Request:
    """The trial to make. `own` is the task's own `stimulus` section of `config.yaml`."""

    answer: str
    rng: np.random.Generator
    settings: StimulusSettings
    own: Mapping[str, float]

    def coin(self) -> int:
        """1 or -1, at random."""
        return 1 if self.rng.random() < 0.5 else -1


@dataclass(frozen=True, kw_only=True)
class Task:
    """The value of `TASK` in a task's module.

    pictures    the wordless picture of each choice
    levels      a level must be above the first and at most the second
    movie       makes a trial at a level
    parameters  the keys that the task needs under its `stimulus`
    check       raises ValueError when those are impossible
    control     makes a control trial around a point; by default, the answer's picture in dots
    """

    pictures: Mapping[str, Picture]
    levels: tuple[float, float]
    movie: Callable[[float, Request], Movie]
    parameters: tuple[str, ...] = ()
    check: Callable[[StimulusSettings, Mapping[str, float]], None] | None = None
    control: Callable[[complex, Request], Movie] | None = None
