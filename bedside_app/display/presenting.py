"""One trial or one lesson on the screen. It knows nothing of the session around it."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count, cycle
from typing import NamedTuple

from bedside_app.display.evenness import is_uneven
from bedside_app.display.keys import Press
from bedside_app.display.pacing import no_garbage_collection, timeline
from bedside_app.display.page import Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.showing import Projection, show_movie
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
SEEN_ENOUGH = 0.5
ACKNOWLEDGE_S = 0.3
# The ring's radius at each step as it closes on the cross.
CLOSING_RING = (104, 96, 87, 78, 69, 60, 52, 45, 39, 34, 31, 28, 27)
_TOUCH = ""  # the name of a touch that hits no button


class Command(Exception):
    """An examiner's key, a lost keyboard or a change of display. It ends what is on the screen."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.as_dots_began = False


class Answer(NamedTuple):
    """A `choice` of None is "I saw nothing"."""

    choice: str | None
    response_s: float | None = None
    mode: ResponseMode | None = None


@dataclass
class Showing:
    """What happened while a trial's dots were on the screen.

    `late_s` is the most by which any step missed its time.
    """

    even: bool = True
    late_s: float = 0.0
    early_answer: Press | None = None
    too_soon: bool = False


def movie_of(trial: Trial, settings: Settings) -> Movie:
    answer = trial.correct_choice
    if trial.part:
        return movies.still(settings, trial.task, answer, trial.seed, trial.part, trial.field)
    return movies.moving(settings, trial.task, trial.level, answer, trial.seed)


