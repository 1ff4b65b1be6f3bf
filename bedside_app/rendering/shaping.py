"""Text in any script, laid out by Qt: joined, reordered, wrapped and with fonts filled in.

Qt needs no display. It is imported inside the functions, so that a report in Latin letters can be
made on a computer that lacks Qt's system libraries. Lengths are in the unit of `size`, which is
pixels for an image and points for a PDF; x runs right and y down.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from PIL import Image

from bedside_app.domain.languages import Language
from bedside_app.rendering.qt import FALLBACK_FAMILY, start_qt

if TYPE_CHECKING:
    from PyQt6.QtGui import QFont, QPainterPath, QTextLayout

# Laid out at one large size and scaled, so that lines break alike on every screen and on paper.
_LAYOUT_PX = 64
_UNWRAPPED = 1e6
_NO_GLYPH = "\N{WHITE SQUARE}"
# Joiners, marks of direction and variation selectors only steer the layout.
_NEVER_DRAWN = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f]")

Align = Literal["left", "centre", "right"]
SHARE_LEFT_OF_X = {"left": 0.0, "centre": 0.5, "right": 1.0}
Step = tuple[Literal["move", "line", "curve"], tuple[float, ...]]


@dataclass(frozen=True)
class Typeface:
    """The font families to try first, and the direction of the paragraph."""

    families: tuple[str, ...] = ()
    right_to_left: bool = False
    bold: bool = False

    @classmethod
    def for_language(cls, language: Language, *, bold: bool = False) -> Typeface:
        return cls(language.fonts, language.direction == "rtl", bold)


PLAIN_TYPE = Typeface()


@dataclass(frozen=True)
class _Paragraph:
    """Text to lay out on demand.

    It stores no layout, because Qt's fonts crash when used after their own thread has ended.
    """

    text: str
    typeface: Typeface
    width_px: float
    split_words: bool

    def layout(self) -> QTextLayout:
        from PyQt6.QtCore import Qt
        from PyQt6.QtGui import QTextLayout, QTextOption

        option = QTextOption()
        modes = QTextOption.WrapMode
        option.setWrapMode(
            modes.WrapAtWordBoundaryOrAnywhere if self.split_words else modes.WordWrap
        )
        option.setUseDesignMetrics(True)
        directions = Qt.LayoutDirection
        option.setTextDirection(
            directions.RightToLeft if self.typeface.right_to_left else directions.LeftToRight
        )
        layout = QTextLayout(self.text, _font(self.typeface))
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width_px)
        layout.endLayout()
        return layout

    @cached_property
    def paths(self) -> list[QPainterPath]:
        """Each line's glyphs at the layout's size, from the left end of its baseline."""
        from PyQt6.QtGui import QPainterPath

        layout, paths = self.layout(), []
        for line in map(layout.lineAt, range(layout.lineCount())):
            path = QPainterPath()
            for run in line.glyphRuns():
                font = run.rawFont()
                for glyph, place in zip(run.glyphIndexes(), run.positions(), strict=True):
                    path.addPath(font.pathForGlyph(glyph).translated(place))
            paths.append(path.translated(-line.naturalTextRect().left(), -line.y() - line.ascent()))
        return paths


@dataclass(frozen=True, eq=False)
class ShapedLine:
    """One line. Its origin is the left end of its baseline, in whichever direction it reads."""

    text: str
    size: float
    width: float
    _paragraph: _Paragraph
    _index: int

    def outline(self) -> list[Step]:
        """The glyphs as closed contours, to be filled by the non-zero winding rule."""
        from PyQt6.QtGui import QPainterPath

        path, steps = self._path(), list[Step]()
        for index in range(path.elementCount()):
            element = path.elementAt(index)
            point = (element.x, element.y)
            if element.type == QPainterPath.ElementType.CurveToDataElement:
                steps[-1] = ("curve", steps[-1][1] + point)
            elif element.isMoveTo():
                steps.append(("move", point))
            else:
                steps.append(("line" if element.isLineTo() else "curve", point))
        return steps

    def image(self) -> tuple[Image.Image, int, int]:
        """How much of each pixel the ink covers, and the image's left and top from the origin."""
        from PyQt6.QtGui import QColor, QImage, QPainter

        path = self._path()
        box = path.boundingRect().toAlignedRect().adjusted(-1, -1, 1, 1)
        image = QImage(box.size(), QImage.Format.Format_Alpha8)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-box.left(), -box.top())
            painter.fillPath(path, QColor("white"))
        bits = image.constBits()
        assert bits is not None  # only an image of no size has none, and `box` has a margin
        pixels = bits.asstring(image.sizeInBytes())
        size = (box.width(), box.height())
        coverage = Image.frombytes("L", size, pixels, "raw", "L", image.bytesPerLine())
        return coverage, box.left(), box.top()

    def _path(self) -> QPainterPath:
        from PyQt6.QtCore import Qt
        from PyQt6.QtGui import QTransform

        scale = self.size / _LAYOUT_PX
        path = QTransform.fromScale(scale, scale).map(self._paragraph.paths[self._index])
        path.setFillRule(Qt.FillRule.WindingFill)
        return path


def shape(
    text: str,
    size: float,
    *,
    width: float | None = None,
    typeface: Typeface = PLAIN_TYPE,
    split_words: bool = True,
) -> tuple[ShapedLine, ...]:
    """The lines of a paragraph. The text is never read as markup.

    A word that is wider than `width` is split or, without `split_words`, overflows its line.
    """
    text = " ".join(filter(None, re.split("[ \t\r\n]", text)))
    # Qt crashes when asked to outline a script that no font has.
    drawable = text.translate(
        dict.fromkeys(map(ord, missing_characters(text, typeface)), _NO_GLYPH)
    )
    width_px = _UNWRAPPED if width is None else width * _LAYOUT_PX / size
    paragraph = _Paragraph(drawable, typeface, width_px, split_words)
    layout = paragraph.layout()
    units = drawable.encode("utf-16-le")  # Qt counts positions in UTF-16 units.
    start, lines = 0, []
    for index in range(layout.lineCount() if text else 0):
        line = layout.lineAt(index)
        end = len(units[: 2 * (line.textStart() + line.textLength())].decode("utf-16-le"))
        line_width = line.naturalTextRect().width() * size / _LAYOUT_PX
        lines.append(ShapedLine(text[start:end].rstrip(" "), size, line_width, paragraph, index))
        start = end
    return tuple(lines)


def missing_characters(text: str, typeface: Typeface = PLAIN_TYPE) -> str:
    """The characters that no font on this computer can draw, each once. They show as boxes."""
    start_qt()
    from PyQt6.QtGui import QFontMetrics

    metrics = QFontMetrics(_font(typeface))
    characters = dict.fromkeys(_NEVER_DRAWN.sub("", text))
    return "".join(each for each in characters if not metrics.inFontUcs4(ord(each)))


def isolated(text: str) -> str:
    """Users' text for use inside a sentence: its own direction cannot reorder its neighbours."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def _font(typeface: Typeface) -> QFont:
    from PyQt6.QtGui import QFont

    font = QFont([*typeface.families, FALLBACK_FAMILY])
    font.setPixelSize(_LAYOUT_PX)
    font.setBold(typeface.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
