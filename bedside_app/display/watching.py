"""An eye tracker's part in a session: it starts and judges trials, and warns of its failures."""

import math
from collections.abc import Collection

from bedside_app.display import examiner_pages
from bedside_app.display.gaze_map import GazeMap
from bedside_app.display.keys import describe_key
from bedside_app.display.page import Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Presenter
from bedside_app.display.tracking import Tracker
from bedside_app.display.tracking.fixation import Fixation, Judgement
from bedside_app.display.window import Window
from bedside_app.session import Session, Trial

# A trial waits this long for the eyes to rest, and as long again after a reminder.
PATIENCE_S = 2.0
CHECK_EVERY_S, REDRAW_EVERY_S = 0.02, 0.05
# After this many breaks in a row, the tracker may be at fault and not the patient.
SUSPECT_BREAKS = 6
NO_EYES = "The eye tracker cannot see the eyes. Check that they are open, and in its view."
SWITCHED_OFF = "The examiner switched the eye tracker off."
RECALIBRATE = (
    "Ask the patient to look at the cross. If they do, and the spot in the picture is outside its "
    "small circle, calibrate the tracker again or switch it off."
)


class EyeWatch:
    """With no tracker, or while it is lost, every trial may start and none is judged."""

    def __init__(
        self,
        window: Window,
        session: Session,
        pages: PatientPages,
        presenter: Presenter,
        tracker: Tracker | None,
    ) -> None:
        self._window, self._session = window, session
        self._pages, self._presenter = pages, presenter
        self._settings = session.settings
        limit_deg = self._settings.display.max_gaze_deg
        self._fixation = Fixation(tracker, pages.calibration, limit_deg) if tracker else None
        self.is_tracking = self._lost = self._reminded = False
        self._warning: tuple[str, ...] | None = None  # a title and lines, until they are read
        self._dots_span_s: tuple[float, float] | None = None  # None if the trial is not judged
        self.judgement = Judgement()
        self._breaks_in_a_row = 0

    def check_tracker(self) -> bool:
        """Logs the tracker's loss or return between trials. True if `show_warning` is due."""
        if not (fixation := self._fixation):
            return False
        if problem := fixation.tracker.problem:
            if not self._lost:
                self._lose_tracker(problem)
        elif not self.is_tracking and (not self._lost or fixation.sees_eyes(self._window.now())):
            self._session.record_tracker(fixation.tracker.make)
            self.is_tracking, self._lost, self._warning = True, False, None
        return self._warning is not None

    def show_warning(self) -> None:
        """The examiner goes on, or switches the tracker off until the session is next resumed."""
        gaze_map = self.map()
        assert self._warning and gaze_map
        switch_off = examiner_pages.offer_key(self._settings)
        actions = {
            self._settings.examiner_keys.go_on: "Try again" if self.is_tracking else "Go on by eye",
            switch_off: "Switch the tracker off",
        }
        title, *lines = self._warning
        page = self._pages.fixation("tracker") if self.is_tracking else self._pages.blank("tracker")
        gaze_map.draw(examiner_pages.question(page, title, lines, actions))
        key = self.show_with_live_gaze(page, actions)
        self._warning = None
        if key == switch_off:
            if self.is_tracking:
                self._session.record_tracker_lost(SWITCHED_OFF)
            self._fixation, self.is_tracking = None, False

    def wait_for_fixation(self, trial: Trial) -> bool:
        """Whether the dots may start. If not, the trial must begin again from its cross."""
        self._dots_span_s, self.judgement = None, Judgement()
        if not (fixation := self._fixation) or not self.is_tracking or trial.field == "centre":
            return True
        until_s = self._window.now() + PATIENCE_S
        while (now_s := self._window.now()) < until_s:
            if fixation.tracker.problem:
                return False
            if fixation.rests_on_cross(now_s, reminded=self._reminded):
                self._dots_span_s, self._reminded = (now_s, now_s), False
                return True
            self._presenter.wait(timeout_s=CHECK_EVERY_S)
        # The first timeout brings a reminder, and the second a warning.
        self._reminded = not self._reminded
        if self._reminded:
            self._presenter.draw_eyes_to_cross(self._settings.display.feedback_s)
        elif fixation.position(now_s) is None:
            self._lose_tracker(NO_EYES)
        else:
            self._warning = "The eyes do not rest on the cross", RECALIBRATE
        return False

    def check_during_dots(self) -> bool:
        """Whether the eyes have left the cross. Each call extends the time that is judged."""
        if self._dots_span_s:
            self._dots_span_s = self._dots_span_s[0], self._window.now()
        return self._judge().broke

    def final_judgement(self) -> Judgement:
        """Call it after the answer: only then can a look at the dots' end be told from a blink."""
        judgement = self._judge()
        self._breaks_in_a_row = self._breaks_in_a_row + 1 if judgement.broke else 0
        if self._breaks_in_a_row == SUSPECT_BREAKS:
            self._warning = f"The tracker voided {SUSPECT_BREAKS} trials in a row", RECALIBRATE
            self._breaks_in_a_row = 0
        return judgement

    def map(self) -> GazeMap | None:
        """None if there is no tracker."""
        return GazeMap(self._fixation, self._settings, self.is_tracking) if self._fixation else None

    def show_with_live_gaze(
        self, page: Page, wanted: Collection[str], timeout_s: float = math.inf
    ) -> str | None:
        """Like `Presenter.show_and_wait`, with a spot that follows the gaze on the page's map."""
        if not (gaze_map := self.map()):
            return self._presenter.show_and_wait(page, wanted, timeout_s)
        self._presenter.show(page)
        until_s = self._window.now() + timeout_s
        while not (press := self._presenter.wait(wanted, REDRAW_EVERY_S)):
            if self._window.now() >= until_s:
                return None
            self._window.draw(page, gaze_map.gaze_as_dot(page, self._window.now()))
            self._window.flip()
        return press.key

    def _judge(self) -> Judgement:
        if self._fixation and self._dots_span_s and not self.judgement.broke:
            self.judgement = self._fixation.judge(*self._dots_span_s, self._window.now())
        return self.judgement

    def _lose_tracker(self, problem: str) -> None:
        self._session.record_tracker_lost(problem)
        self.is_tracking, self._lost = False, True
        void = describe_key(self._settings.examiner_keys.void)
        self._warning = (
            "The eyes are not being tracked",
            problem,
            f"No answer is lost. Watch the eyes yourself, and press {void} if they leave the "
            "cross. Tracking starts again by itself when the tracker sees them.",
        )
