"""The staircase that stands for the paper's in comparisons, since the paper gives no rule."""

from collections.abc import Callable
from statistics import fmean

from models.thresholds.scale import Scale

_STEPS_LOG10 = (0.3, 0.2, 0.1)
_REVERSALS, _REVERSALS_AVERAGED, _MAX_TRIALS = 12, 6, 80


def reversal_mean(answers_correctly: Callable[[float], bool], scale: Scale) -> tuple[float, int]:
    """The log threshold and the trials taken: one down to the first reversal, then three down."""
    position, heading, right_in_a_row, trials = scale.top, -1, 0, 0
    reversals: list[float] = []
    while len(reversals) < _REVERSALS and trials < _MAX_TRIALS:
        trials += 1
        correct = answers_correctly(scale.to_level(position))
        right_in_a_row = right_in_a_row + 1 if correct else 0
        if correct and reversals and right_in_a_row < 3:
            continue
        move, right_in_a_row = -1 if correct else 1, 0
        if move != heading:
            reversals.append(position)
        heading = move
        step = _STEPS_LOG10[min(len(reversals), len(_STEPS_LOG10) - 1)]
        position = min(max(position + move * step, scale.bottom), scale.top)
    return fmean(reversals[-_REVERSALS_AVERAGED:] or [position]), trials
