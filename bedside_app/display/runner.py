"""Drives the engine from the window: what comes next on the screen, until the session is over."""

import math
from functools import partial

from bedside_app.display import examiner_pages
from bedside_app.display.brief_offer import BriefOffer
from bedside_app.display.commands import Commands, offer_key
from bedside_app.display.evenness import FREE_THE_COMPUTER, screen_problem
from bedside_app.display.keys import DISPLAY_CHANGED, KEYBOARD_LOST
from bedside_app.display.last_page import last_page
from bedside_app.display.page import CAUTION, SOFT, Page
from bedside_app.display.panel import BUTTONS_Y, panel
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Answer, Command, Presenter, Showing, movie_of
from bedside_app.display.tracking import Tracker
from bedside_app.display.watching import EyeWatch
from bedside_app.display.window import ScreensChanged, Window
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.voids import VoidCause
from bedside_app.session import Rest, Session, Teaching, Trial

# How long a message stays, as a multiple of `feedback_s`.
MESSAGE_FEEDBACKS = 2
CROSS_FEEDBACKS = 3
# For this long after an answer, the key for a fixation break voids that answer's trial.
LATE_VOID_S = 5
CAUGHT = "The eye tracker saw the eyes leave the cross, so the trial is voided."
VOIDING_EVENTS = {KEYBOARD_LOST: VoidCause.KEYBOARD_LOST, DISPLAY_CHANGED: VoidCause.TIMING_FAILURE}


