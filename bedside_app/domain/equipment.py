"""What a session's log says about the eye tracker and the screen's timing."""

from collections.abc import Sequence
from dataclasses import dataclass

from bedside_app.domain import events
from bedside_app.domain.events import Event


@dataclass(frozen=True, kw_only=True)
class EquipmentSummary:
    """None means that nothing was measured."""

    trials: int  # at the side, with an answer that counts; the eyes are free in central practice
    tracked_trials: int
    tracker_used: bool
    tracker_failures: int
    breaks_caught: int  # fixation breaks on trials that the tracker followed
    refresh_hz: float | None  # the lowest, if the session used several screens
    max_late_s: float | None  # the most by which any step of a counted trial missed its time

    @property
    def tracking_sentence(self) -> str:
        if not self.tracker_used:
            return "No eye tracker was used."
        if not self.tracked_trials:
            return "An eye tracker was connected, but it followed none of the counted trials."
        # Rounded down, so that 100% means every trial.
        percent = 100 * self.tracked_trials // self.trials
        sentence = (
            f"The eyes were tracked in {percent}% of counted trials at the side "
            f"({self.tracked_trials:,} of {self.trials:,})"
        )
        if self.breaks_caught:
            more = "1 more was" if self.breaks_caught == 1 else f"{self.breaks_caught:,} more were"
            sentence += f"; {more} voided when the eyes left the cross"
        failed = " The tracker failed during the session." if self.tracker_failures else ""
        return f"{sentence}.{failed}"

    @property
    def timing_sentence(self) -> str:
        """Empty if no window measured the timing."""
        parts = []
        if self.refresh_hz is not None:
            parts.append(f"the screen refreshed at {self.refresh_hz:.0f} Hz")
        if self.max_late_s is not None:
            parts.append(
                f"every counted step was within {self.max_late_s * 1000:.0f} ms of its time"
            )
        sentence = ", and ".join(parts)
        return f"{sentence[0].upper()}{sentence[1:]}." if parts else ""

    @property
    def sentences(self) -> str:
        return f"{self.tracking_sentence} {self.timing_sentence}".strip()


def summarise_equipment(log: Sequence[Event]) -> EquipmentSummary:
    answers = events.answers(log)
    at_side = [answer for answer in answers if answer.trial.field != "centre"]
    tracked = sum(answer.gaze_deg is not None for answer in at_side)
    connected = any(isinstance(event, events.TrackerConnected) for event in log)
    screens = (event for event in log if isinstance(event, events.ScreenMeasured))
    return EquipmentSummary(
        trials=len(at_side),
        tracked_trials=tracked,
        tracker_used=connected or tracked > 0,
        tracker_failures=sum(isinstance(event, events.TrackerLost) for event in log),
        breaks_caught=sum(void.caught_by_tracker for void in events.voids(log)),
        refresh_hz=min((s.refresh_hz for s in screens if s.refresh_hz), default=None),
        max_late_s=max((a.late_s for a in answers if a.late_s is not None), default=None),
    )
