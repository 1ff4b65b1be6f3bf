"""A task's answers as tiles around the cross, with "I saw nothing" below them."""

import math
from collections.abc import Mapping, Set
from typing import NamedTuple

from bedside_app.display.arrangement import COMPASS_ARCS, NOTHING_PICTURE, arrange
from bedside_app.display.page import FAINT, FULL, WASH, Ink, Page
from bedside_app.domain.languages import Language
from bedside_app.domain.names import Field, ResponseMode
from bedside_app.domain.settings import Settings
from bedside_app.rendering.shaping import Typeface
from stimuli import picture

# The tiles come and go with every trial, so they must not dazzle.
DIM = FULL._replace(opacity=0.55)
# From the cross to the middle of a tile: far enough to leave room for a lesson's example.
FROM_CROSS, HEIGHT = 194, 140
WIDTHS = {"row": 210, "column": 300, "compass": 150}
GAP, WIDEST_ROW, LABEL_SIZE = 12, 1200, 23
NOTHING_Y, NOTHING_HEIGHT = 306, 52
# A column of more than two has shorter tiles, this far apart, with the picture beside the label.
COLUMN_GAP = 6


class Tile(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class AnswerTiles:
    """With a field loss or neglect on one side, the tiles form a column on the other side.

    With a loss on both sides, the column stands on the midline.
    """

    def __init__(
        self,
        settings: Settings,
        language: Language,
        task: str,
        mode: ResponseMode,
        lost_sides: Set[Field],
    ) -> None:
        self._settings, self._language, self._task, self._mode = settings, language, task, mode
        self._typeface = Typeface.for_language(language)
        self._arrangement = arrange(settings.tasks[task], mode, stacked=bool(lost_sides))
        # 1 puts the column on the right, -1 on the left, and 0 on the midline.
        self._column_side = ("left" in lost_sides) - ("right" in lost_sides)

    @property
    def free_span(self) -> tuple[float, float]:
        """The top and bottom of the room on the midline that no tile takes."""
        bottom = FROM_CROSS - HEIGHT / 2 - GAP
        return (-260 if self._arrangement.shape == "row" else -bottom), bottom

    def _tiles(self) -> dict[str, Tile]:
        shape, places = self._arrangement.shape, self._arrangement.places
        if shape == "row":
            pitch = min(WIDTHS[shape] + GAP, WIDEST_ROW / len(places))
            return {
                answer: Tile(x * pitch, FROM_CROSS, pitch - GAP, HEIGHT)
                for answer, (x, _) in places.items()
            }
        if shape == "column":
            return self._column()
        return {
            answer: Tile(x * (FROM_CROSS + 5), y * FROM_CROSS, WIDTHS[shape], HEIGHT)
            for answer, (x, y) in places.items()
        }

    def _column(self) -> dict[str, Tile]:
        """The tiles above the cross share the height of one usual tile, as do those below it."""
        steps = {answer: down for answer, (_, down) in self._arrangement.places.items()}
        width, pitch = WIDTHS["column"], (HEIGHT + COLUMN_GAP) / max(map(abs, steps.values()))
        before_first = FROM_CROSS - (HEIGHT + COLUMN_GAP + pitch) / 2
        x, height = self._column_x(width), pitch - COLUMN_GAP
        return {
            answer: Tile(x, math.copysign(before_first, step) + step * pitch, width, height)
            for answer, step in steps.items()
        }

    def _column_x(self, width: float) -> float:
        """The x of a tile in the column: on the midline, or just clear of a lost side."""
        return self._column_side * (GAP + width / 2)

    def draw(self, page: Page, ink: Ink, highlights: Mapping[str | None, Ink]) -> None:
        """Each answer in `highlights` has its own ink. None stands for "I saw nothing"."""
        is_compass = self._arrangement.shape == "compass"
        if is_compass:
            # The ring leads the eye from a tile that it has found to any that it has missed.
            page.ring(0, FROM_CROSS, 3, FAINT, COMPASS_ARCS)
        choices = self._settings.tasks[self._task].choices
        for answer, (x, y, width, height) in self._tiles().items():
            colour, key = highlights.get(answer, ink), choices[answer].key
            page.box(x, y, width, height, WASH, radius=18)
            if answer in highlights:
                page.box(x, y, width, height, colour, radius=18, outline=3)
            drawing = picture(self._task, answer)
            label = self._language.tasks[self._task].labels[answer]
            if height == HEIGHT:
                page.picture(drawing, x, y - 17, 86, colour)
                self._label(page, label, x, y + 46, width - 16, colour)
            else:
                page.picture(drawing, x - _outward(x) * 68, y, height - 8, colour)
                self._label(page, label, x + _outward(x) * 36, y, 128, colour)
            # An arrow that stands in its own direction needs no keycap.
            if self._mode != "touch" and (key != answer or not is_compass):
                size = 13 if is_compass else 19
                # In the outer corner, so that the left key is on the left.
                inset = (width - page.keycap_width(key, size)) / 2 - 10
                top = y - height / 2 + 10
                page.keycap(key, x + _outward(x) * inset, top + 0.85 * size, size, colour)
            page.button(key, x, y, width, height)
        self._draw_saw_nothing(page, highlights.get(None, ink))

    def mark(self, page: Page, answer: str, sign: str, ink: Ink) -> None:
        """A tick or a cross in a tile's inner corner."""
        x, y, width, height = self._tiles()[answer]
        page.text(sign, x - _outward(x) * (width / 2 - 22), y - height / 2 + 24, 30, ink)

    def _draw_saw_nothing(self, page: Page, ink: Ink) -> None:
        words, key = self._language.screen.saw_nothing, self._settings.saw_nothing_key
        picture_room = 44
        key_room = 0 if self._mode == "touch" else page.keycap_width(key, 16) + GAP
        text_width = min(page.width_of(words, LABEL_SIZE, self._typeface) + 2, 320)
        content_width = picture_room + text_width + key_room
        width = max(WIDTHS["column"], content_width + 40)
        x = self._column_x(width)
        left, right = x - content_width / 2, x + content_width / 2
        page.box(x, NOTHING_Y, width, NOTHING_HEIGHT, WASH, radius=18)
        page.picture(NOTHING_PICTURE, left + 16, NOTHING_Y, 32, ink)
        self._label(page, words, left + picture_room + text_width / 2, NOTHING_Y, text_width, ink)
        if key_room:
            page.keycap(key, right - (key_room - GAP) / 2, NOTHING_Y, 16, ink)
        page.button(key, x, NOTHING_Y, width, NOTHING_HEIGHT)

    def _label(self, page: Page, label: str, x: float, y: float, width: float, ink: Ink) -> None:
        page.fitted_text(label, x, y, LABEL_SIZE, ink, width=width, typeface=self._typeface)


def _outward(x: float) -> int:
    """The direction away from the midline, and to the right for a tile that stands on it."""
    return -1 if x < 0 else 1
