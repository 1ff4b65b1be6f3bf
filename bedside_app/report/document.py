"""A report as content alone. HTML and PDF are both rendered from this, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reportlab.graphics.shapes import Drawing

from bedside_app.domain.languages import Language
from bedside_app.scoring.summary import SIMULATED

# The width between the margins of A4. Letter is wider, so this fits both.
WIDTH_PT = 515
TASK_PT = 84  # the width of a table's column of tasks
PANEL_PADDING_PT = 10
PANEL_SPACE_PT = 8  # above a panel
BULLET_PT = 10  # the indent of a list
COLUMN_GAP_PT = 18

INK, MUTED, RULE, TINT = "#1a1d21", "#555b63", "#c9cdd2", "#eef1f4"
ACCENT, GREY, BAND, WHITE = "#1f4e79", "#9aa1a9", "#bfdcc4", "#ffffff"

Style = Literal[
    "title",
    "heading",
    "headline",
    "subhead",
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
    "subhead": Font(11, 14, bold=True, space_before_pt=3),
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
    """A drawing. It must hold no typed text, since its only font is Helvetica."""

    drawing: Drawing
    description: str


@dataclass(frozen=True)
class Space:
    height_pt: float


@dataclass(frozen=True)
class Table:
    """The columns run from left to right in every language."""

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
    match block:
        case Text():
            return FONTS[block.style].space_before_pt
        case Panel():
            return PANEL_SPACE_PT
        case Space():
            return 0
        case _:
            return 2


def two_columns(left_width_pt: float, left: Cell, right: Cell) -> Table:
    widths_pt = left_width_pt, COLUMN_GAP_PT, WIDTH_PT - left_width_pt - COLUMN_GAP_PT
    return Table(widths_pt, [[left, [], right]])


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    footer: str
    pages: Sequence[Sequence[Block]]
    simulated: bool
    dated: bool = True  # whether a file may say when it was made

    @property
    def banner(self) -> str:
        """The warning across the top of every page, or an empty string."""
        return SIMULATED.upper() if self.simulated else ""
