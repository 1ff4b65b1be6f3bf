"""Drives the engine from the window: what comes next on the screen, until the session is over."""

import math

from bedside_app.display import examiner_pages
from bedside_app.display.brief_offer import BriefOffer
from bedside_app.display.commands import Commands
from bedside_app.display.keys import DISPLAY_CHANGED, KEYBOARD_LOST
from bedside_app.display.last_page import last_page
from bedside_app.display.page import CAUTION, SOFT, Page
from bedside_app.display.panel import BUTTONS_Y, draw_panel
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Answer, Command, DuringDots, Presenter, trial_movie
from bedside_app.display.screen_check import FREE_THE_COMPUTER, timing_problem
from bedside_app.display.tracking import Tracker
from bedside_app.display.watching import EyeWatch
from bedside_app.display.window import ScreensChanged, Window
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.voids import VoidCause
from bedside_app.session import Rest, Session, Teaching, Trial

# How long a message and the reminder of the cross stay, as multiples of `feedback_s`.
MESSAGE_FACTOR, CROSS_REMINDER_FACTOR = 2, 3
# For this long after a trial, the key for a fixation break still means that trial.
LATE_VOID_S = 5
TRACKER_VOIDED = "The eye tracker saw the eyes leave the cross, so the trial is voided."
VOIDING_EVENTS = {KEYBOARD_LOST: VoidCause.KEYBOARD_LOST, DISPLAY_CHANGED: VoidCause.TIMING_FAILURE}


