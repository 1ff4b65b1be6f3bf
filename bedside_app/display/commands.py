"""What the examiner's keys do to a session."""

import math

from bedside_app.display import examiner_pages
from bedside_app.display.keys import DISPLAY_CHANGED, KEYBOARD_LOST, describe_key
from bedside_app.display.page import Page
from bedside_app.display.panel import BUTTONS_Y, draw_panel
from bedside_app.display.patient_pages import PatientPages
from bedside_app.display.presenting import Command
from bedside_app.display.watching import EyeWatch
from bedside_app.display.window import Window
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.names import CANNOT_SEE, FIELDS
from bedside_app.session import Session, Trial

OTHER_SKIP_REASONS = (
    "The patient does not understand the task",
    "The patient declined",
    "Out of time, or interrupted",
    "Another reason",
)


class Commands:
    def __init__(
        self, window: Window, session: Session, pages: PatientPages, eyes: EyeWatch
    ) -> None:
        self._window, self._session = window, session
        self._pages, self._eyes = pages, eyes
        self._keys = session.settings.examiner_keys
        self.pause_note: str | None = None  # While it is set, the session is paused and shows it.
        self.stopped = False

    def obey(self, key: str) -> None:
        keys = self._keys
        if key == keys.pause:
            self.pause_note = "Paused."
        elif key == KEYBOARD_LOST:
            self.pause_note = (
                "Paused, because another program took the keyboard. "
                f"Click or touch this window, and then press {describe_key(keys.go_on)}."
            )
        elif key == DISPLAY_CHANGED:
            self.pause_note = (
                "Paused, because the display’s settings changed. It will be checked again."
            )
        elif key == keys.panel:
            self.show_panel()
        elif key == keys.undo:
            self._undo()
        elif key == keys.skip and (trial := self._session.next_trial()):
            self._skip(trial)
        elif key == keys.stop:
            self._stop()

    def explain_nothing_to_void(self) -> None:
        undo = describe_key(self._keys.undo)
        self.pause_note = f"No trial is open to void. To take back the last answer, press {undo}."

    def show_panel(self, timeout_s: float = math.inf) -> None:
        keys = self._keys
        page = self._pages.blank("panel")
        draw_panel(page, self._session, self._eyes.map())
        actions = {keys.go_on: "Close the panel"}
        if self._session.next_trial():
            actions |= {keys.skip: "Skip", keys.stop: "Stop"}
        page.key_row(actions, BUTTONS_Y, 17, clickable=True)
        self._eyes.show_with_live_gaze(page, (keys.go_on, keys.panel), timeout_s)

    def _undo(self) -> None:
        trial = self._session.next_trial()
        if trial and not trial.index:
            self.pause_note = "There is no answer to undo."
            return
        try:
            self._session.undo()
            self.pause_note = "The last answer is taken back."
        except BedsideError as error:
            # An ended session may have no answer to undo. Any other error is a failed save.
            if trial:
                raise
            self.pause_note = str(error)

    def _ask(self, page: Page, *others: str) -> str:
        """Waits for one of the page's buttons or of `others`, and ignores any other key."""
        self._window.show(page)
        press = self._window.wait({*page.buttons, *others, DISPLAY_CHANGED})
        assert press
        if press.key == DISPLAY_CHANGED:
            raise Command(press.key)
        return press.key

    def _skip(self, trial: Trial) -> None:
        keys = self._keys
        slots = self._session.tests_under_way or [trial.serves]
        fields = [field for field in FIELDS if any(slot.field == field for slot in slots)]
        where = "" if len(fields) > 1 else f", {fields[0]} field"
        title = f"Why skip “{self._session.settings.tasks[trial.task].title}{where}”?"
        # Each field under way is offered, so as not to reveal the next trial's side.
        unseen_fields = {f"{CANNOT_SEE} on the {field}": field for field in fields}
        labels = ("The patient is too tired", *unseen_fields, *OTHER_SKIP_REASONS)
        reasons = {str(digit): label for digit, label in enumerate(labels, 1)}
        chosen: str | None = None
        while True:
            actions = {keys.confirm: "Skip it"} if chosen else {}
            page = self._pages.blank(f"skip {chosen}" if chosen else "skip")
            examiner_pages.menu(page, title, reasons, chosen, actions | {keys.go_on: "Go back"})
            key = self._ask(page, keys.stop, *(f"num_{digit}" for digit in reasons))
            if chosen and key == keys.confirm:
                if field := unseen_fields.get(reasons[chosen]):
                    self._session.skip(CANNOT_SEE, field=field)
                else:
                    self._session.skip(reasons[chosen], whole_task=len(fields) > 1)
                self.pause_note = None
                return
            if key in (keys.go_on, keys.stop):
                return
            chosen = key.removeprefix("num_")

    def _stop(self) -> None:
        keys, session = self._keys, self._session
        outlook, offer = session.outlook(), examiner_pages.offer_key(session.settings)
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
            self.pause_note = None
