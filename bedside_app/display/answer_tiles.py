"""A task's answers as tiles around the cross, with "I saw nothing" below them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from bedside_app.display.arrangement import COMPASS_ARCS, NOTHING_PICTURE, arrange
from bedside_app.display.page import FAINT, FULL, WASH, Ink, Page
from bedside_app.domain.languages import Language
from bedside_app.domain.names import ResponseMode
from bedside_app.domain.settings import Settings
from bedside_app.rendering.shaping import Typeface
from stimuli import picture

# They come and go with every trial, so they must not dazzle.
DIM = FULL._replace(strength=0.55)
# From the cross to the middle of a tile: far enough to leave room for a lesson's example.
REACH, HEIGHT = 194, 140
WIDTHS = {"row": 210, "column": 300, "compass": 150}
GAP, WIDEST_ROW, LABEL_SIZE = 12, 1200, 23
NOTHING_Y, NOTHING_HEIGHT = 306, 52


class Tile(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class AnswerTiles:
    def __init__(
        self, settings: Settings, language: Language, task: str, mode: ResponseMode
    ) -> None:
        self._settings, self._language, self._task, self._mode = settings, language, task, mode
        self._arrangement = arrange(settings.tasks[task], mode)

    @property
    def free_span(self) -> tuple[float, float]:
        """The top and bottom of the room on the midline that no tile takes."""
        bottom = REACH - HEIGHT / 2 - GAP
        return (-260 if self._arrangement.shape == "row" else -bottom), bottom

    def tiles(self) -> dict[str, Tile]:
        shape, places = self._arrangement.shape, self._arrangement.places
        if shape == "row":
            pitch = min(WIDTHS[shape] + GAP, WIDEST_ROW / len(places))
            return {a: Tile(x * pitch, REACH, pitch - GAP, HEIGHT) for a, (x, _) in places.items()}
        return {
            answer: Tile(x * (REACH + 5), y * REACH, WIDTHS[shape], HEIGHT)
            for answer, (x, y) in places.items()
        }

    def draw(self, page: Page, ink: Ink, lit: Mapping[str | None, Ink]) -> None:
        """Each answer in `lit` is outlined in its own ink. None stands for "I saw nothing"."""
        if self._arrangement.shape == "compass":
            # The ring joins the four into one thing, and leads the eye to the tile that it missed.
            page.ring(0, REACH, 3, FAINT, COMPASS_ARCS)
        choices = self._settings.tasks[self._task].choices
        for answer, (x, y, width, height) in self.tiles().items():
            colour, key = lit.get(answer, ink), choices[answer].key
            page.box(x, y, width, height, WASH, radius=18)
            if answer in lit:
                page.box(x, y, width, height, colour, radius=18, outline=3)
            page.picture(picture(self._task, answer), x, y - 17, 86, colour)
            label = self._language.tasks[self._task].labels[answer]
            self._label(page, label, x, y + 46, width - 16, colour)
            # An arrow is its own key, and needs no keycap beside it.
            if self._mode != "touch" and (key != answer or self._arrangement.shape == "row"):
                size = 13 if self._arrangement.shape == "compass" else 19
                # In the outer corner, so that the left key is on the left.
                inset = (width - page.keycap_width(key, size)) / 2 - 10
                page.keycap(key, x + math.copysign(inset, x), y - 60 + 0.85 * size, size, colour)
            page.button(key, x, y, width, height)
        self._draw_nothing(page, lit.get(None, ink))

    def mark(self, page: Page, answer: str, sign: str, ink: Ink) -> None:
        """A tick or a cross in a tile's inner corner."""
        x, y, width, _ = self.tiles()[answer]
        page.text(sign, x - math.copysign(width / 2 - 22, x), y - 46, 30, ink)

    def _draw_nothing(self, page: Page, ink: Ink) -> None:
        words, key = self._language.screen.saw_nothing, self._settings.saw_nothing_key
        beside = 0 if self._mode == "touch" else page.keycap_width(key, 16) + GAP
        text_width = min(page.width_of(words, LABEL_SIZE, Typeface.of(self._language)) + 2, 320)
        width = max(WIDTHS["column"], 44 + text_width + beside + 40)
        left = -(44 + text_width + beside) / 2
        page.box(0, NOTHING_Y, width, NOTHING_HEIGHT, WASH, radius=18)
        page.picture(NOTHING_PICTURE, left + 16, NOTHING_Y, 32, ink)
        self._label(page, words, left + 44 + text_width / 2, NOTHING_Y, text_width, ink)
        if beside:
            page.keycap(key, -left - (beside - GAP) / 2, NOTHING_Y, 16, ink)
        page.button(key, 0, NOTHING_Y, width, NOTHING_HEIGHT)

    def _label(self, page: Page, label: str, x: float, y: float, width: float, ink: Ink) -> None:
        page.fitted_text(
            label, x, y, LABEL_SIZE, ink, width=width, typeface=Typeface.of(self._language)
        )
