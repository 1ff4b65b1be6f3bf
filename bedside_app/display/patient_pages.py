"""The pages that the patient sees. None of them is told a trial's right answer before feedback."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bedside_app.display import sprites
from bedside_app.display.page import ACCENT, CAUTION, FULL, PLAIN, SOFT, WASH, Ink, Page
from bedside_app.display.showing import Projection
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.names import ResponseMode
from bedside_app.domain.settings import Settings
from stimuli import picture

EXAMPLE_Y, EXAMPLE_RADIUS = -32, 145
# Dim, because they come and go with every trial.
CHOICE = FULL._replace(strength=0.5)


@dataclass(frozen=True, kw_only=True)
class PatientPages:
    """`banner` stays on every page of a session that is not a patient's."""

    settings: Settings
    calibration: Calibration
    mode: ResponseMode
    banner: str | None

    def blank(self, name: str, size_px: tuple[int, int] | None = None) -> Page:
        page = Page(name, size_px or (self.calibration.width_px, self.calibration.height_px))
        if self.banner:
            page.text(self.banner, 0, 18 - page.bottom, 14, CAUTION)
        return page

    def fixation(self, name: str) -> Page:
        page = self.blank(name)
        # Even lengths centre exactly on a screen with an even number of pixels.
        half_px = self.settings.display.fixation_deg * self.calibration.px_per_deg / 2
        length_px, width_px = 2 * max(2, round(half_px)), 2 * max(1, round(half_px / 7))
        for size_px in ((length_px, width_px), (width_px, length_px)):
            page.place(sprites.box(*size_px, 0, 0), 0, 0, FULL)
        return page

    def answer(self, name: str, task: str, lit: str | None = None) -> Page:
        """The cross, with a picture to touch for each choice."""
        page = self.fixation(name)
        page.pointer = self.mode == "touch"
        self._choices(page, task, lit)
        return page

    def feedback(self, task: str, right_answer: str, *, correct: bool) -> Page:
        page = self.blank("correct" if correct else "wrong")
        self._choices(page, task, right_answer)
        words = self.settings.words
        said = f"✓ {words.correct}" if correct else f"✗ {words.wrong}"
        page.text(said, 0, 0, 30, ACCENT if correct else CAUTION)
        return page

    def _choices(self, page: Page, task: str, lit: str | None) -> None:
        if self.mode == "keys":
            self._choice_row(page, task, 150, lit, CHOICE)
        else:
            self._choice_stack(page, task, lit)

    def _choice_row(self, page: Page, task: str, y: float, lit: str | None, ink: Ink) -> None:
        """Side by side like the keys, and close to the midline."""
        choices = self.settings.tasks[task].choices
        pitch = max(104, *(page.width_of(choice.label, 19) + 24 for choice in choices.values()))
        for column, (answer, choice) in enumerate(choices.items()):
            x = (column - (len(choices) - 1) / 2) * pitch
            colour = ACCENT if answer == lit else ink
            page.picture(picture(task, answer), x, y, 76, colour)
            page.text(choice.label, x, y + 56, 19, colour)
            if self.mode != "touch":
                page.keycap(choice.key, x, y + 90, 14, colour)
            page.button(choice.key, x, y + 25, pitch, 150)

    def _choice_stack(self, page: Page, task: str, lit: str | None) -> None:
        """Large and on the midline, in the order of the printed card, around the cross."""
        choices = self.settings.tasks[task].choices
        above = (len(choices) + 1) // 2
        height = min(250, 312 / above)
        for row, (answer, choice) in enumerate(choices.items()):
            y = (row - above + 0.5) * height + (-30 if row < above else 30)
            colour = ACCENT if answer == lit else CHOICE
            page.box(0, y, 300, height - 12, WASH, radius=18)
            page.picture(picture(task, answer), 0, y - 16, height - 66, colour)
            page.text(choice.label, 0, y + height / 2 - 28, 20, colour)
            if self.mode == "card":
                page.keycap(choice.key, 118, y + height / 2 - 32, 14, CHOICE)
            page.button(choice.key, 0, y, 300, height - 12)

    def teaching(self, name: str, task: str, *, control: bool, lit: str) -> Page:
        """The instruction above the place for an example, and that example's answer below it."""
        chosen, words = self.settings.tasks[task], self.settings.words
        page = self.blank(name)
        instruction = chosen.control_instruction if control else chosen.instruction
        # A sentence to a line reads best. A long instruction shrinks to stay clear of the example.
        sentences = re.split(r"(?<=[.?!]) ", instruction)
        if sum(len(page.lines_of(sentence, 29, 860)) for sentence in sentences) <= 2:
            y = -316.0
            for sentence in sentences:
                y = page.text(sentence, 0, y, 29, width=860)
        else:
            page.text(instruction, 0, -326, 22, width=1100)
        self._choice_row(page, task, 170, lit, SOFT)
        page.buttons.clear()
        page.text(f"{words.fixate} {words.guess}", 0, 298, 19, PLAIN)
        page.key_row({self.settings.examiner_keys.go_on: "Go on"}, 346, 16, clickable=True)
        return page

    def example_projection(self, page: Page) -> Projection:
        """Scaled to the room between the instruction and the choices."""
        stimulus = self.settings.stimulus
        px_per_deg = EXAMPLE_RADIUS * page.unit_px / stimulus.radius_deg
        centre_px = np.array([0, -EXAMPLE_Y * page.unit_px])
        dot_px = stimulus.dot_deg * self.calibration.px_per_deg
        return Projection(lambda xy_deg: centre_px + xy_deg * px_per_deg, dot_px)

    def message(self, name: str, text: str) -> Page:
        page = self.blank(name)
        page.text(text, 0, -20, 38, width=800)
        return page

    def with_examiner_keys(
        self, page: Page, actions: Mapping[str, str], notes: Sequence[str] = ()
    ) -> Page:
        """Small, at the foot of the page, with any notes for the examiner above them."""
        y = page.bottom - 74
        for note in reversed(notes):
            y -= (len(page.lines_of(note, 16, 1100)) - 1) * 22
            page.text(note, 0, y, 16, CAUTION)
            y -= 28
        page.key_row(actions, page.bottom - 32, 14)
        return page
