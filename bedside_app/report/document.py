"""A report as content alone. HTML and PDF are both rendered from this, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reportlab.graphics.shapes import Drawing

# What A4 leaves between its margins. Letter is wider, and shorter.
WIDTH_PT = 515
MARGIN_PT = 40
TASK_PT = 80  # the first column of each table

INK, MUTED, RULE, TINT = "#1a1d21", "#555b63", "#c9cdd2", "#e9ebee"
ACCENT, GREY, BAND, WHITE = "#1f4e79", "#9aa1a9", "#c5dcc8", "#ffffff"

Style = Literal["title", "heading", "alert", "lead", "body", "strong", "quiet", "small"]


@dataclass(frozen=True)
class Font:
    size_pt: float
    leading_pt: float
    colour: str = INK
    bold: bool = False
    space_before_pt: float = 2  # on the page; in a table there is none


FONTS: dict[Style, Font] = {
    "title": Font(15, 18, ACCENT, bold=True, space_before_pt=0),
    "heading": Font(9.5, 12, ACCENT, bold=True, space_before_pt=7),
    "alert": Font(9.5, 12, bold=True, space_before_pt=6),
    "lead": Font(9.5, 12, space_before_pt=4),
    "body": Font(8.5, 10.5),
    "strong": Font(8.5, 10.5, bold=True),
    "quiet": Font(8.5, 10.5, MUTED),
    "small": Font(7.5, 9.3, MUTED),
}


@dataclass(frozen=True)
class Text:
    """Plain text, never markup."""

    text: str
    style: Style = "body"


@dataclass(frozen=True)
class Picture:
    """It holds no users' text, so it needs no font but Helvetica."""

    drawing: Drawing
    description: str


Cell = Sequence[Text | Picture]


@dataclass(frozen=True)
class Table:
    widths_pt: Sequence[float]
    rows: Sequence[Sequence[Cell]]
    header: Sequence[str] = ()
    ruled: bool = False


Block = Text | Picture | Table


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    banner: str  # across the top of every page, if not empty
    footer: str
    pages: Sequence[Sequence[Block]]
