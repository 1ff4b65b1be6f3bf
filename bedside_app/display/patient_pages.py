"""The pages that the patient sees. None gives away a trial's side or its right answer early."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bedside_app.display import sprites
from bedside_app.display.answer_tiles import DIM, AnswerTiles
from bedside_app.display.page import ACCENT, CAUTION, FAINT, FULL, PLAIN, SOFT, Ink, Page
from bedside_app.display.playback import Projection
from bedside_app.domain.calibration import Calibration
from bedside_app.domain.languages import ENGLISH, Language, shipped_language
from bedside_app.domain.names import Field, ResponseMode
from bedside_app.domain.settings import Settings, with_config_words
from bedside_app.rendering.shaping import Typeface
from stimuli import Movie

# Short lines keep a sentence near the midline, where a patient with neglect reads all of it.
LINE_WIDTH, WIDTH_BETWEEN_TILES = 900, 230


def english_beside(language: Language, settings: Settings) -> Language | None:
    """What the examiner reads beside the patient's words. None if those are English already."""
    if language.base_code == ENGLISH:
        return None
    return with_config_words(shipped_language(ENGLISH), settings)


@dataclass(frozen=True, kw_only=True)
class PatientPages:
    settings: Settings
    language: Language  # with the config's words in it
    calibration: Calibration
    mode: ResponseMode = "keys"
    banner: str | None = None  # on every page of a simulated session
    lost_sides: frozenset[Field] = frozenset()  # those with a recorded field loss or neglect

    @property
    def typeface(self) -> Typeface:
        return Typeface.for_language(self.language)

    @cached_property
    def english(self) -> Language | None:
        return english_beside(self.language, self.settings)

    def blank(self, name: str, size_px: tuple[int, int] | None = None) -> Page:
        page = Page(name, size_px or (self.calibration.width_px, self.calibration.height_px))
        if self.banner:
            page.text(self.banner, 0, 14 - page.bottom, 13, CAUTION)
        return page

    def fixation(self, name: str) -> Page:
        page = self.blank(name)
        # Even lengths centre exactly on a screen with an even number of pixels.
        half_px = self.settings.display.fixation_deg * self.calibration.px_per_deg / 2
        length_px, width_px = 2 * max(2, round(half_px)), 2 * max(1, round(half_px / 7))
        page.place(sprites.cross(length_px, width_px), 0, 0, FULL)
        return page

    def cross_reminder(self, ring_radius: float, lead_in: str = "", note: str = "") -> Page:
        """The cross in a ring, with the words for it. `note` is for the examiner."""
        page = self.fixation("cross")
        if note:
            page.text(note, 0, page.bottom - 32, 16, CAUTION)
        page.ring(0, ring_radius, 4, ACCENT)
        if lead_in:
            self._sentence(page, lead_in, -140, 30)
        self._sentence(page, self.language.screen.fixate, 140, 30)
        return page

    def answer(
        self, name: str, task: str, chosen: str | None = None, *, too_soon: bool = False
    ) -> Page:
        """The cross among the answers. `chosen` is shown as taken, and not as right or wrong."""
        page = self.fixation(name)
        page.shows_pointer = self.mode == "touch"
        self._tiles(task).draw(page, DIM, {chosen: FULL} if chosen else {})
        if too_soon:
            words = self.language.screen.too_soon
            self._sentence(page, words, -66, 24, CAUTION, width=WIDTH_BETWEEN_TILES)
        return page

    def feedback(self, task: str, right_answer: str, given: str | None) -> Page:
        """A tick on the right answer, and a cross on a wrong one that was given."""
        correct, words, tiles = given == right_answer, self.language.screen, self._tiles(task)
        page = self.blank("correct" if correct else "wrong")
        tiles.draw(page, DIM, {given: CAUTION, right_answer: ACCENT})
        tiles.mark(page, right_answer, "✓", ACCENT)
        if given and not correct:
            tiles.mark(page, given, "✗", CAUTION)
        # "I saw nothing" may well be true, so it is never called wrong.
        if given:
            verdict, ink = (words.correct, ACCENT) if correct else (words.wrong, CAUTION)
            self._sentence(page, verdict, 0, 30, ink, width=WIDTH_BETWEEN_TILES)
        return page

    def teaching(self, name: str, task: str, *, control: bool, answer: str) -> Page:
        """The question above the answers' tiles, with the example's `answer` highlighted."""
        page = self.blank(name)
        self._sentence(page, self.language.tasks[task].question(control), -312, 27)
        if self.english:
            meaning = f"In English: {self.english.tasks[task].question(control)}"
            page.paragraphs([meaning], -665, 262, 14, SOFT, width=200, height=110, centred=True)
        self._tiles(task).draw(page, SOFT, {answer: ACCENT})
        page.buttons.clear()  # A lesson takes no answers.
        self._sentence(page, self.language.screen.guess, 357, 19, width=800, lines=1)
        page.key_row({self.settings.examiner_keys.go_on: "Go on"}, 344, 16, clickable=True, x=570)
        return page

    def example_projection(self, page: Page, task: str, movie: Movie) -> Projection:
        """Scales a lesson's example, with any reference line, to the room between the answers."""
        stimulus, (top, bottom) = self.settings.stimulus, self._tiles(task).free_span
        below_deg = max(float(np.hypot(*dots.T).max()) for dots in movie.intervals)
        above_deg = max([below_deg, *(float(line[:, 1].max()) for line in movie.lines)])
        px_per_deg = (bottom - top) * page.unit_px / (above_deg + below_deg)
        px_per_deg = min(px_per_deg, self.calibration.px_per_deg)  # never larger than in a trial
        middle_px = -(top + bottom) / 2 * page.unit_px
        centre_px = np.array([0, middle_px - (above_deg - below_deg) / 2 * px_per_deg])
        dot_px = stimulus.dot_deg * self.calibration.px_per_deg
        return Projection(lambda xy_deg: centre_px + xy_deg * px_per_deg, dot_px)

    def message(self, name: str, text: str, y: float = -20) -> Page:
        page = self.blank(name)
        self._sentence(page, text, y, 38, lines=4)
        return page

    def rest(self, progress: float) -> Page:
        """A ring that fills as the session goes on. It has no left end for neglect to hide."""
        page, words = self.blank("rest"), self.language.screen
        self._sentence(page, words.rest, -200, 38)
        page.ring(-20, 84, 14, FAINT)
        page.ring(-20, 84, 14, ACCENT, ((0, round(progress, 2)),))
        page.text(f"{progress:.0%}", 0, -20, 34)
        self._sentence(page, words.progress, 108, 22, SOFT)
        return page

    def _tiles(self, task: str) -> AnswerTiles:
        return AnswerTiles(self.settings, self.language, task, self.mode, self.lost_sides)

    def _sentence(
        self,
        page: Page,
        text: str,
        y: float,
        size: float,
        ink: Ink = PLAIN,
        *,
        width: float = LINE_WIDTH,
        lines: int = 2,
    ) -> None:
        page.fitted_text(text, 0, y, size, ink, width=width, lines=lines, typeface=self.typeface)