class Runner:
    """Each `_step` shows one thing, and may be cut short by a command at any moment."""

    wait_s = math.inf  # the longest that a page waits for the examiner
    examples: int | None = None  # how many a lesson shows, if not until the examiner goes on
    measuring = True  # whether uneven dots, a lost keyboard or a change of display void a trial

    def __init__(
        self, window: Window, session: Session, pages: PatientPages, tracker: Tracker | None = None
    ) -> None:
        self.window, self.session, self.pages = window, session, pages
        self.settings = session.settings
        self.keys = self.settings.examiner_keys
        self.legend = examiner_pages.key_legend(self.settings)
        commands = self.legend.keys() - {self.keys.go_on}
        self.presenter = Presenter(
            window, pages, {*commands, *(VOIDING_EVENTS if self.measuring else ())}
        )
        self.eyes = EyeWatch(window, session, pages, self.presenter, tracker)
        self.brief_offer = BriefOffer(session, pages, self.presenter)
        self.commands = Commands(window, session, pages, self.eyes)
        self._practised: set[str] = set()
        self._screen_checked = self._begun = self._over = False
        self._open: Trial | None = None  # on the screen, and not yet answered
        self._answered_s = -math.inf  # when the last trial shown was answered
        self._caught_s = -math.inf  # when the tracker voided the last trial shown
        self._at_side = False  # the patient has been told that the dots now come at the side
        self._timing_failures = 0

    def run(self) -> None:
        command = None
        while not (self._over or self.commands.stopped or self.brief_offer.accepted):
            try:
                if command:
                    self._obey(command)
                else:
                    self._step()
                command = None
            except Command as given:
                command = given
            except ScreensChanged:
                self._void_if_open(VoidCause.TIMING_FAILURE)
                raise

    def _obey(self, command: Command) -> None:
        just_answered = self.window.now() - self._answered_s < LATE_VOID_S
        self._answered_s = -math.inf
        if command.key in VOIDING_EVENTS:
            self._void_if_open(VOIDING_EVENTS[command.key])
        if command.key == DISPLAY_CHANGED:
            self.window.check_screens()
            # It may be another monitor of the same resolution, which the start page's bar shows.
            self._screen_checked = self._begun = False
        just_caught = self.window.now() - self._caught_s < LATE_VOID_S
        if command.key != self.keys.void or not (just_answered or just_caught or self._is_open()):
            self.commands.obey(command.key)
            return
        if just_caught and not self._is_open():
            note = CAUGHT
        elif just_answered and (command.as_dots_began or not self._is_open()):
            self.session.void_last_answer()
            note = "The trial just answered is voided."
        else:
            self.session.void(VoidCause.FIXATION_BREAK)
            note = "This trial is voided."
        self._open = None
        self.presenter.draw_eye_to_cross(self.settings.display.feedback_s, note=note)

    def _is_open(self) -> bool:
        return self._open is not None and self._open == self.session.next_trial()

    def _void_if_open(self, cause: VoidCause) -> None:
        if self._is_open():
            self.session.void(cause)
        self._open = None

    def _step(self) -> None:
        self._void_if_open(VoidCause.INTERRUPTED)
        step, trial = self.session.next_step(), self.session.next_trial()
        if self.commands.note:
            paused = self.pages.blank("paused")
            paused.pointer = True  # A click may be needed to bring the keyboard back.
            self._wait_for_examiner(paused, [self.commands.note], math.inf)
            self.commands.note = None
        elif trial is None:
            self._end()
        elif not self._screen_checked:
            self._check_screen()
        elif self.eyes.has_trouble():
            self._update_second_screen()
            self.eyes.show_trouble()
        elif not self._begun:
            start = examiner_pages.start(self.pages, self.session, tracked=self.eyes.following)
            self._wait_for_examiner(start, [], self.wait_s)
            self._begun = True
        elif self.measuring and self.brief_offer.is_due():
            self.brief_offer.make()
        elif isinstance(step, Rest):
            self.rest(step.progress)
            self.session.acknowledge()
        elif isinstance(step, Teaching):
            self._teach(step)
            self.session.acknowledge()
        elif trial.feedback and trial.task not in self._practised:
            page = self.pages.message("practice", self.pages.language.screen.practice)
            self.presenter.hold(page, (), MESSAGE_FEEDBACKS * self.settings.display.feedback_s)
            self._practised.add(trial.task)
        elif trial.field != "centre" and not self._at_side:
            self.presenter.draw_eye_to_cross(
                CROSS_FEEDBACKS * self.settings.display.feedback_s,
                lead_in=self.pages.language.screen.practice_at_side,
            )
            self._at_side = True
        else:
            self._at_side = trial.field != "centre"
            self.give(trial)

    def _check_screen(self) -> None:
        """Measure the refresh rate, and name a screen that cannot keep even steps."""
        blank = self.pages.blank("screen check")
        self.presenter.put_up(blank)
        self.window.forget_refresh()
        self.session.record_screen(self.window.refresh.rate_hz)
        if self.measuring and (problem := screen_problem(self.window, blank)):
            anyway = offer_key(self.settings)
            page = examiner_pages.uneven_screen(self.pages, problem, anyway)
            press = self.presenter.hold(page, (self.keys.go_on, anyway))
            if press and press.key != anyway:
                return
        self._screen_checked = True

    def _update_second_screen(self) -> None:
        def live_panel(size_px: tuple[int, int]) -> Page:
            page = self.pages.blank("live panel", size_px)
            if self.commands.note:
                page.text(self.commands.note, 0, BUTTONS_Y, 17, CAUTION, width=1270)
            else:
                page.key_row(self.legend, BUTTONS_Y, 15)
            panel(page, self.session, gaze := self.eyes.picture())
            if gaze:
                gaze.mark_gaze(page, self.window.now())
            return page

        self.window.show_examiner(live_panel)

    def _wait_for_examiner(self, page: Page, notes: list[str], wait_s: float) -> None:
        self.pages.with_examiner_keys(page, self.legend, notes)
        self.presenter.put_up(page)
        self._update_second_screen()
        self.presenter.wait((self.keys.go_on,), wait_s)

    def rest(self, progress: float) -> None:
        notes = examiner_pages.advice(self.session.outlook(), self.settings)
        page = self.pages.rest(progress)
        page.text(examiner_pages.what_is_left(self.session), 0, 160, 16, SOFT)
        self._wait_for_examiner(page, notes, self.wait_s)

    def _teach(self, teaching: Teaching) -> None:
        task = teaching.task
        if teaching.reminder:
            self.presenter.teach("reminder", task, control=False, examples=self.examples)
        else:
            self.presenter.teach("instruction", task, control=False, examples=self.examples)
            self.presenter.teach("control instruction", task, control=True, examples=self.examples)

    def give(self, trial: Trial) -> None:
        movie = movie_of(trial, self.settings)
        if self.settings.display.advance == "examiner":
            ready = self.pages.with_examiner_keys(
                self.pages.fixation(f"ready {trial.index}"), self.legend
            )
            self.presenter.hold(ready, (self.keys.go_on,), self.wait_s)
        # The second screen is drawn here, where a delay can only lengthen the fixation.
        self.presenter.fixate(trial, movie, meanwhile=self._update_second_screen)
        if not self.eyes.ready_for(trial):
            return
        self._open = trial
        showing = self.presenter.show_dots(
            trial, movie, strict=self.measuring, eyes_left=self.eyes.left_cross
        )
        if not showing.even:
            self._fail_timing(showing.late_s)
            return
        self._timing_failures = 0
        answer = None if self.eyes.judgement.broke else self.take_answer(trial, showing)
        gaze_deg, broke = self.eyes.conclude()
        if broke or answer is None:
            self.session.void(VoidCause.FIXATION_BREAK, late_s=showing.late_s, gaze_deg=gaze_deg)
            self._open, self._answered_s, self._caught_s = None, -math.inf, self.window.now()
            self.presenter.draw_eye_to_cross(0, note=CAUGHT)
            return
        choice, response_s, mode = answer
        record = (
            self.session.saw_nothing if choice is None else partial(self.session.answer, choice)
        )
        record(response_s, mode=mode, late_s=showing.late_s, gaze_deg=gaze_deg)
        self._open, self._answered_s, self._caught_s = None, self.window.now(), -math.inf
        if trial.feedback:
            page = self.pages.feedback(trial.task, trial.correct_choice, choice)
            # A wrong answer leaves time to look at the right one.
            feedbacks = 1 if choice == trial.correct_choice else MESSAGE_FEEDBACKS
            self.presenter.hold(page, (), feedbacks * self.settings.display.feedback_s)

    def take_answer(self, trial: Trial, showing: Showing) -> Answer:
        return self.presenter.take_answer(trial, showing)

    def _fail_timing(self, late_s: float) -> None:
        self.session.void(VoidCause.TIMING_FAILURE, late_s=late_s)
        self._open, self._answered_s = None, -math.inf
        self._timing_failures += 1
        if self._timing_failures >= self.settings.display.max_timing_failures:
            raise BedsideError(
                f"The screen could not keep time in {self._timing_failures} trials in a row, so "
                f"none of them was scored. {FREE_THE_COMPUTER} Then resume the session. "
                "`bedside doctor` checks the timing."
            )

    def _end(self) -> None:
        self.presenter.put_up(last_page(self.pages, self.session))
        self._update_second_screen()
        offer, wanted = offer_key(self.settings), {self.keys.go_on, self.keys.stop}
        if self.session.outlook().can_go_on:
            wanted.add(offer)
        press = self.presenter.wait(wanted, self.wait_s)
        if press and press.key == offer:
            self.session.go_on()
        else:
            self._over = True
