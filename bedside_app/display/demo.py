"""The demo: a session that a simulated patient answers."""

from collections import Counter
from collections.abc import Callable

from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Answer, DuringDots
from bedside_app.display.runner import Runner
from bedside_app.display.window import Window
from bedside_app.domain.names import Slot
from bedside_app.session import Session, Trial

# How long a page stays in place of waiting for the examiner, as a multiple of `feedback_s`.
WAIT_FACTOR = 4
# An abridged demo shows this many trials of each kind in a test, and answers the rest unseen.
TRIALS_SHOWN = {"control": 1, "practice": 1, "test": 2}


class DemoRunner(Runner):
    """Nothing waits for the examiner, and the panel stands in for each rest."""

    max_examples = 1
    voids_trials = False  # The simulated patient does not look at the screen.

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
        self.wait_s = WAIT_FACTOR * self.feedback_s

    def rest(self, progress: float) -> None:
        self.commands.show_panel(self.wait_s)

    def run_trial(self, trial: Trial) -> None:
        self._shown[trial.serves, trial.kind] += 1
        if self._abridged and self._shown[trial.serves, trial.kind] > TRIALS_SHOWN[trial.kind]:
            self.presenter.drop_waiting_presses()
            self.session.answer(self._responder(trial))
        else:
            super().run_trial(trial)
        if self.session.next_trial() is None:
            self.rest(1)

    def take_answer(self, trial: Trial, during: DuringDots) -> Answer:
        choice = self._responder(trial)
        page = self.pages.answer(f"answer {trial.index}", trial.task, choice)
        self.presenter.show_and_wait(page, (), self.feedback_s / 2)
        return Answer(choice)
