"""A screenful of words, pictures and buttons, laid out with no window.

Places are in sheet units from the screen's centre, x right and y down. The sheet is
1366 by 768 and grows with the screen, so every resolution gets the same layout.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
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

SHEET = (1366, 768)
LINE_SPACING, PARAGRAPH_GAP = 1.35, 0.5
SMALLEST_TEXT = 10
ENGLISH_SCALE = 0.8  # the size of a translation for the examiner, beside the patient's words
BASELINE = 0.35  # below the middle of a line, as a share of the text's size


class Ink(NamedTuple):
    """A colour for a dark background, one for a light background, and how opaque it is."""

    on_dark: tuple[float, float, float]
    on_light: tuple[float, float, float]
    strength: float = 1.0


FULL = Ink((1, 1, 1), (0, 0, 0))
PLAIN = FULL._replace(strength=0.88)
SOFT = FULL._replace(strength=0.58)
FAINT = FULL._replace(strength=0.24)
WASH = FULL._replace(strength=0.07)
ACCENT = Ink((0.56, 0.80, 0.98), (0.0, 0.29, 0.55))
CAUTION = Ink((1.0, 0.78, 0.45), (0.50, 0.25, 0.0))


@dataclass(frozen=True)
class Mark:
    """A sprite with its top left corner in whole pixels from the screen's."""

    sprite: sprites.Sprite
    left_px: int
    top_px: int
    ink: Ink


@dataclass(frozen=True)
class Dots:
    """Centres in pixels from the screen's centre, y up."""

    xy_px: NDArray[np.float64]
    diameter_px: float


class Page:
    """`name` goes in the window's title, for screen readers and for scripts."""

    def __init__(self, name: str, size_px: tuple[int, int]) -> None:
        self.name = name
        self.size_px = size_px
        self.unit_px = min(size_px[0] / SHEET[0], size_px[1] / SHEET[1])
        self.bottom = size_px[1] / 2 / self.unit_px
        self.marks: list[Mark] = []
        self.words: list[str] = []
        self.buttons: dict[str, tuple[float, float, float, float]] = {}
        self.pointer = False

    def px(self, length: float) -> int:
        return max(1, round(length * self.unit_px))

    def place(self, sprite: sprites.Sprite, x: float, y: float, ink: Ink) -> None:
        """Centre a sprite on a place."""
        left = (self.size_px[0] - sprite.coverage.width) / 2 + x * self.unit_px
        top = (self.size_px[1] - sprite.coverage.height) / 2 + y * self.unit_px
        self.marks.append(Mark(sprite, round(left), round(top), ink))

    def width_of(self, text: str, size: float, typeface: Typeface = PLAIN_TYPE) -> float:
        lines = sprites.lines(text, size * self.unit_px, None, typeface)
        return sum(line.width for line in lines) / self.unit_px

    def lines_of(
        self, text: str, size: float, width: float, typeface: Typeface = PLAIN_TYPE
    ) -> tuple[ShapedLine, ...]:
        return sprites.lines(text, size * self.unit_px, width * self.unit_px, typeface)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        ink: Ink = PLAIN,
        *,
        align: Align = "centre",
        width: float = 1100,
        typeface: Typeface = PLAIN_TYPE,
    ) -> float:
        """Wrapped text whose first line is centred on `y`. Returns the next line's `y`."""
        self.words.append(text)
        return self._place_lines(self.lines_of(text, size, width, typeface), x, y, ink, align)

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
        halfway_down: bool = False,
        in_english: Sequence[str] = (),
    ) -> float:
        """Texts in a box whose left edge is `x`, made smaller to fit. Returns their bottom.

        Each of `in_english` is set in smaller type below the text that it translates.
        """

        def depth(size: float) -> float:
            count = sum(len(self.lines_of(text, size, width, typeface)) for text in texts)
            small = sum(
                len(self.lines_of(text, size * ENGLISH_SCALE, width)) for text in in_english
            )
            lines = count + small * ENGLISH_SCALE
            return size * (lines * LINE_SPACING + (len(texts) - 1) * PARAGRAPH_GAP)

        while size > SMALLEST_TEXT and depth(size) > height:
            size -= 1
        if halfway_down:
            top += (height - depth(size)) / 2
        align: Align = "right" if typeface.right_to_left else "left"
        start, y = x + SHARE_LEFT_OF_X[align] * width, top + size * LINE_SPACING / 2
        for index, text in enumerate(texts):
            y = self.text(text, start, y, size, ink, align=align, width=width, typeface=typeface)
            if in_english:
                small = size * ENGLISH_SCALE
                y = self.text(in_english[index], start, y, small, SOFT, align=align, width=width)
            y += size * PARAGRAPH_GAP
        return top + max(0, depth(size))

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
        """Let a click or a touch on this rectangle stand for a key."""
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
        """A centred row of keys with what they do. The first button is the highlighted default."""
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
                self.pointer = True
            cap = self.keycap_width(key, size)
            self.keycap(key, left + pad + cap / 2, y, size, ink)
            self.text(label, left + pad + cap + 0.6 * size, y, size, ink, align="left")
            left += width + gap

    def key_at(self, at_px: tuple[float, float]) -> str | None:
        for key, (x, y, width, height) in self.buttons.items():
            across, down = at_px[0] / self.unit_px - x, at_px[1] / self.unit_px - y
            if abs(across) <= width / 2 and abs(down) <= height / 2:
                return key
        return None
