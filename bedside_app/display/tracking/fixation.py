"""Decides whether the eyes rest on the cross before a trial, and stay there during its dots."""

from collections import deque
from typing import NamedTuple

import numpy as np

from bedside_app.display.tracking.gaze import EYELID_S, GAP_S, GazePath, Positions, gaze_path
from bedside_app.display.tracking.tracker import Sample, Tracker
from bedside_app.domain.calibration import Calibration

# The eyes rest once they have stayed for this long within this share of the limit.
REST_S, REST_SHARE = 0.25, 0.75
# The tracker's drift is the median of where it put the resting eyes before this many trials.
DRIFT_TRIALS = 5
# A resting gaze farther than this from the cross is never put down to drift.
MAX_DRIFT_DEG = 3.0
# A look away and back could hide in a longer loss of signal, so that trial counts as not tracked.
MAX_UNSEEN_S, MAX_UNSEEN_SHARE = 0.3, 1 / 3
# Until this much later, a movement of the gaze may yet turn out to be the start of a blink.
_UNCERTAIN_S = GAP_S + EYELID_S


class Judgement(NamedTuple):
    deviation_deg: float | None = None  # the largest of the trial, or None if it was not tracked
    broke: bool = False  # whether the gaze went beyond the limit


class Fixation:
    """Follows one patient's gaze through a sitting. Every time is on the tracker's clock."""

    def __init__(self, tracker: Tracker, calibration: Calibration, limit_deg: float) -> None:
        self.tracker, self.limit_deg, self._calibration = tracker, limit_deg, calibration
        self.last_path: Positions = np.empty(0, np.complex128)  # of the last judged trial
        self._samples: deque[Sample] = deque()
        self._rests: deque[complex] = deque(maxlen=DRIFT_TRIALS)

    @property
    def drift_deg(self) -> complex:
        """Where the tracker puts a gaze that is on the cross."""
        return _median(np.array(self._rests)) if self._rests else 0j

    def position(self, now_s: float) -> complex | None:
        """Where the eyes are now, corrected for drift. None if they are not seen."""
        positions = self._path(now_s - REST_S, now_s, now_s).positions
        return complex(positions[-1]) - self.drift_deg if len(positions) else None

    def sees_eyes(self, now_s: float) -> bool:
        """Whether the tracker has seen the eyes without a gap for the last `REST_S`."""
        return not self._path(now_s - REST_S, now_s, now_s).unseen_s

    def rests_on_cross(self, now_s: float, *, reminded: bool = False) -> bool:
        """Whether a trial may start. If so, the estimate of drift takes this position in.

        A patient who has just been `reminded` is taken to be looking at the cross, so a steady gaze
        near it then means that the tracker has shifted, as it does when the head moves.
        """
        positions, unseen_s = self._path(now_s - REST_S, now_s, now_s)
        if unseen_s:
            return False
        rest, reach_deg = _median(positions), REST_SHARE * self.limit_deg
        steady = np.abs(positions - rest).max() <= reach_deg
        if not steady or abs(rest) > max(MAX_DRIFT_DEG, self.limit_deg):
            return False
        if abs(rest - self.drift_deg) > reach_deg:
            if not reminded:
                return False
            self._rests.clear()
        self._rests.append(rest)
        return True

    def judge(self, start_s: float, end_s: float, now_s: float) -> Judgement:
        """Judges the dots shown from `start_s` to `end_s`, leaving out what may yet be a blink."""
        end_s = max(start_s, min(end_s, now_s - _UNCERTAIN_S))
        positions, unseen_s = self._path(start_s, end_s, now_s)
        self.last_path = positions - self.drift_deg
        if not len(positions):
            return Judgement()
        deviation_deg = float(np.abs(self.last_path).max())
        if deviation_deg > self.limit_deg:
            return Judgement(deviation_deg, broke=True)
        tracked = unseen_s <= min(MAX_UNSEEN_S, MAX_UNSEEN_SHARE * (end_s - start_s))
        return Judgement(deviation_deg if tracked else None)

    def _path(self, start_s: float, end_s: float, now_s: float) -> GazePath:
        self._samples += self.tracker.read()
        while self._samples and self._samples[0].time_s < start_s - _UNCERTAIN_S:
            self._samples.popleft()
        return gaze_path(self._samples, self._calibration, start_s, end_s, now_s)


def _median(positions: Positions) -> complex:
    return complex(np.median(positions.real), np.median(positions.imag))
