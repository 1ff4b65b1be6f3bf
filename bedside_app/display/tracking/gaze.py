"""Turns a tracker's samples into a path of the gaze, free of blinks and of most noise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bedside_app.display.tracking.tracker import Sample
from bedside_app.domain.calibration import Calibration

# A running median over this time removes spikes, and keeps any look that lasts half of it.
SMOOTHING_S = 0.1
# A longer gap between samples is a blink or a loss of signal. A shorter one cannot hide a look.
GAP_S = 0.07
# The moving eyelid displaces the measured gaze for about this long on each side of a blink.
EYELID_S = 0.05

# Degrees from the cross: the real part is to the right, and the imaginary part is up.
Positions = NDArray[np.complex128]


class GazePath(NamedTuple):
    positions: Positions
    unseen_s: float  # the time spent in blinks and other gaps


def gaze_path(
    samples: Sequence[Sample], calibration: Calibration, start_s: float, end_s: float, now_s: float
) -> GazePath:
    """The path from `start_s` to `end_s`. Samples outside that time only help to find blinks."""
    seen = [(time_s, *position) for time_s, position in samples if position]
    times_s, across, down = np.reshape(seen, (-1, 3)).T
    # A gap also lies before the first sample and after the last, if those are far from the ends.
    edges_s = np.r_[start_s - EYELID_S - GAP_S, times_s, now_s]
    usable = (times_s >= start_s) & (times_s <= end_s)
    for gap in np.flatnonzero(np.diff(edges_s) > GAP_S):
        usable &= (times_s < edges_s[gap] - EYELID_S) | (times_s > edges_s[gap + 1] + EYELID_S)
    gaps_s = np.diff(np.r_[start_s, times_s[usable], end_s])
    unseen_s = float(gaps_s[gaps_s > GAP_S].sum())

    count, seen_s = int(usable.sum()), max(end_s - start_s - unseen_s, SMOOTHING_S)
    window = max(3, round(count * SMOOTHING_S / seen_s))
    if count < window:
        return GazePath(np.empty(0, np.complex128), end_s - start_s)
    right_px = (across[usable] - 0.5) * calibration.width_px
    up_px = (0.5 - down[usable]) * calibration.height_px
    smooth_px = np.median(sliding_window_view([right_px, up_px], window, axis=1), axis=2)
    right, up = np.degrees(np.arctan2(smooth_px, calibration.px_per_cm * calibration.distance_cm))
    return GazePath(right + 1j * up, unseen_s)
