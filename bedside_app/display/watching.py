"""An eye tracker's part in a session: it starts and judges trials, and reports its troubles."""

import math
from collections.abc import Collection

from bedside_app.display import examiner_pages, gaze_picture
from bedside_app.display.keys import Press, describe_key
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
DISTRUSTED = "The examiner switched the eye tracker off."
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
        limit_deg = session.settings.display.max_gaze_deg
        self._fixation = tracker and Fixation(tracker, pages.calibration, limit_deg)
        self.following = self._lost = self._reminded = False
        self._trouble: tuple[str, ...] | None = None  # a title and lines, until they are read
        self._dots_s: tuple[float, float] | None = None  # from when until when, if they are judged
        self.judgement, self._breaks_in_a_row = Judgement(), 0

    def has_trouble(self) -> bool:
        """Between trials: logs the tracker's coming and going. If true, `show_trouble` is due."""
        if not (fixation := self._fixation):
            return False
        if problem := fixation.tracker.problem:
            if not self._lost:
                self._lose(problem)
        elif not self.following and (not self._lost or fixation.sees_eyes(self._window.now())):
            self._session.record_tracker(fixation.tracker.make)
            self.following, self._lost, self._trouble = True, False, None
        return self._trouble is not None

    def show_trouble(self) -> None:
        """The examiner goes on, or switches the tracker off until the session is next resumed."""
        settings, picture = self._session.settings, self.picture()
        assert self._trouble and picture
        switch_off = settings.free_key("return")
        actions = {
            settings.examiner_keys.go_on: "Try again" if self.following else "Go on by eye",
            switch_off: "Switch the tracker off",
        }
        title, *lines = self._trouble
        page = self._pages.fixation("tracker") if self.following else self._pages.blank("tracker")
        picture.draw(examiner_pages.question(page, title, lines, actions))
        press = self.hold_with_gaze(page, actions)
        self._trouble = None
        if press and press.key == switch_off:
            if self.following:
                self._session.record_tracker_lost(DISTRUSTED)
            self._fixation, self.following = None, False

    def ready_for(self, trial: Trial) -> bool:
        """Waits for the eyes to rest. If they do not, the trial must begin again from its cross."""
        self._dots_s, self.judgement = None, Judgement()
        if not (fixation := self._fixation) or not self.following or trial.field == "centre":
            return True
        until_s = self._window.now() + PATIENCE_S
        while (now_s := self._window.now()) < until_s:
            if fixation.tracker.problem:
                return False
            if fixation.rests(now_s, reminded=self._reminded):
                self._dots_s, self._reminded = (now_s, now_s), False
                return True
            self._presenter.wait(timeout_s=CHECK_EVERY_S)
        self._reminded = not self._reminded
        if self._reminded:
            self._presenter.draw_eye_to_cross(self._session.settings.display.feedback_s)
        elif fixation.position(now_s) is None:
            self._lose(NO_EYES)
        else:
            self._trouble = "The eyes do not rest on the cross", RECALIBRATE
        return False

    def left_cross(self) -> bool:
        """To be asked after each step of the dots, which also marks how long they have lasted."""
        if self._dots_s:
            self._dots_s = self._dots_s[0], self._window.now()
        return self._judge().broke

    def conclude(self) -> Judgement:
        """Call it after the answer: only then can a look at the dots' end be told from a blink."""
        judgement = self._judge()
        self._breaks_in_a_row = self._breaks_in_a_row + 1 if judgement.broke else 0
        if self._breaks_in_a_row == SUSPECT_BREAKS:
            self._trouble = f"The tracker voided {SUSPECT_BREAKS} trials in a row", RECALIBRATE
            self._breaks_in_a_row = 0
        return judgement

    def _judge(self) -> Judgement:
        if self._fixation and self._dots_s and not self.judgement.broke:
            self.judgement = self._fixation.judge(*self._dots_s, self._window.now())
        return self.judgement

    def picture(self) -> gaze_picture.GazePicture | None:
        """For the panel. None if there is no tracker."""
        if not (fixation := self._fixation):
            return None
        return gaze_picture.GazePicture(fixation, self._session.settings, following=self.following)

    def hold_with_gaze(
        self, page: Page, wanted: Collection[str], timeout_s: float = math.inf
    ) -> Press | None:
        """Like `Presenter.hold`, with a spot that follows the gaze in the page's picture of it."""
        if not (picture := self.picture()):
            return self._presenter.hold(page, wanted, timeout_s)
        self._presenter.put_up(page)
        until_s = self._window.now() + timeout_s
        while not (press := self._presenter.wait(wanted, REDRAW_EVERY_S)):
            if self._window.now() >= until_s:
                break
            self._window.draw(page, picture.spot(page, self._window.now()))
            self._window.flip()
        return press

    def _lose(self, problem: str) -> None:
        self._session.record_tracker_lost(problem)
        self.following, self._lost = False, True
        void = describe_key(self._session.settings.examiner_keys.void)
        self._trouble = (
            "The eyes are not being tracked",
            problem,
            f"No answer is lost. Watch the eyes yourself, and press {void} if they leave the "
            "cross. Tracking starts again by itself when the tracker sees them.",
        )
