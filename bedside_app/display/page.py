"""A screenful of words, pictures and buttons, laid out with no window.

Places and sizes are in layout units from the screen's centre, x right and y down. A unit is one
pixel on a screen of 1366 by 768, and grows with the screen, so every resolution gets one layout.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bedside_app.display import sprites
from bedside_app.display.keys import describe_key
from bedside_app.rendering.fitting import fit
from bedside_app.rendering.shaping import (
    PLAIN_TYPE,
    SHARE_LEFT_OF_X,
    Align,
    ShapedLine,
    Typeface,
)
from stimuli import Picture

LAYOUT_SIZE = (1366, 768)
LINE_SPACING, PARAGRAPH_GAP = 1.35, 0.5
SMALLEST_TEXT, WIDEST_TEXT = 10, 1100
ENGLISH_SCALE = 0.8  # the size of a translation for the examiner, beside the patient's words
BASELINE = 0.35  # below the middle of a line, as a share of the text's size


class Ink(NamedTuple):
    """One colour for a dark background, and one for a light background."""

    on_dark: tuple[float, float, float]
    on_light: tuple[float, float, float]
    opacity: float = 1.0


FULL = Ink((1, 1, 1), (0, 0, 0))
PLAIN = FULL._replace(opacity=0.88)
SOFT = FULL._replace(opacity=0.58)
FAINT = FULL._replace(opacity=0.24)
WASH = FULL._replace(opacity=0.07)  # behind buttons and tiles
ACCENT = Ink((0.56, 0.80, 0.98), (0.0, 0.29, 0.55))
CAUTION = Ink((1.0, 0.78, 0.45), (0.50, 0.25, 0.0))


class Mark(NamedTuple):
    """A sprite, placed in whole pixels from the screen's top left corner."""

    sprite: sprites.Sprite
    left_px: int
    top_px: int
    ink: Ink


class Dots(NamedTuple):
    xy_px: NDArray[np.float64]  # their centres, from the screen's centre, y up
    diameter_px: float


