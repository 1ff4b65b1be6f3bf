"""What the examiner's keys do to a session."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bedside_app.display import examiner_pages
from bedside_app.display.keys import DISPLAY_CHANGED, KEYBOARD_LOST, describe_key
from bedside_app.display.page import Page
from bedside_app.display.panel import BUTTONS_Y, panel
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.watching import EyeWatch
from bedside_app.display.window import Window
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CANNOT_SEE, FIELDS, Field
from bedside_app.domain.settings import Settings
from bedside_app.session import Session

OTHER_SKIP_REASONS = (
    "The patient does not understand the task",
    "The patient declined",
    "Out of time, or interrupted",
    "Another reason",
)


class SkipReason(NamedTuple):
    label: str
    unseen_field: Field | None = None


def skip_reasons(fields: Sequence[Field]) -> dict[str, SkipReason]:
    """By their digit keys. Each field is offered, so as not to reveal the next trial's side."""
    reasons = [
        SkipReason("The patient is too tired"),
        *(SkipReason(f"{CANNOT_SEE} on the {field}", field) for field in fields),
        *map(SkipReason, OTHER_SKIP_REASONS),
    ]
    return {str(digit): reason for digit, reason in enumerate(reasons, 1)}


def offer_key(settings: Settings) -> str:
    """A key for taking up an offer of more tests, which nothing else uses."""
    return settings.free_key("return")


class Commands:
    """After `obey`, `note` is what to tell the examiner while the session waits for them."""

    def __init__(
        self, window: Window, session: Session, pages: PatientPages, eyes: EyeWatch
    ) -> None:
        self._window, self._session = window, session
        self._pages, self._eyes = pages, eyes
        self._keys = session.settings.examiner_keys
        self.note: str | None = None
        self.stopped = False

    def obey(self, key: str) -> None:
        keys, running = self._keys, self._session.next_trial() is not None
        if key == keys.pause:
            self.note = "Paused."
        elif key == KEYBOARD_LOST:
            self.note = (
                "Paused, because another program took the keyboard. "
                f"Click or touch this window, and then press {describe_key(keys.go_on)}."
            )
        elif key == DISPLAY_CHANGED:
            self.note = "Paused, because the display’s settings changed. It will be checked again."
        elif key == keys.panel:
            self.show_panel()
        elif key == keys.undo:
            self._undo()
        elif key == keys.void:
            undo = describe_key(keys.undo)
            self.note = f"No trial is open to void. To take back the last answer, press {undo}."
        elif key == keys.skip and running:
            self._skip()
        elif key == keys.stop:
            self._stop()

    def show_panel(self, timeout_s: float = math.inf) -> None:
        keys = self._keys
        page = panel(self._pages.blank("panel"), self._session, self._eyes.picture())
        actions = {keys.go_on: "Close the panel"}
        if self._session.next_trial():
            actions |= {keys.skip: "Skip", keys.stop: "Stop"}
        page.key_row(actions, BUTTONS_Y, 17, clickable=True)
        self._eyes.hold_with_gaze(page, (keys.go_on, keys.panel), timeout_s)

    def _undo(self) -> None:
        trial = self._session.next_trial()
        if trial and not trial.index:
            self.note = "There is no answer to undo."
            return
        try:
            self._session.undo()
            self.note = "The last answer is taken back."
        except BedsideError as error:
            # An ended session may have no answer to undo. Any other error is a failed save.
            if trial:
                raise
            self.note = str(error)

    def _ask(self, page: Page, *others: str) -> str:
        """Only the page's own buttons reply, and the keys given."""
        self._window.show(page)
        press = self._window.wait({*page.buttons, *others})
        assert press
        return press.key

    def _skip(self) -> None:
        keys, trial = self._keys, self._session.next_trial()
        assert trial
        slots = self._session.tests_under_way or [trial.serves]
        fields = [field for field in FIELDS if any(slot.field == field for slot in slots)]
        where = "" if len(fields) > 1 else f", {fields[0]} field"
        title = f"Why skip “{self._session.settings.tasks[trial.task].title}{where}”?"
        reasons = skip_reasons(fields)
        labels = {digit: reason.label for digit, reason in reasons.items()}
        chosen: str | None = None
        while True:
            actions = {keys.confirm: "Skip it"} if chosen else {}
            page = self._pages.blank(f"skip {chosen}" if chosen else "skip")
            examiner_pages.menu(page, title, labels, chosen, actions | {keys.go_on: "Go back"})
            key = self._ask(page, keys.stop, *(f"num_{digit}" for digit in reasons))
            if chosen and key == keys.confirm:
                label, unseen = reasons[chosen]
                if unseen:
                    self._session.skip(CANNOT_SEE, field=unseen)
                else:
                    self._session.skip(label, whole_task=len(fields) > 1)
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
