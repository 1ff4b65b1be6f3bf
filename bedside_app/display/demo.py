"""The demo: a session that a simulated patient answers."""

from collections import Counter
from collections.abc import Callable

from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Answer, Showing
from bedside_app.display.runner import Runner
from bedside_app.display.window import Window
from bedside_app.domain.names import Slot
from bedside_app.session import Session, Trial

# How long the panel stays, as a multiple of `feedback_s`.
PANEL_FEEDBACKS = 4
# An abridged demo shows this many trials of each kind in a test, and answers the rest unseen.
TRIALS_SHOWN = {"control": 1, "practice": 1, "test": 2}


class DemoRunner(Runner):
    """Nothing waits for the examiner, and the panel stands in for each rest."""

    examples = 1
    measuring = False  # Nobody's threshold depends on it.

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
        self.wait_s = PANEL_FEEDBACKS * self.settings.display.feedback_s

    def rest(self, progress: float) -> None:
        self.commands.show_panel(self.wait_s)

    def give(self, trial: Trial) -> None:
        self._shown[trial.serves, trial.kind] += 1
        if self._abridged and self._shown[trial.serves, trial.kind] > TRIALS_SHOWN[trial.kind]:
            self.presenter.wait(timeout_s=0)
            self.session.answer(self._responder(trial))
        else:
            super().give(trial)
        if self.session.next_trial() is None:
            self.rest(1)

    def take_answer(self, trial: Trial, showing: Showing) -> Answer:
        choice = self._responder(trial)
        page = self.pages.answer(f"answer {trial.index}", trial.task, choice)
        self.presenter.hold(page, (), self.settings.display.feedback_s / 2)
        return Answer(choice)
