"""What the examiner's keys do to a session."""

import math

from bedside_app.display import examiner_pages
from bedside_app.display.keys import describe_key
from bedside_app.display.page import Page
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Presenter
from bedside_app.display.window import Window
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CANNOT_SEE, FIXATION_BREAK
from bedside_app.domain.settings import Settings
from bedside_app.session import Session

SKIP_REASONS = {
    "1": "The patient is too tired",
    "2": CANNOT_SEE,
    "3": "The patient does not understand the task",
    "4": "The patient declined",
    "5": "Out of time, or interrupted",
    "6": "Another reason",
}


def offer_key(settings: Settings) -> str:
    """A key for taking up an offer of more tests, which nothing else uses."""
    taken = {key for _, key in settings.examiner_keys}
    taken |= {choice.key for task in settings.tasks.values() for choice in task.choices.values()}
    return next(key for key in ("return", *"cmgnabdfhijkloqrtwxz") if key not in taken)


class Commands:
    """After `obey`, `note` is what to tell the examiner while the session waits for them."""

    def __init__(
        self, window: Window, session: Session, pages: PatientPages, presenter: Presenter
    ) -> None:
        self._window, self._session = window, session
        self._pages, self._presenter = pages, presenter
        self._keys = session.settings.examiner_keys
        self.note: str | None = None
        self.stopped = False

    def obey(self, key: str, *, in_trial: bool) -> None:
        keys, running = self._keys, self._session.next_trial() is not None
        if key == keys.pause:
            self.note = "Paused."
        elif key == keys.panel:
            self.show_panel()
        elif key == keys.undo:
            self._undo()
        elif key == keys.void:
            self._void(in_trial)
        elif key == keys.skip and running:
            self._skip()
        elif key == keys.stop:
            self._stop()

    def show_panel(self, timeout_s: float = math.inf) -> None:
        keys = self._keys
        page = examiner_pages.panel(self._pages.blank("panel"), self._session)
        actions = {keys.go_on: "Close the panel"}
        if self._session.next_trial():
            actions |= {keys.skip: "Skip this test", keys.stop: "Stop"}
        page.key_row(actions, examiner_pages.BUTTONS_Y, 17, clickable=True)
        self._presenter.hold(page, (keys.go_on, keys.panel), timeout_s)

    def _undo(self) -> None:
        trial = self._session.next_trial()
        if trial and not trial.index:
            self.note = "There is no answer to undo."
            return
        try:
            self._session.undo()
            self.note = "The last answer is taken back. That trial comes again."
        except BedsideError as error:
            # With no trial there is no count of answers to ask. A failure to save stays fatal.
            if trial:
                raise
            self.note = str(error)

    def _void(self, in_trial: bool) -> None:
        undo = (
            f"If the eyes moved in a trial already answered, press {describe_key(self._keys.undo)}."
        )
        if in_trial:
            self._session.void(FIXATION_BREAK)
        self.note = f"{'Trial voided' if in_trial else 'No trial is open to void'}. {undo}"

    def _ask(self, page: Page, *others: str) -> str:
        """Only the page's own buttons reply, and the keys given."""
        self._window.show(page)
        press = self._window.wait({*page.buttons, *others})
        assert press
        return press.key

    def _skip(self) -> None:
        keys, trial = self._keys, self._session.next_trial()
        assert trial
        test = trial.serves.name(self._session.info.lesion_side)
        title = f"Why skip “{examiner_pages.name_test(self._session, test)}”?"
        chosen: str | None = None
        while True:
            actions = {keys.confirm: "Skip it"} if chosen else {}
            page = self._pages.blank(f"skip {chosen}" if chosen else "skip")
            examiner_pages.menu(
                page, title, SKIP_REASONS, chosen, actions | {keys.go_on: "Go back"}
            )
            key = self._ask(page, keys.stop, *(f"num_{digit}" for digit in SKIP_REASONS))
            if chosen and key == keys.confirm:
                self._session.skip(SKIP_REASONS[chosen])
                self.note = None
                return
            if key in (keys.go_on, keys.stop):
                return
            chosen = key.removeprefix("num_")

    def _stop(self) -> None:
        keys, session = self._keys, self._session
        outlook, offer = session.outlook(), offer_key(session.settings)
        lines = ["The result will rest on the answers so far."]
        actions = {keys.go_on: "Go back", keys.confirm: "Stop now"}
        if outlook.pairing_test:
            test = examiner_pages.name_test(session, outlook.pairing_test)
            lines.append(
                f"No task is done in both fields yet. One more test, “{test}”, would let the "
                "two fields be compared."
            )
            actions[offer] = "Do that test, then stop"
        page = examiner_pages.question(
            self._pages.blank("stop"), "Stop the session?", lines, actions
        )
        key = self._ask(page)
        if key == keys.confirm:
            session.stop()
            self.stopped = True
        elif key == offer:
            session.complete_pair()
            self.note = None
