"""Turns a document's blocks into Platypus flowables, which ReportLab measures and draws."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from xml.sax.saxutils import escape

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Paragraph, Spacer

from bedside_app.rendering.pdf_text import LINE_SPACING, draw_lines
from bedside_app.rendering.shaping import (
    SHARE_LEFT_OF_X,
    Align,
    Typeface,
    missing_characters,
    shape,
)
from bedside_app.report import document as look
from bedside_app.report.document import Block, Illustration, Panel, Space, Style, Table, Text

# Helvetica needs no font file and no Qt, so it sets all the text that it can.
_NOT_IN_HELVETICA = re.compile(
    r"[^\x20-\x7e\xa0-\xac\xae-\xff\u0152\u0153\u2013\u2014\u2018\u2019\u201c-\u201e\u2026]"
)
_LIKE_HELVETICA = ("Arial", "Helvetica", "Liberation Sans", "Nimbus Sans")
_MAX_SPELLED_OUT = 16
_NO_FONT = "(This computer had no font for some characters. The HTML report holds them.)"
_RULED_PADDING_PT = 2
_ALL_CELLS = (0, 0), (-1, -1)


def stack(blocks: Sequence[Block]) -> Flowable:
    """The blocks one below another, across the width of a page."""
    return _grid([[_column(blocks, look.WIDTH_PT)]], [look.WIDTH_PT])


def height_pt(flowable: Flowable) -> float:
    return flowable.wrap(look.WIDTH_PT, 1e6)[1]


def _column(blocks: Sequence[Block], width_pt: float) -> list[Flowable]:
    column: list[Flowable] = []
    for block in blocks:
        column += [Spacer(0, look.space_before_pt(block)), _flowable(block, width_pt)]
    return column[1:]  # no space above the first block


def _flowable(block: Block, width_pt: float) -> Flowable:
    match block:
        case Text():
            return _text(block, width_pt)
        case Illustration():
            return block.drawing
        case Space():
            return Spacer(0, block.height_pt)
        case Table():
            return _table(block)
        case Panel():
            return _grid(
                [[_column(block.blocks, width_pt - 2 * look.PANEL_PADDING_PT)]],
                [width_pt],
                *_padding(look.PANEL_PADDING_PT),
                ("BACKGROUND", *_ALL_CELLS, look.TINT),
                ("BOX", *_ALL_CELLS, 2.4, look.ACCENT),  # the corners clip the line's outer half
                ("ROUNDEDCORNERS", [4, 4, 4, 4]),
            )


def _table(table: Table) -> Flowable:
    header = [[[Text(name, "small")] for name in table.header]] if table.header else []
    rows = [
        [_column(cell, width_pt) for cell, width_pt in zip(row, table.widths_pt, strict=True)]
        for row in [*header, *table.rows]
    ]
    style: list[Any] = [("VALIGN", *_ALL_CELLS, table.align.upper())]
    if table.ruled or header:
        ruled = (0, 0), (-1, -1 if table.ruled else 0)
        style += [
            ("LINEBELOW", *ruled, 0.5, look.RULE),
            ("TOPPADDING", *ruled, _RULED_PADDING_PT),
            ("BOTTOMPADDING", *ruled, _RULED_PADDING_PT),
        ]
    return _grid(rows, table.widths_pt, *style)


def _grid(rows: list[list[Any]], widths_pt: Sequence[float], *style: Any) -> Flowable:
    """A table with its cells at the top left and unpadded, unless `style` says otherwise."""
    plain = [("VALIGN", *_ALL_CELLS, "TOP"), *_padding(0)]
    return platypus.Table(rows, list(widths_pt), style=[*plain, *style], hAlign="LEFT")


def _padding(size_pt: float) -> list[Any]:
    return [(f"{side}PADDING", *_ALL_CELLS, size_pt) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]


def _text(text: Text, width_pt: float) -> Flowable:
    right_to_left = bool(text.language and text.language.direction == "rtl")
    if right_to_left or _NOT_IN_HELVETICA.search(text.text):
        return _ShapedText(text, width_pt, right_to_left)
    bullet = "•" if text.style == "item" else None
    return Paragraph(escape(text.text), _paragraph_style(text.style, text.centred), bullet)


class _ShapedText(Flowable):
    """A paragraph in a script that Helvetica lacks, laid out by Qt."""

    def __init__(self, text: Text, width_pt: float, right_to_left: bool) -> None:
        super().__init__()
        font, families = look.FONTS[text.style], text.language.fonts if text.language else ()
        typeface, words = Typeface(families or _LIKE_HELVETICA, right_to_left, font.bold), text.text
        if missing := missing_characters(words, typeface):
            # Code points still tell two IDs apart, but a whole note of them would fill the page.
            if sum(map(words.count, missing)) <= _MAX_SPELLED_OUT:
                words = words.translate({ord(each): f"[U+{ord(each):04X}]" for each in missing})
            words += f" {_NO_FONT}"
        self._lines = shape(words, font.size_pt, width=width_pt, typeface=typeface)
        self._align: Align = "centre" if text.centred else "right" if right_to_left else "left"
        self._colour = font.colour
        self.width, self.height = width_pt, len(self._lines) * font.size_pt * LINE_SPACING

    def draw(self) -> None:
        self.canv.setFillColor(self._colour)
        x_pt = SHARE_LEFT_OF_X[self._align] * self.width
        draw_lines(self.canv, self._lines, x_pt, self.height, self._align)


@cache
def _paragraph_style(style: Style, centred: bool) -> ParagraphStyle:
    font = look.FONTS[style]
    return ParagraphStyle(
        style,
        fontName="Helvetica-Bold" if font.bold else "Helvetica",
        fontSize=font.size_pt,
        leading=font.leading_pt,
        textColor=HexColor(font.colour),
        leftIndent=look.BULLET_PT if style == "item" else 0,
        bulletFontSize=font.size_pt,
        alignment=TA_CENTER if centred else TA_LEFT,
    )