class Presenter:
    """Every wait here raises `Command` on a key of `commands`, unless it wants that key itself."""

    def __init__(self, window: Window, pages: PatientPages, commands: Collection[str]) -> None:
        self._window, self._pages, self._commands = window, pages, commands
        self._settings = pages.settings

    def wait(self, wanted: Collection[str] = (), timeout_s: float = math.inf) -> Press | None:
        press = self._window.wait({*wanted, *self._commands}, timeout_s)
        if press and press.key not in wanted:
            raise Command(press.key)
        return press

    def put_up(self, page: Page) -> None:
        """Show a page. What was pressed before it appeared is no reply to it."""
        self._drop_stale_presses()
        self._window.show(page)

    def hold(
        self, page: Page, wanted: Collection[str] = (), timeout_s: float = math.inf
    ) -> Press | None:
        self.put_up(page)
        return self.wait(wanted, timeout_s)

    def fixate(self, trial: Trial, movie: Movie, *, meanwhile: Callable[[], None]) -> None:
        """Hold the cross, with any reference line, for the time before the dots."""
        self.put_up(self._stage(f"fixation {trial.index}", trial, movie)[0])
        display = self._settings.display
        # A hand has to be withdrawn, and the eyes have to come back from it.
        factor = 1 if self._pages.mode == "keys" else display.pointing_factor
        until_s = self._window.now() + factor * display.fixation_s
        meanwhile()
        self.wait(timeout_s=until_s - self._window.now())

    def show_dots(
        self, trial: Trial, movie: Movie, *, strict: bool, eyes_left: Callable[[], bool]
    ) -> Showing:
        """An answer never cuts the dots short. A look does, and uneven steps do if `strict`."""
        page, projection = self._stage(f"dots {trial.index}", trial, movie)
        answers = self._answers_by_key(trial.task)
        wanted = {*answers, _TOUCH} if self._pages.mode == "touch" else answers.keys()
        due_s = [time_s for time_s, _ in timeline(movie)]
        counts_from_s = due_s[-1] - (1 - SEEN_ENOUGH) * len(movie.intervals[-1]) * movie.step_s
        showing, lateness_s = Showing(), []
        self._drop_stale_presses()
        with no_garbage_collection():
            steps = show_movie(self._window, page, movie, projection)
            for time_s, late_s in zip(due_s, steps, strict=True):
                try:
                    while press := self.wait(wanted, 0):
                        if time_s > counts_from_s and answers.get(press.key):
                            showing.early_answer = press
                        else:
                            showing.too_soon = True
                except Command as command:
                    command.as_dots_began = time_s < REACTION_S
                    raise
                lateness_s.append(late_s)
                showing.late_s = max(lateness_s)
                if strict and is_uneven(lateness_s, self._settings):
                    return Showing(even=False, late_s=showing.late_s)
                if eyes_left():
                    break
        self._window.check_screens()
        return showing

    def _stage(self, name: str, trial: Trial, movie: Movie) -> tuple[Page, Projection]:
        page, calibration = self._pages.fixation(name), self._pages.calibration
        # A reference line on one side alone would tell the patient where the dots will come.
        for place in FIELDS if trial.field in FIELDS else (trial.field,):
            Projection.true(calibration, place, self._settings).add_lines(page, movie)
        return page, Projection.true(calibration, trial.field, self._settings)

    def take_answer(self, trial: Trial, showing: Showing) -> Answer:
        """Waits for as long as it takes. The time runs from the end of the dots."""
        start_s, answers = self._window.now(), self._answers_by_key(trial.task)
        if press := showing.early_answer:
            taken = self._pages.answer(f"answered {trial.index}", trial.task, answers[press.key])
            self.hold(taken, (), ACKNOWLEDGE_S)
            response_s = 0.0
        else:
            name = f"answer {trial.index}"
            # Not `put_up`: a key pressed since the dots ended is an answer to them.
            self._window.show(self._pages.answer(name, trial.task, too_soon=showing.too_soon))
            press = self.wait(answers)
            response_s = self._window.now() - start_s
        assert press
        by_hand: ResponseMode = "card" if self._pages.mode == "card" else "keys"
        return Answer(answers[press.key], response_s, "touch" if press.at_px else by_hand)

    def _answers_by_key(self, task: str) -> dict[str, str | None]:
        choices = self._settings.tasks[task].choices
        by_key: dict[str, str | None] = {choice.key: answer for answer, choice in choices.items()}
        return by_key | {self._settings.saw_nothing_key: None}

    def draw_eye_to_cross(self, stay_s: float, *, lead_in: str = "", note: str = "") -> None:
        """A ring closes on the cross, which needs no words, and stays there for `stay_s`."""
        go_on = (self._settings.examiner_keys.go_on,)
        step_s = self._settings.display.feedback_s / len(CLOSING_RING)
        for radius in CLOSING_RING:
            self._window.show(self._pages.cross_reminder(radius, lead_in, note))
            if self.wait(go_on, step_s):
                return
        self.wait(go_on, stay_s)

    def teach(self, name: str, task: str, *, control: bool, examples: int | None = None) -> None:
        """Show each choice's example in turn, until the `go_on` key or for `examples` examples."""
        chosen, go_on = self._settings.tasks[task], (self._settings.examiner_keys.go_on,)
        seeds = count() if examples is None else range(examples)
        self._drop_stale_presses()
        for seed, answer in zip(seeds, cycle(chosen.choices)):
            if control:
                movie = movies.still(self._settings, task, answer, seed, "outer", "centre")
            else:
                movie = movies.moving(self._settings, task, chosen.easiest, answer, seed)
            page = self._pages.teaching(name, task, control=control, lit=answer)
            projection = self._pages.example_projection(page, task, movie)
            projection.add_lines(page, movie)
            self._window.show(page)
            if self.wait(go_on, BETWEEN_EXAMPLES_S / 2):
                return
            if any(self.wait(go_on, 0) for _ in show_movie(self._window, page, movie, projection)):
                return
            if self.wait(go_on, BETWEEN_EXAMPLES_S / 2):
                return

    def _drop_stale_presses(self) -> None:
        """Forget the presses that are waiting. An examiner's key among them still raises."""
        self.wait(timeout_s=0)
