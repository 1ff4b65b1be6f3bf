"""Drives the engine from the window: what comes next on the screen, until the session is over."""

import math
from collections import Counter
from collections.abc import Callable

from bedside_app.display import examiner_pages
from bedside_app.display.commands import Commands, offer_key
from bedside_app.display.keys import Interrupted
from bedside_app.display.page import Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Answer, Command, Presenter, movie_of
from bedside_app.display.window import Window
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import INTERRUPTED, TIMING_FAILURE, Slot
from bedside_app.session import Rest, Session, Teaching, Trial

# How long a message stays, as a multiple of `feedback_s`.
MESSAGE_FEEDBACKS = 2
DEMO_PANEL_FEEDBACKS = 4
# Of each test, the demo shows so many trials of each kind, and answers the rest unseen.
DEMO_TRIALS = {"control": 1, "practice": 1, "test": 2}
WHY_ENDED = {
    "settled": "More trials would add little.",
    "budget": "The time budget is used up.",
    "faded": "Ended early: easy trials began to fail. After a rest, you can try to go on.",
    "guessing": "Ended early: the panel says why.",
    "no_motion": "Ended early: the panel says why.",
    "nothing_seen": "Ended early: the panel says why.",
}


def run_session(
    window: Window,
    session: Session,
    calibration: Calibration,
    *,
    responder: Callable[[Trial], str] | None = None,
    abridged: bool = True,
) -> None:
    """Return when the session has ended or was stopped.

    With a `responder`, the pages advance by themselves and, if `abridged`, only the first
    trials of each test are shown. A screen whose timing keeps failing raises BedsideError,
    and the session can be resumed.
    """
    if calibration.assumed and not (responder or session.info.simulated):
        raise BedsideError("A real session needs a calibrated screen. Run `bedside calibrate`.")
    if misfit := calibration.misfit(session.settings):
        raise BedsideError(misfit)
    pages = PatientPages(
        settings=session.settings,
        calibration=calibration,
        mode=session.response_mode,
        banner=_banner(session, calibration, responder is not None, abridged),
    )
    try:
        if responder:
            _Demo(window, session, pages, responder, abridged).run()
        else:
            _Run(window, session, pages).run()
    except Interrupted as interruption:
        session.stop(str(interruption))


def _banner(session: Session, calibration: Calibration, demo: bool, abridged: bool) -> str | None:
    if not (demo or session.info.simulated):
        return None
    parts = [
        "Demo with a simulated patient" if demo else "Simulated session: not a patient’s record"
    ]
    if demo and abridged:
        parts.append("a few trials of each test are shown")
    if calibration.assumed:
        parts.append("sizes are not calibrated")
    return "  ·  ".join(parts)


