"""A document as PDF, with each of its pages on exactly one sheet."""

import io
from collections.abc import Iterable, Iterator, Sequence

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from bedside_app.report import document as look
from bedside_app.report.document import Block, Document
from bedside_app.report.typesetting import height_pt, stack

_SHEETS = {"a4": A4, "letter": LETTER}
_TOP_PT, _BOTTOM_PT, _BANNER_PT = 28, 36, 23  # the margins, and the room that a banner takes


class Layout:
    """A document laid out once, to be drawn on either paper. A page that is too long is shrunk."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._top_pt = _TOP_PT + _BANNER_PT if document.banner else _TOP_PT
        self._pages = [stack(page) for page in document.pages]
        self._heights_pt = [height_pt(page) for page in self._pages]

    def scales(self, paper: str, *, spare_pt: float = 0) -> list[float]:
        """The factor by which each page must shrink to fit one sheet, with this much to spare."""
        room = _SHEETS[paper][1] - self._top_pt - _BOTTOM_PT - spare_pt
        return [min(room / height, 1) for height in self._heights_pt]

    def render(self, paper: str) -> bytes:
        document, file = self._document, io.BytesIO()
        width, height = _SHEETS[paper]
        canvas = Canvas(file, (width, height), lang="en", invariant=not document.dated)
        canvas.setTitle(document.title)
        canvas.setAuthor("Bedside")
        pages = zip(self._pages, self._heights_pt, self.scales(paper), strict=True)
        for number, (page, page_height_pt, scale) in enumerate(pages, 1):
            left = (width - scale * look.WIDTH_PT) / 2
            if document.banner:
                canvas.setLineWidth(1.5)
                canvas.rect(left, height - _TOP_PT - 16, scale * look.WIDTH_PT, 16)
                canvas.setFont("Helvetica-Bold", look.FONTS["strong"].size_pt)
                canvas.drawCentredString(width / 2, height - _TOP_PT - 11, document.banner)
            canvas.saveState()
            canvas.translate(left, height - self._top_pt)
            canvas.scale(scale, scale)
            page.drawOn(canvas, 0, -page_height_pt)
            canvas.restoreState()
            canvas.setFont("Helvetica", look.FONTS["small"].size_pt)
            canvas.setFillColor(look.MUTED)
            canvas.drawString(left, 24, f"{document.footer} · page {number} of {len(self._pages)}")
            canvas.showPage()
        canvas.save()
        return file.getvalue()


def paginate(header: Block, sections: Iterable[Sequence[Block]]) -> Iterator[list[Block]]:
    """Fills pages with whole sections, each page under `header`.

    Platypus could break the pages, but would break them differently on each paper, and could not
    tell the HTML where.
    """
    room_pt = LETTER[1] - _TOP_PT - _BANNER_PT - _BOTTOM_PT - height_pt(stack([header]))
    page: list[Block] = []
    used_pt = 0.0
    for section in filter(None, sections):
        needed_pt = look.space_before_pt(section[0]) + height_pt(stack(section))
        if page and used_pt + needed_pt > room_pt:
            yield [header, *page]
            page, used_pt = [], 0
        page += section
        used_pt += needed_pt
    if page:
        yield [header, *page]