class Runner:
    """Each `_step` shows one thing, and may be cut short by a `Command` at any moment."""

    # The demo overrides these three.
    wait_s = math.inf  # the longest that a page waits for the examiner
    max_examples: int | None = None  # in one lesson
    voids_trials = True  # for uneven dots, a lost keyboard or a change of display

    def __init__(
        self, window: Window, session: Session, pages: PatientPages, tracker: Tracker | None = None
    ) -> None:
        self.window, self.session, self.pages = window, session, pages
        self.settings = session.settings
        self.keys = self.settings.examiner_keys
        self.feedback_s = self.settings.display.feedback_s
        self.legend = examiner_pages.key_legend(self.settings)
        command_keys = self.legend.keys() - {self.keys.go_on}
        if self.voids_trials:
            command_keys |= VOIDING_EVENTS.keys()
        self.presenter = Presenter(window, pages, command_keys)
        self.eyes = EyeWatch(window, session, pages, self.presenter, tracker)
        self.brief_offer = BriefOffer(session, pages, self.presenter)
        self.commands = Commands(window, session, pages, self.eyes)
        self._screen_checked = self._start_page_shown = self._finished = False
        self._practice_announced: set[str] = set()
        self._side_announced = False  # the patient has been told that the dots now come at the side
        self._open_trial: Trial | None = None  # shown, and not yet answered
        # When the last trial was answered, or else when the tracker voided it.
        self._answered_at_s = self._tracker_voided_at_s = -math.inf
        self._timing_failures = 0  # in a row

    def run(self) -> None:
        command = None
        while not (self._finished or self.commands.stopped or self.brief_offer.accepted):
            try:
                if command:
                    self._obey(command)
                else:
                    self._step()
                command = None
            except Command as given:
                command = given
            except ScreensChanged:
                self._void_open_trial(VoidCause.TIMING_FAILURE)
                raise

    def _obey(self, command: Command) -> None:
        just_answered = self.window.now() - self._answered_at_s < LATE_VOID_S
        self._answered_at_s = -math.inf
        if command.key in VOIDING_EVENTS:
            self._void_open_trial(VOIDING_EVENTS[command.key])
        if command.key == DISPLAY_CHANGED:
            self.window.check_screens()
            # It may be another monitor of the same resolution, which the start page's bar shows.
            self._screen_checked = self._start_page_shown = False
        if command.key == self.keys.void:
            self._void_for_fixation_break(command, just_answered)
        else:
            self.commands.obey(command.key)

    def _void_for_fixation_break(self, command: Command, just_answered: bool) -> None:
        if just_answered and (command.means_previous_trial or not self._trial_is_open()):
            self.session.void_last_answer()
            note = "The trial just answered is voided."
        elif self._trial_is_open():
            self.session.void(VoidCause.FIXATION_BREAK)
            note = "This trial is voided."
        elif self.window.now() - self._tracker_voided_at_s < LATE_VOID_S:
            note = TRACKER_VOIDED
        else:
            self.commands.explain_nothing_to_void()
            return
        self._open_trial = None
        self.presenter.draw_eyes_to_cross(self.feedback_s, note=note)

    def _trial_is_open(self) -> bool:
        """A skip or an undo may have replaced the trial that was shown."""
        return self._open_trial is not None and self._open_trial == self.session.next_trial()

    def _void_open_trial(self, cause: VoidCause) -> None:
        if self._trial_is_open():
            self.session.void(cause)
        self._open_trial = None

    def _step(self) -> None:
        self._void_open_trial(VoidCause.INTERRUPTED)
        step, trial = self.session.next_step(), self.session.next_trial()
        words = self.pages.language.screen
        if self.commands.pause_note:
            page = self.pages.blank("paused")
            page.shows_pointer = True  # A click may be needed to bring the keyboard back.
            self._wait_for_examiner(page, [self.commands.pause_note], math.inf)
            self.commands.pause_note = None
        elif trial is None:
            self._show_last_page()
        elif not self._screen_checked:
            self._screen_checked = self._check_screen()
        elif self.eyes.check_tracker():
            self._update_second_screen()
            self.eyes.show_warning()
        elif not self._start_page_shown:
            page = examiner_pages.start(self.pages, self.session, tracked=self.eyes.is_tracking)
            self._wait_for_examiner(page, [], self.wait_s)
            self._start_page_shown = True
        elif self.voids_trials and self.brief_offer.is_due():
            self.brief_offer.make()
        elif isinstance(step, Rest):
            self.rest(step.progress)
            self.session.acknowledge()
        elif isinstance(step, Teaching):
            self._teach(step)
            self.session.acknowledge()
        elif trial.feedback and trial.task not in self._practice_announced:
            page = self.pages.message("practice", words.practice)
            self.presenter.show_and_wait(page, (), MESSAGE_FACTOR * self.feedback_s)
            self._practice_announced.add(trial.task)
        elif trial.field != "centre" and not self._side_announced:
            stay_s = CROSS_REMINDER_FACTOR * self.feedback_s
            self.presenter.draw_eyes_to_cross(stay_s, lead_in=words.practice_at_side)
            self._side_announced = True
        else:
            self._side_announced = trial.field != "centre"
            self.run_trial(trial)

    def _check_screen(self) -> bool:
        """Measures the refresh rate and the timing. False if the examiner wants another check."""
        blank = self.pages.blank("screen check")
        self.presenter.show(blank)
        self.window.forget_refresh()
        self.session.record_screen(self.window.refresh.rate_hz)
        if not self.voids_trials or not (problem := timing_problem(self.window, blank)):
            return True
        anyway = examiner_pages.offer_key(self.settings)
        page = examiner_pages.question(
            self.pages.blank("uneven screen"),
            "This screen cannot keep even steps",
            [problem, "A trial with uneven steps is never scored: it is given again."],
            {self.keys.go_on: "Check again", anyway: "Begin anyway", self.keys.stop: "Stop"},
        )
        return self.presenter.show_and_wait(page, (self.keys.go_on, anyway)) == anyway

    def _update_second_screen(self) -> None:
        if not self.window.examiner_size_px:
            return
        page, gaze = self.pages.blank("live panel", self.window.examiner_size_px), self.eyes.map()
        if self.commands.pause_note:
            page.text(self.commands.pause_note, 0, BUTTONS_Y, 17, CAUTION, width=1270)
        else:
            page.key_row(self.legend, BUTTONS_Y, 15)
        draw_panel(page, self.session, gaze)
        if gaze:
            gaze.draw_gaze(page, self.window.now())
        self.window.show_to_examiner(page)

    def _wait_for_examiner(self, page: Page, notes: list[str], wait_s: float) -> None:
        page.footer(self.legend, notes)
        self.presenter.show(page)
        self._update_second_screen()
        self.presenter.wait([self.keys.go_on], wait_s)

    def rest(self, progress: float) -> None:
        notes = examiner_pages.advice(self.session.outlook(), self.settings)
        page = self.pages.rest(progress)
        page.text(examiner_pages.what_is_left(self.session), 0, 160, 16, SOFT)
        self._wait_for_examiner(page, notes, self.wait_s)

    def _teach(self, teaching: Teaching) -> None:
        for name in ["reminder"] if teaching.reminder else ["instruction", "control instruction"]:
            control = name == "control instruction"
            self.presenter.teach(
                name, teaching.task, control=control, max_examples=self.max_examples
            )

    def run_trial(self, trial: Trial) -> None:
        movie = trial_movie(trial, self.settings)
        if self.settings.display.advance == "examiner":
            page = self.pages.fixation(f"ready {trial.index}")
            page.footer(self.legend)
            self.presenter.show_and_wait(page, [self.keys.go_on], self.wait_s)
        # The second screen is drawn here, where a delay can only lengthen the fixation.
        self.presenter.show_cross(trial, movie, meanwhile=self._update_second_screen)
        if not self.eyes.wait_for_fixation(trial):
            return
        self._open_trial = trial
        during = self.presenter.show_dots(
            trial, movie, check_timing=self.voids_trials, eyes_left=self.eyes.check_during_dots
        )
        if during.uneven:
            self._void_for_timing(during.late_s)
            return
        self._timing_failures = 0
        answer = None if self.eyes.judgement.broke else self.take_answer(trial, during)
        gaze_deg, broke = self.eyes.final_judgement()
        self._open_trial = None
        if broke or answer is None:
            self.session.void(VoidCause.FIXATION_BREAK, late_s=during.late_s, gaze_deg=gaze_deg)
            self._answered_at_s, self._tracker_voided_at_s = -math.inf, self.window.now()
            self.presenter.draw_eyes_to_cross(0, note=TRACKER_VOIDED)
            return
        choice, response_s, mode = answer
        late_s = during.late_s
        if choice is None:
            self.session.saw_nothing(response_s, mode=mode, late_s=late_s, gaze_deg=gaze_deg)
        else:
            self.session.answer(choice, response_s, mode=mode, late_s=late_s, gaze_deg=gaze_deg)
        self._answered_at_s, self._tracker_voided_at_s = self.window.now(), -math.inf
        if trial.feedback:
            page = self.pages.feedback(trial.task, trial.correct_choice, choice)
            # A wrong answer leaves time to look at the right one.
            factor = 1 if choice == trial.correct_choice else MESSAGE_FACTOR
            self.presenter.show_and_wait(page, (), factor * self.feedback_s)

    def take_answer(self, trial: Trial, during: DuringDots) -> Answer:
        return self.presenter.take_answer(trial, during)

    def _void_for_timing(self, late_s: float) -> None:
        self.session.void(VoidCause.TIMING_FAILURE, late_s=late_s)
        self._open_trial, self._answered_at_s = None, -math.inf
        self._timing_failures += 1
        if self._timing_failures >= self.settings.display.max_timing_failures:
            raise BedsideError(
                f"The screen could not keep time in {self._timing_failures} trials in a row, so "
                f"none of them was scored. {FREE_THE_COMPUTER} Then resume the session. "
                "`bedside doctor` checks the timing."
            )

    def _show_last_page(self) -> None:
        self.presenter.show(last_page(self.pages, self.session))
        self._update_second_screen()
        offer, wanted = examiner_pages.offer_key(self.settings), {self.keys.go_on, self.keys.stop}
        if self.session.outlook().can_go_on:
            wanted.add(offer)
        press = self.presenter.wait(wanted, self.wait_s)
        if press and press.key == offer:
            self.session.go_on()
        else:
            self._finished = True
