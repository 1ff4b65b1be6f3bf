"""One trial or one lesson on the screen. It knows nothing of the session around it."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count, cycle

from bedside_app.display.keys import Press
from bedside_app.display.pacing import no_garbage_collection
from bedside_app.display.page import Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.showing import Projection, show_movie
from bedside_app.display.window import Window
from bedside_app.domain import movies
from bedside_app.domain.names import ResponseMode
from bedside_app.domain.settings import Settings
from bedside_app.session import Trial
from stimuli import Movie

BETWEEN_EXAMPLES_S = 0.8


class Command(Exception):
    """The examiner pressed one of their keys. It ends whatever is on the screen."""

    def __init__(self, key: str) -> None:
        self.key = key


@dataclass(frozen=True)
class Answer:
    choice: str
    response_s: float | None = None
    mode: ResponseMode | None = None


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
        self._heed_commands()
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

    def show_dots(self, trial: Trial, movie: Movie, *, strict: bool) -> bool:
        """False if a step missed its time and timing is `strict`. The movie then ends there."""
        page, projection = self._stage(f"dots {trial.index}", trial, movie)
        with no_garbage_collection():
            for late_s in show_movie(self._window, page, movie, projection):
                self._heed_commands()
                if strict and late_s > self._settings.display.max_late_s:
                    return False
        return True

    def _stage(self, name: str, trial: Trial, movie: Movie) -> tuple[Page, Projection]:
        page = self._pages.fixation(name)
        projection = Projection.true(self._pages.calibration, trial.field, self._settings)
        projection.add_lines(page, movie)
        return page, projection

    def take_answer(self, trial: Trial) -> Answer:
        """Waits for as long as it takes. The time runs from the end of the dots."""
        start_s = self._window.now()
        choices = self._settings.tasks[trial.task].choices
        by_key = {choice.key: answer for answer, choice in choices.items()}
        press = self.hold(self._pages.answer(f"answer {trial.index}", trial.task), by_key)
        assert press
        by_hand: ResponseMode = "card" if self._pages.mode == "card" else "keys"
        mode: ResponseMode = "touch" if press.at_px else by_hand
        return Answer(by_key[press.key], self._window.now() - start_s, mode)

    def teach(self, name: str, task: str, *, control: bool, examples: int | None = None) -> None:
        """Show each choice's example in turn, until the `go_on` key or for so many examples."""
        chosen, go_on = self._settings.tasks[task], (self._settings.examiner_keys.go_on,)
        seeds = count() if examples is None else range(examples)
        self._heed_commands()
        for seed, answer in zip(seeds, cycle(chosen.choices)):
            if control:
                movie = movies.still(self._settings, task, answer, seed, "outer", "centre")
            else:
                movie = movies.moving(self._settings, task, chosen.easiest, answer, seed)
            page = self._pages.teaching(name, task, control=control, lit=answer)
            projection = self._pages.example_projection(page)
            projection.add_lines(page, movie)
            self._window.show(page)
            if self.wait(go_on, BETWEEN_EXAMPLES_S / 2):
                return
            if any(self.wait(go_on, 0) for _ in show_movie(self._window, page, movie, projection)):
                return
            if self.wait(go_on, BETWEEN_EXAMPLES_S / 2):
                return

    def _heed_commands(self) -> None:
        """Drop every waiting press but the examiner's."""
        self.wait(timeout_s=0)