class _Run:
    """Each `_step` shows one thing, and may be cut short by a command at any moment."""

    wait_s = math.inf  # on a page that waits for the examiner
    examples: int | None = None  # in a lesson
    strict_timing = True

    def __init__(self, window: Window, session: Session, pages: PatientPages) -> None:
        self.window, self.session, self.pages = window, session, pages
        self.settings = session.settings
        self.keys = self.settings.examiner_keys
        self.legend = examiner_pages.key_legend(self.settings)
        self.presenter = Presenter(window, pages, self.legend.keys() - {self.keys.go_on})
        self.commands = Commands(window, session, pages, self.presenter)
        self._practised: set[str] = set()
        self._begun = self._over = False
        self._open: Trial | None = None  # on the screen, and not yet answered
        self._timing_failures = 0

    def run(self) -> None:
        _ = self.window.refresh  # Measured now, while the screen is still blank.
        key = None
        while not (self._over or self.commands.stopped):
            try:
                if key:
                    self.commands.obey(key, in_trial=self._is_open())
                else:
                    self._step()
                key = None
            except Command as command:
                key = command.key

    def _is_open(self) -> bool:
        return self._open is not None and self._open == self.session.next_trial()

    def _step(self) -> None:
        if self._is_open():
            self.session.void(INTERRUPTED)
        self._open = None
        step, trial = self.session.next_step(), self.session.next_trial()
        if self.commands.note:
            self._wait_for_examiner(self.pages.blank("paused"), [self.commands.note], math.inf)
            self.commands.note = None
        elif trial is None:
            self._end()
        elif not self._begun:
            page = self.pages.blank("start")
            self._wait_for_examiner(
                examiner_pages.start(page, self.session, self.pages.calibration), [], self.wait_s
            )
            self._begun = True
        elif isinstance(step, Rest):
            self.rest()
            self.session.acknowledge()
        elif isinstance(step, Teaching):
            self._teach(step)
            self.session.acknowledge()
        elif trial.feedback and trial.task not in self._practised:
            page = self.pages.message("practice", self.settings.words.practice)
            self.presenter.hold(page, (), MESSAGE_FEEDBACKS * self.settings.display.feedback_s)
            self._practised.add(trial.task)
        else:
            self.give(trial)

    def _update_second_screen(self) -> None:
        def panel(size_px: tuple[int, int]) -> Page:
            page = self.pages.blank("live panel", size_px)
            page.key_row(self.legend, examiner_pages.BUTTONS_Y, 15)
            return examiner_pages.panel(page, self.session)

        self.window.show_examiner(panel)

    def _wait_for_examiner(self, page: Page, notes: list[str], wait_s: float) -> None:
        self.pages.with_examiner_keys(page, self.legend, notes)
        self.presenter.put_up(page)
        self._update_second_screen()
        self.presenter.wait((self.keys.go_on,), wait_s)

    def rest(self) -> None:
        notes = examiner_pages.advice(self.session.outlook(), self.settings)
        self._wait_for_examiner(
            self.pages.message("rest", self.settings.words.rest), notes, self.wait_s
        )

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
        self._open = trial
        if not self.presenter.show_dots(trial, movie, strict=self.strict_timing):
            self._fail_timing()
            return
        self._timing_failures = 0
        answer = self.take_answer(trial)
        self.session.answer(answer.choice, response_s=answer.response_s, mode=answer.mode)
        self._open = None
        if trial.feedback:
            correct = answer.choice == trial.correct_choice
            page = self.pages.feedback(trial.task, trial.correct_choice, correct=correct)
            # A wrong answer leaves time to look at the right one.
            feedbacks = 1 if correct else MESSAGE_FEEDBACKS
            self.presenter.hold(page, (), feedbacks * self.settings.display.feedback_s)

    def take_answer(self, trial: Trial) -> Answer:
        return self.presenter.take_answer(trial)

    def _fail_timing(self) -> None:
        self.session.void(TIMING_FAILURE)
        self._timing_failures += 1
        if self._timing_failures >= self.settings.display.max_timing_failures:
            raise BedsideError(
                f"The screen could not keep time in {self._timing_failures} trials in a row, so "
                "none of them was scored. Close other programs, plug the computer in, and "
                "resume the session. `bedside doctor` checks the timing."
            )

    def _end(self) -> None:
        keys, offer, outlook = self.keys, offer_key(self.settings), self.session.outlook()
        actions = {keys.go_on: "Finish", keys.panel: "Panel", keys.undo: "Undo answer"}
        if outlook.can_go_on:
            actions[offer] = f"Go on testing ({examiner_pages.what_is_left(outlook).lower()})"
        why = WHY_ENDED.get(self.session.result().ending or "")
        page = self.pages.message("done", self.settings.words.done)
        self.presenter.put_up(self.pages.with_examiner_keys(page, actions, [why] if why else []))
        self._update_second_screen()
        wanted = {keys.go_on, keys.stop} | actions.keys() & {offer}
        press = self.presenter.wait(wanted, self.wait_s)
        if press and press.key == offer:
            self.session.go_on()
        else:
            self._over = True


class _Demo(_Run):
    """A simulated patient answers, and nothing waits for the examiner."""

    examples = 1
    strict_timing = False  # Nobody's threshold depends on it.

    def __init__(
        self,
        window: Window,
        session: Session,
        pages: PatientPages,
        responder: Callable[[Trial], str],
        abridged: bool,
    ) -> None:
        super().__init__(window, session, pages)
        self._responder, self._abridged = responder, abridged
        self._shown: Counter[tuple[Slot, str]] = Counter()
        self.wait_s = DEMO_PANEL_FEEDBACKS * self.settings.display.feedback_s

    def rest(self) -> None:
        self.commands.show_panel(self.wait_s)

    def give(self, trial: Trial) -> None:
        self._shown[trial.serves, trial.kind] += 1
        if self._abridged and self._shown[trial.serves, trial.kind] > DEMO_TRIALS[trial.kind]:
            self.presenter.wait(timeout_s=0)
            self.session.answer(self._responder(trial))
        else:
            super().give(trial)
        if self.session.next_trial() is None:
            self.rest()

    def take_answer(self, trial: Trial) -> Answer:
        choice = self._responder(trial)
        page = self.pages.answer(f"answer {trial.index}", trial.task, lit=choice)
        self.presenter.hold(page, (), self.settings.display.feedback_s / 2)
        return Answer(choice)
