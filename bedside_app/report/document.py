"""A report as content alone. HTML and PDF are both rendered from this, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.languages import Language

# What A4 leaves between its margins. Letter is wider, and shorter.
WIDTH_PT = 515
MARGIN_PT = 40
TASK_PT = 84  # the first column of each table
PANEL_PADDING_PT = 10
PANEL_SPACE_PT = 8  # above it
BULLET_PT = 10

INK, MUTED, RULE, TINT = "#1a1d21", "#555b63", "#c9cdd2", "#eef1f4"
ACCENT, GREY, BAND, WHITE = "#1f4e79", "#9aa1a9", "#bfdcc4", "#ffffff"

Style = Literal[
    "title",
    "heading",
    "headline",
    "grade",
    "lead",
    "item",
    "body",
    "strong",
    "quiet",
    "small",
    "large_title",
    "large_strong",
    "large",
    "large_note",
]


@dataclass(frozen=True)
class Font:
    size_pt: float
    leading_pt: float
    colour: str = INK
    bold: bool = False
    space_before_pt: float = 2  # there is none at the top of a page, a panel or a cell


FONTS: dict[Style, Font] = {
    "title": Font(14, 17, ACCENT, bold=True),
    "heading": Font(10.5, 13, ACCENT, bold=True, space_before_pt=10),
    "headline": Font(15, 18.5, bold=True),
    "grade": Font(11, 14, bold=True, space_before_pt=3),
    "lead": Font(9.5, 12, space_before_pt=3),
    "item": Font(9.5, 12, space_before_pt=3),  # of a list, with a bullet
    "body": Font(8.5, 10.5),
    "strong": Font(8.5, 10.5, bold=True),
    "quiet": Font(8.5, 10.5, MUTED),
    "small": Font(7.5, 9.3, MUTED),
    # Large print. The leading leaves room for the marks of Arabic and Hindi.
    "large_title": Font(26, 36.4, ACCENT, bold=True),
    "large_strong": Font(20, 28, bold=True, space_before_pt=8),
    "large": Font(16, 22.4, space_before_pt=10),
    "large_note": Font(12, 16.8),
}


@dataclass(frozen=True)
class Text:
    """Plain text, never markup. It is English unless `language` is given."""

    text: str
    style: Style = "body"
    language: Language | None = None
    centred: bool = False


@dataclass(frozen=True)
class Illustration:
    """It holds no users' text, so it needs no font but Helvetica."""

    drawing: Drawing
    description: str


@dataclass(frozen=True)
class Space:
    height_pt: float


@dataclass(frozen=True)
class Table:
    """Its columns run from left to right in every language."""

    widths_pt: Sequence[float]
    rows: Sequence[Sequence[Cell]]
    header: Sequence[str] = ()
    ruled: bool = False
    align: Literal["top", "middle"] = "top"


@dataclass(frozen=True)
class Panel:
    """A framed box, for what must be read first."""

    blocks: Sequence[Block]


Block = Text | Illustration | Space | Table | Panel
Cell = Sequence[Block]


def space_before_pt(block: Block) -> float:
    if isinstance(block, Text):
        return FONTS[block.style].space_before_pt
    return PANEL_SPACE_PT if isinstance(block, Panel) else 0 if isinstance(block, Space) else 2


def side_by_side(left_pt: float, left: Cell, right: Cell) -> list[Block]:
    """Two sections, each of which begins with a heading."""
    gap_pt = 18
    widths = left_pt, gap_pt, WIDTH_PT - left_pt - gap_pt
    return [Space(FONTS["heading"].space_before_pt - 2), Table(widths, [[left, [], right]])]


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    banner: str  # across the top of every page, if not empty
    footer: str
    pages: Sequence[Sequence[Block]]
    dated: bool = True  # whether a file may say when it was made
