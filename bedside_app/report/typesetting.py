"""Measures a document's blocks, and draws them on a PDF canvas."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph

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


class Box(NamedTuple):
    height_pt: float
    draw: Callable[[Canvas, float, float], object]  # given its left and its top


def stack(blocks: Sequence[Block], width_pt: float) -> Box:
    """One below another."""
    placed, depth_pt = [], 0.0
    for number, block in enumerate(blocks):
        box = _box(block, width_pt)
        depth_pt += look.space_before_pt(block) if number else 0
        placed.append((box, 0.0, depth_pt))
        depth_pt += box.height_pt
    return _group(placed, depth_pt)


def _group(placed: Sequence[tuple[Box, float, float]], height_pt: float) -> Box:
    """Each box comes with how far it lies to the right, and how far down."""

    def draw(canvas: Canvas, x: float, top: float) -> None:
        for box, right_pt, down_pt in placed:
            box.draw(canvas, x + right_pt, top - down_pt)

    return Box(height_pt, draw)


def _box(block: Block, width_pt: float) -> Box:
    match block:
        case Text(style="item"):
            bullet = _flowing(Paragraph("•", _paragraph_style("item", False)), look.BULLET_PT)
            words = _text(block, width_pt - look.BULLET_PT)
            return _group([(bullet, 0, 0), (words, look.BULLET_PT, 0)], words.height_pt)
        case Text():
            return _text(block, width_pt)
        case Illustration():
            return _flowing(block.drawing, width_pt)
        case Space():
            return _group([], block.height_pt)
        case Table():
            return _table(block)
        case Panel():
            return _panel(block, width_pt)


def _flowing(flowable: Flowable, width_pt: float) -> Box:
    height_pt = flowable.wrap(width_pt, 1e6)[1]
    return Box(height_pt, lambda canvas, x, top: flowable.drawOn(canvas, x, top - height_pt))


def _text(text: Text, width_pt: float) -> Box:
    right_to_left = bool(text.language and text.language.direction == "rtl")
    if right_to_left or _NOT_IN_HELVETICA.search(text.text):
        return _shaped(text, width_pt, right_to_left)
    style = _paragraph_style(text.style, text.centred)
    return _flowing(Paragraph(escape(text.text), style), width_pt)


def _shaped(text: Text, width_pt: float, right_to_left: bool) -> Box:
    font, families = look.FONTS[text.style], text.language.fonts if text.language else ()
    typeface, words = Typeface(families or _LIKE_HELVETICA, right_to_left, font.bold), text.text
    if missing := missing_characters(words, typeface):
        # A few Unicode numbers still tell two IDs apart. A note's worth would fill the page.
        if sum(map(words.count, missing)) <= _MAX_SPELLED_OUT:
            words = words.translate({ord(each): f"[U+{ord(each):04X}]" for each in missing})
        words += f" {_NO_FONT}"
    lines = shape(words, font.size_pt, width=width_pt, typeface=typeface)
    align: Align = "centre" if text.centred else "right" if right_to_left else "left"

    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.setFillColor(font.colour)
        draw_lines(canvas, lines, x + SHARE_LEFT_OF_X[align] * width_pt, top, align)

    return Box(len(lines) * font.size_pt * LINE_SPACING, draw)


def _table(table: Table) -> Box:
    lefts = list(accumulate(table.widths_pt, initial=0.0))
    header = [[[Text(name, "small")] for name in table.header]] if table.header else []
    placed, depth_pt = [], 0.0
    for number, row in enumerate([*header, *table.rows]):
        cells = [stack(cell, width) for cell, width in zip(row, table.widths_pt, strict=True)]
        tallest_pt = max(cell.height_pt for cell in cells)
        ruled = table.ruled or number < len(header)
        padding_pt = _RULED_PADDING_PT * ruled
        for cell, left_pt in zip(cells, lefts, strict=False):
            spare_pt = (tallest_pt - cell.height_pt) / 2 if table.align == "middle" else 0
            placed.append((cell, left_pt, depth_pt + padding_pt + spare_pt))
        depth_pt += tallest_pt + 2 * padding_pt
        if ruled:
            placed.append((_rule(lefts[-1]), 0, depth_pt))
    return _group(placed, depth_pt)


def _rule(width_pt: float) -> Box:
    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.setStrokeColor(look.RULE)
        canvas.setLineWidth(0.5)
        canvas.line(x, top, x + width_pt, top)

    return Box(0, draw)


def _panel(panel: Panel, width_pt: float) -> Box:
    padding_pt = look.PANEL_PADDING_PT
    inside = stack(panel.blocks, width_pt - 2 * padding_pt)
    height_pt = inside.height_pt + 2 * padding_pt

    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.setStrokeColor(look.ACCENT)
        canvas.setFillColor(look.TINT)
        canvas.setLineWidth(1.2)
        canvas.roundRect(x, top - height_pt, width_pt, height_pt, 4, fill=1)
        inside.draw(canvas, x + padding_pt, top - padding_pt)

    return Box(height_pt, draw)


@cache
def _paragraph_style(style: Style, centred: bool) -> ParagraphStyle:
    font = look.FONTS[style]
    return ParagraphStyle(
        style,
        fontName="Helvetica-Bold" if font.bold else "Helvetica",
        fontSize=font.size_pt,
        leading=font.leading_pt,
        textColor=HexColor(font.colour),
        alignment=TA_CENTER if centred else TA_LEFT,
    )