class Page:
    """`name` goes in the window's title, for screen readers and for scripts."""

    def __init__(self, name: str, size_px: tuple[int, int]) -> None:
        self.name = name
        self.size_px = size_px
        self.unit_px = min(size_px[0] / LAYOUT_SIZE[0], size_px[1] / LAYOUT_SIZE[1])
        self.bottom = size_px[1] / 2 / self.unit_px
        self.marks: list[Mark] = []
        self.words: list[str] = []  # all text on the page, which tests read
        self.buttons: dict[str, tuple[float, float, float, float]] = {}  # x, y, width, height
        self.shows_pointer = False

    def px(self, length: float) -> int:
        return max(1, round(length * self.unit_px))

    def place(self, sprite: sprites.Sprite, x: float, y: float, ink: Ink) -> None:
        """Centres a sprite on a place."""
        left = (self.size_px[0] - sprite.coverage.width) / 2 + x * self.unit_px
        top = (self.size_px[1] - sprite.coverage.height) / 2 + y * self.unit_px
        self.marks.append(Mark(sprite, round(left), round(top), ink))

    def width_of(self, text: str, size: float, typeface: Typeface = PLAIN_TYPE) -> float:
        lines = sprites.lines(text, size * self.unit_px, None, typeface)
        return sum(line.width for line in lines) / self.unit_px

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        ink: Ink = PLAIN,
        *,
        align: Align = "centre",
        width: float = WIDEST_TEXT,
        typeface: Typeface = PLAIN_TYPE,
    ) -> float:
        """Wrapped text whose first line is centred on `y`. Returns the next line's `y`."""
        self.words.append(text)
        return self._place_lines(self._wrap(text, size, width, typeface), x, y, ink, align)

    def fitted_text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        ink: Ink = PLAIN,
        *,
        width: float,
        lines: int = 1,
        typeface: Typeface = PLAIN_TYPE,
    ) -> None:
        """Text centred on a place, and made smaller if it would take more than `lines`."""
        self.words.append(text)
        fitted = fit(text, size * self.unit_px, width * self.unit_px, lines, typeface)
        below_first = sum(line.size for line in fitted[1:]) * LINE_SPACING / self.unit_px
        self._place_lines(fitted, x, y - below_first / 2, ink, "centre")

    def paragraphs(
        self,
        texts: Sequence[str],
        x: float,
        top: float,
        size: float,
        ink: Ink = PLAIN,
        *,
        width: float,
        height: float,
        typeface: Typeface = PLAIN_TYPE,
        centred: bool = False,
        in_english: Sequence[str] = (),
    ) -> float:
        """Texts in a box whose left edge is `x`, made smaller to fit. Returns their bottom.

        Each of `in_english` is set in smaller type below the text that it translates.
        """

        def text_height(size: float) -> float:
            count = sum(len(self._wrap(text, size, width, typeface)) for text in texts)
            small = sum(len(self._wrap(text, size * ENGLISH_SCALE, width)) for text in in_english)
            lines = count + small * ENGLISH_SCALE
            return size * (lines * LINE_SPACING + (len(texts) - 1) * PARAGRAPH_GAP)

        while size > SMALLEST_TEXT and text_height(size) > height:
            size -= 1
        if centred:
            top += (height - text_height(size)) / 2
        align: Align = "right" if typeface.right_to_left else "left"
        start, y = x + SHARE_LEFT_OF_X[align] * width, top + size * LINE_SPACING / 2
        for index, text in enumerate(texts):
            y = self.text(text, start, y, size, ink, align=align, width=width, typeface=typeface)
            if in_english:
                small = size * ENGLISH_SCALE
                y = self.text(in_english[index], start, y, small, SOFT, align=align, width=width)
            y += size * PARAGRAPH_GAP
        return top + max(0, text_height(size))

    def _wrap(
        self, text: str, size: float, width: float, typeface: Typeface = PLAIN_TYPE
    ) -> tuple[ShapedLine, ...]:
        return sprites.lines(text, size * self.unit_px, width * self.unit_px, typeface)

    def _place_lines(
        self, lines: Iterable[ShapedLine], x: float, y: float, ink: Ink, align: Align
    ) -> float:
        for line in lines:
            sprite, left_px, top_px = sprites.lettering(line)
            start_px = self.size_px[0] / 2 + x * self.unit_px - SHARE_LEFT_OF_X[align] * line.width
            baseline_px = self.size_px[1] / 2 + y * self.unit_px + BASELINE * line.size
            self.marks.append(
                Mark(sprite, round(start_px) + left_px, round(baseline_px) + top_px, ink)
            )
            y += line.size * LINE_SPACING / self.unit_px
        return y

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        ink: Ink,
        *,
        radius: float = 0,
        outline: float = 0,
    ) -> None:
        unit = self.unit_px
        self.place(
            sprites.box(self.px(width), self.px(height), radius * unit, outline * unit), x, y, ink
        )

    def picture(self, picture: Picture, x: float, y: float, size: float, ink: Ink) -> None:
        self.place(sprites.drawing(picture, self.px(size)), x, y, ink)

    def ring(
        self,
        y: float,
        radius: float,
        width: float,
        ink: Ink,
        arcs: tuple[tuple[float, float], ...] = ((0, 1),),
    ) -> None:
        """A ring on the midline. Each arc's ends are shares of a turn, clockwise from the top."""
        x_px, y_px = self.size_px[0] // 2, round(self.size_px[1] / 2 + y * self.unit_px)
        for start, end in arcs:
            sprite, left_px, top_px = sprites.arc(self.px(radius), self.px(width), start, end)
            self.marks.append(Mark(sprite, x_px + left_px, y_px + top_px, ink))

    def line(self, ends_px: NDArray[np.float64], width_px: float) -> None:
        """The ends are in pixels from the screen's centre, y up, like the places of `Dots`."""
        start, end = ends_px * [1, -1]
        across, down = np.round(end - start).astype(int).tolist()
        x, y = (start + end) / 2 / self.unit_px
        self.place(sprites.stroke(across, down, max(2, round(width_px))), x, y, FULL)

    def keycap_width(self, key: str, size: float) -> float:
        return max(1.7 * size, self.width_of(describe_key(key), size) + 0.9 * size)

    def keycap(self, key: str, x: float, y: float, size: float, ink: Ink = SOFT) -> None:
        self.box(x, y, self.keycap_width(key, size), 1.7 * size, ink, radius=size / 3, outline=1)
        self.text(describe_key(key), x, y, size, ink)

    def button(self, key: str, x: float, y: float, width: float, height: float) -> None:
        """Lets a click or a touch on this rectangle stand for a key."""
        self.buttons[key] = (x, y, width, height)

    def key_row(
        self,
        actions: Mapping[str, str],
        y: float,
        size: float,
        *,
        clickable: bool = False,
        has_default: bool = True,
        x: float = 0,
    ) -> None:
        """A row of keys with what they do, centred on `x`. A default is first, and highlighted."""
        pad, gap = (size, size) if clickable else (0, 1.9 * size)
        widths = [
            self.keycap_width(key, size) + 0.6 * size + self.width_of(label, size) + 2 * pad
            for key, label in actions.items()
        ]
        left = x - (sum(widths) + gap * (len(widths) - 1)) / 2
        for index, ((key, label), width) in enumerate(zip(actions.items(), widths, strict=True)):
            ink = SOFT
            if clickable:
                ink = ACCENT if has_default and index == 0 else PLAIN
                self.box(left + width / 2, y, width, 2.9 * size, WASH, radius=size / 2)
                self.button(key, left + width / 2, y, width, 2.9 * size)
                self.shows_pointer = True
            cap = self.keycap_width(key, size)
            self.keycap(key, left + pad + cap / 2, y, size, ink)
            self.text(label, left + pad + cap + 0.6 * size, y, size, ink, align="left")
            left += width + gap

    def footer(self, actions: Mapping[str, str], notes: Sequence[str] = ()) -> None:
        """The examiner's keys in small type at the foot, with any notes above them."""
        y = self.bottom - 74
        for note in reversed(notes):
            y -= (len(self._wrap(note, 16, WIDEST_TEXT)) - 1) * 22
            self.text(note, 0, y, 16, CAUTION)
            y -= 28
        self.key_row(actions, self.bottom - 32, 14)

    def key_at(self, at_px: tuple[float, float]) -> str | None:
        for key, (x, y, width, height) in self.buttons.items():
            across, down = at_px[0] / self.unit_px - x, at_px[1] / self.unit_px - y
            if abs(across) <= width / 2 and abs(down) <= height / 2:
                return key
        return None
