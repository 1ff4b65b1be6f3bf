"""Shows one trial or one lesson. It knows nothing of the session around it."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count, cycle
from typing import NamedTuple

from bedside_app.display.keys import CLICK, Press
from bedside_app.display.page import Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.playback import (
    Projection,
    is_uneven,
    no_garbage_collection,
    play,
    timeline,
)
from bedside_app.display.window import Window
from bedside_app.domain import movies
from bedside_app.domain.names import FIELDS, ResponseMode
from bedside_app.domain.settings import Settings
from bedside_app.session import Trial
from stimuli import Movie

BETWEEN_EXAMPLES_S = 0.8
# Nobody reacts faster, so an examiner's key this soon after the dots begin means the trial before.
REACTION_S = 0.3
# A key counts as an answer once this share of the last interval has been shown. An earlier one may
# be a second press for the trial before, and the patient has seen too little of this one.
MIN_SHARE_SEEN = 0.5
# An answer given during the dots is highlighted for this long after them.
ACKNOWLEDGE_S = 0.3
# The ring's radius at each step as it closes on the cross.
CLOSING_RING_RADII = (104, 96, 87, 78, 69, 60, 52, 45, 39, 34, 31, 28, 27)


class Command(Exception):
    """An examiner's key, a lost keyboard or a change of display. It ends what is on the screen."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.means_previous_trial = False


class Answer(NamedTuple):
    choice: str | None  # None is "I saw nothing"
    response_s: float | None = None
    mode: ResponseMode | None = None


@dataclass
class DuringDots:
    """What happened while a trial's dots were on the screen."""

    uneven: bool = False
    late_s: float = 0.0  # the most by which any step missed its time
    early_answer: Press | None = None
    pressed_too_soon: bool = False


def trial_movie(trial: Trial, settings: Settings) -> Movie:
    answer = trial.correct_choice
    if trial.part:
        return movies.still(settings, trial.task, answer, trial.seed, trial.part, trial.field)
    return movies.moving(settings, trial.task, trial.level, answer, trial.seed)


