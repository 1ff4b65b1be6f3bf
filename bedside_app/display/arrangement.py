"""Where a task's answers stand: the same when taught, when asked and on the printed card.

An answer that names a direction stands in that direction, in every language. Otherwise the
answers follow their arrow keys or, for a patient who points, are stacked on the midline, where
neglect favours neither. For a patient with a known field loss or neglect, every task's answers
are stacked.
"""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from bedside_app.domain.names import ResponseMode
from bedside_app.domain.settings import TaskSettings
from stimuli.shapes import Picture, bar, disc

# Across and down, in steps from the middle.
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
# The parts of a circle that join the four places of a compass, as shares of a turn.
COMPASS_ARCS = tuple((quarter / 4 + 0.085, quarter / 4 + 0.165) for quarter in range(4))
# For "I saw nothing": a circle, struck through.
NOTHING_PICTURE = Picture(
    (np.concatenate([disc(1), disc(0.82)[::-1]]), bar(1.8, 0.18) * np.exp(1j * np.pi / 4))
)


class Arrangement(NamedTuple):
    shape: Literal["row", "column", "compass"]
    places: Mapping[str, tuple[float, float]]  # each answer's steps across and down


def arrange(task: TaskSettings, mode: ResponseMode, *, stacked: bool = False) -> Arrangement:
    answers = list(task.choices)
    keys = [choice.key for choice in task.choices.values()]
    if stacked:
        return _column(answers, keys if mode == "keys" else answers)
    if set(answers) <= DIRECTIONS.keys():
        return _by_direction(answers, answers)
    if mode == "keys" and set(keys) <= DIRECTIONS.keys():
        return _by_direction(answers, keys)
    if mode != "keys" and len(answers) == 2:
        return _column(answers, answers)
    return _row(answers)


def _by_direction(answers: list[str], directions: list[str]) -> Arrangement:
    places = {answer: DIRECTIONS[way] for answer, way in zip(answers, directions, strict=True)}
    if set(directions) == {"left", "right"}:
        return _row(sorted(answers, key=places.__getitem__))
    return Arrangement("column" if set(directions) == {"up", "down"} else "compass", places)


def _column(answers: list[str], keys: list[str]) -> Arrangement:
    """Half above the middle and half below. An answer or key named up is first, and down last."""
    downward = {
        answer: DIRECTIONS.get(answer, DIRECTIONS.get(key, (0, 0)))[1]
        for answer, key in zip(answers, keys, strict=True)
    }
    above = math.ceil(len(answers) / 2)
    steps = [step for step in range(-above, above + 1) if step]
    ordered = sorted(answers, key=downward.__getitem__)
    return Arrangement("column", {a: (0, step) for a, step in zip(ordered, steps, strict=False)})


def _row(answers: list[str]) -> Arrangement:
    middle = (len(answers) - 1) / 2
    return Arrangement("row", {answer: (index - middle, 0) for index, answer in enumerate(answers)})