class Presenter:
    """Every wait here raises `Command` on a key of `commands`, unless it wants that key itself."""

    def __init__(self, window: Window, pages: PatientPages, commands: Collection[str]) -> None:
        self._window, self._pages, self._commands = window, pages, commands
        self._settings = pages.settings
        self._go_on = [pages.settings.examiner_keys.go_on]

    def wait(self, wanted: Collection[str] = (), timeout_s: float = math.inf) -> Press | None:
        press = self._window.wait({*wanted, *self._commands}, timeout_s)
        if press and press.key not in wanted:
            raise Command(press.key)
        return press

    def drop_waiting_presses(self) -> None:
        """A command among them still raises."""
        self.wait(timeout_s=0)

    def show(self, page: Page) -> None:
        """Drops earlier presses, since they cannot be a reply to this page."""
        self.drop_waiting_presses()
        self._window.show(page)

    def show_and_wait(
        self, page: Page, wanted: Collection[str] = (), timeout_s: float = math.inf
    ) -> str | None:
        """Returns the key that was pressed, or None if the time ran out."""
        self.show(page)
        press = self.wait(wanted, timeout_s)
        return press.key if press else None

    def show_cross(self, trial: Trial, movie: Movie, *, meanwhile: Callable[[], None]) -> None:
        """The fixation period before the dots."""
        self.show(self._trial_page(f"fixation {trial.index}", trial, movie))
        display = self._settings.display
        # A hand has to be withdrawn, and the eyes have to come back from it.
        factor = 1 if self._pages.mode == "keys" else display.pointing_factor
        until_s = self._window.now() + factor * display.fixation_s
        meanwhile()
        self.wait(timeout_s=until_s - self._window.now())

    def show_dots(
        self, trial: Trial, movie: Movie, *, check_timing: bool, eyes_left: Callable[[], bool]
    ) -> DuringDots:
        """A look away cuts the dots short, as do uneven steps. An answer never does."""
        page = self._trial_page(f"dots {trial.index}", trial, movie)
        projection = Projection.for_trial(self._pages.calibration, trial.field, self._settings)
        answers = self._answers_by_key(trial.task)
        wanted = {*answers, CLICK} if self._pages.mode == "touch" else answers.keys()
        due_s = [time_s for time_s, _ in timeline(movie)]
        last_interval_s = len(movie.intervals[-1]) * movie.step_s
        answers_count_from_s = due_s[-1] - (1 - MIN_SHARE_SEEN) * last_interval_s
        during, lateness_s = DuringDots(), []
        self.drop_waiting_presses()
        with no_garbage_collection():
            steps = play(self._window, page, movie, projection)
            for time_s, late_s in zip(due_s, steps, strict=True):
                try:
                    while press := self.wait(wanted, 0):
                        if time_s > answers_count_from_s and answers.get(press.key):
                            during.early_answer = press
                        else:
                            during.pressed_too_soon = True
                except Command as command:
                    command.means_previous_trial = time_s < REACTION_S
                    raise
                lateness_s.append(late_s)
                during.late_s = max(lateness_s)
                if check_timing and is_uneven(lateness_s, self._settings):
                    return DuringDots(uneven=True, late_s=during.late_s)
                if eyes_left():
                    break
        self._window.check_screens()
        return during

    def take_answer(self, trial: Trial, during: DuringDots) -> Answer:
        """Waits for as long as it takes. The response time runs from the end of the dots."""
        start_s, answers = self._window.now(), self._answers_by_key(trial.task)
        if press := during.early_answer:
            page = self._pages.answer(f"answered {trial.index}", trial.task, answers[press.key])
            self.show_and_wait(page, (), ACKNOWLEDGE_S)
            response_s = 0.0
        else:
            name = f"answer {trial.index}"
            page = self._pages.answer(name, trial.task, too_soon=during.pressed_too_soon)
            # Not `self.show`: a key pressed since the dots ended is an answer to them.
            self._window.show(page)
            press = self.wait(answers)
            response_s = self._window.now() - start_s
        assert press
        key_mode: ResponseMode = "card" if self._pages.mode == "card" else "keys"
        return Answer(answers[press.key], response_s, "touch" if press.at_px else key_mode)

    def draw_eyes_to_cross(self, stay_s: float, *, lead_in: str = "", note: str = "") -> None:
        """A ring closes on the cross, which needs no words, and stays there for `stay_s`."""
        step_s = self._settings.display.feedback_s / len(CLOSING_RING_RADII)
        for radius in CLOSING_RING_RADII:
            self._window.show(self._pages.cross_reminder(radius, lead_in, note))
            if self.wait(self._go_on, step_s):
                return
        self.wait(self._go_on, stay_s)

    def teach(self, name: str, task: str, *, control: bool, max_examples: int | None) -> None:
        """Shows an example of each choice in turn, until the examiner goes on."""
        settings, go_on = self._settings, self._go_on
        seeds = count() if max_examples is None else range(max_examples)
        self.drop_waiting_presses()
        for seed, answer in zip(seeds, cycle(settings.tasks[task].choices)):
            if control:
                movie = movies.still(settings, task, answer, seed, "outer", "centre")
            else:
                movie = movies.moving(settings, task, settings.tasks[task].easiest, answer, seed)
            page = self._pages.teaching(name, task, control=control, answer=answer)
            projection = self._pages.example_projection(page, task, movie)
            projection.add_reference_lines(page, movie)
            self._window.show(page)
            if (
                self.wait(go_on, BETWEEN_EXAMPLES_S / 2)
                or any(self.wait(go_on, 0) for _ in play(self._window, page, movie, projection))
                or self.wait(go_on, BETWEEN_EXAMPLES_S / 2)
            ):
                return

    def _trial_page(self, name: str, trial: Trial, movie: Movie) -> Page:
        page = self._pages.fixation(name)
        # A reference line on one side alone would tell the patient where the dots will come.
        for place in FIELDS if trial.field in FIELDS else (trial.field,):
            projection = Projection.for_trial(self._pages.calibration, place, self._settings)
            projection.add_reference_lines(page, movie)
        return page

    def _answers_by_key(self, task: str) -> dict[str, str | None]:
        choices = self._settings.tasks[task].choices
        by_key: dict[str, str | None] = {choice.key: answer for answer, choice in choices.items()}
        return by_key | {self._settings.saw_nothing_key: None}
