"""The printable response cards, and the sheet of what the examiner says."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from bedside_app.display.arrangement import COMPASS_ARCS, NOTHING_PICTURE, arrange
from bedside_app.display.keys import describe_key
from bedside_app.display.patient_pages import english_beside
from bedside_app.domain.errors import BedsideError
from bedside_app.domain.languages import ENGLISH, Language, shipped_language
from bedside_app.domain.settings import Settings, with_config_words
from bedside_app.rendering.fitting import fit
from bedside_app.rendering.fonts import require_font
from bedside_app.rendering.pdf_text import LINE_SPACING, draw_lines
from bedside_app.rendering.shaping import Align, ShapedLine, Typeface, shape
from stimuli import Picture, picture

PAPERS_PT = {"a4": A4, "letter": LETTER}
BLACK, GREY, PALE, WHITE = 0.0, 0.35, 0.72, 1.0
# In points from the middle of the sheet, y up. Everything fits both papers.
WIDTH, TOP, FOOT = 520, 368, -356
NOTHING_Y = -312
SCRIPT_SIZE, SCRIPT_BOTTOM = 17, -335
# For each arrangement, a tile's width and height, and the step from one place to the next.
TILES: dict[str, tuple[float, float, float]] = {
    "row": (254, 290, 266),
    "column": (340, 254, 266),
    "compass": (166, 166, 177),
}
WHEN_TO_SAY = {
    "keys": "With keys only",
    "touch": "By touch only",
    "card": "With a card only",
    "difficulty_with_aphasia": "With aphasia, in place of the words above",
}


def response_cards(
    settings: Settings, paper: str = "a4", language: Language | None = None
) -> bytes:
    """A PDF with a card for each task, and a last page of the examiner's spoken words.

    A card whose answers stand side by side comes again with them in one column, for a patient
    with a field loss or neglect.
    """
    if paper.lower() not in PAPERS_PT:
        raise BedsideError(f"The paper must be {' or '.join(PAPERS_PT)}, not {paper!r}.")
    language = with_config_words(language or shipped_language(ENGLISH), settings)
    require_font(language)
    content = io.BytesIO()
    sheets = _Sheets(content, PAPERS_PT[paper.lower()], settings, language)
    for task in settings.tasks:
        sheets.card(task, stacked=False)
    for name, each in settings.tasks.items():
        if arrange(each, "card").shape != "column":
            sheets.card(name, stacked=True)
    sheets.spoken_words()
    sheets.canvas.save()
    return content.getvalue()


class _Paragraph(NamedTuple):
    lines: Sequence[ShapedLine]
    grey: float
    space_above: float

    @property
    def height(self) -> float:
        return self.space_above + LINE_SPACING * sum(line.size for line in self.lines)


class _Sheets:
    def __init__(
        self, file: io.BytesIO, size_pt: tuple[float, float], settings: Settings, language: Language
    ) -> None:
        self.canvas = Canvas(file, size_pt, lang=language.code)
        self.canvas.setTitle("Response cards")
        self.canvas.setAuthor("Bedside")
        self._size_pt, self._settings, self._language = size_pt, settings, language
        self._typeface = Typeface.for_language(language)
        self._english = english_beside(language, settings)

    def card(self, name: str, *, stacked: bool) -> None:
        task, words = self._settings.tasks[name], self._language.tasks[name]
        arrangement = arrange(task, "card", stacked=stacked)
        advice = "Examiner: press the key shown in the corner of the answer."
        if arrangement.shape == "column":
            advice += " With a field loss or neglect, hold it on the better side."
        purpose = ", in one column: for a field loss or neglect" if stacked else ""
        self._begin_sheet(task.title + purpose, advice)
        self._fitted(words.instruction, 0, TOP - 56, 20, WIDTH, 2, self._typeface)
        if self._english:
            self._note(self._english.tasks[name].instruction, 0, TOP - 84, 9)
        width, height, step = TILES[arrangement.shape]
        if arrangement.shape == "column":
            step /= math.ceil(len(task.choices) / 2)
            height = step - 12
        elif arrangement.shape == "row":
            step = min(step, (WIDTH + 12) // len(task.choices))
            width = step - 12
        else:
            self._join_compass(step)
        for answer, (across, down) in arrangement.places.items():
            if arrangement.shape == "column":
                down -= math.copysign(0.5, down)  # A card needs no room for the cross.
            x, y = across * step, -down * step
            self._frame(x, y, width, height, task.choices[answer].key)
            self._picture(picture(name, answer), x, y + 16, min(width - 50, height - 62))
            self._label(words.labels[answer], x, y - height / 2 + 24, width - 16)
        self._frame(0, NOTHING_Y, 400, 58, self._settings.saw_nothing_key)
        self._picture(NOTHING_PICTURE, -168, NOTHING_Y, 38)
        self._label(self._language.screen.saw_nothing, 0, NOTHING_Y, 280)
        self.canvas.showPage()

    def spoken_words(self) -> None:
        """The type is made smaller until the whole script fits the sheet."""
        self._begin_sheet("What to say", "Examiner: read this aloud before the first task.")
        align: Align = "right" if self._typeface.right_to_left else "left"
        x, y = WIDTH / 2 if align == "right" else -WIDTH / 2, TOP - 20.0
        scripts = (list(self._script(size)) for size in range(SCRIPT_SIZE, 0, -1))
        script = next(each for each in scripts if sum(p.height for p in each) < y - SCRIPT_BOTTOM)
        for paragraph in script:
            self.canvas.setFillGray(paragraph.grey)
            y = draw_lines(self.canvas, paragraph.lines, x, y - paragraph.space_above, align)
        self.canvas.showPage()

    def _script(self, size: float) -> Iterator[_Paragraph]:
        def note(text: str, space_above: float) -> _Paragraph:
            return _Paragraph(shape(text, 10, width=WIDTH), GREY, space_above)

        for key, sentence in self._language.spoken:
            if sentence is None:
                continue
            if key in WHEN_TO_SAY:
                yield note(WHEN_TO_SAY[key], size)
            lines = shape(sentence, size, width=WIDTH, typeface=self._typeface)
            yield _Paragraph(lines, BLACK, 1 if key in WHEN_TO_SAY else size)
            if self._english:
                yield note(getattr(self._english.spoken, key), 2)

    def _begin_sheet(self, title: str, advice: str) -> None:
        self.canvas.translate(self._size_pt[0] / 2, self._size_pt[1] / 2)
        self._note(title, 0, TOP, 12)
        y = self._note(advice, 0, FOOT + 8, 9)
        self._note(f"{self._language.english_name}: {self._language.provenance}", 0, y, 8)

    def _note(self, text: str, x: float, top: float, size: float) -> float:
        """Grey English for the examiner, centred on `x`. Returns the `y` below it."""
        self.canvas.setFillGray(GREY)
        return draw_lines(self.canvas, shape(text, size, width=WIDTH), x, top, "centre")

    def _label(self, label: str, x: float, y: float, width: float) -> None:
        self._fitted(label, x, y, 22, width, 1, Typeface.for_language(self._language, bold=True))

    def _fitted(
        self, text: str, x: float, y: float, size: float, width: float, lines: int, face: Typeface
    ) -> None:
        fitted = fit(text, size, width, lines, face)
        self.canvas.setFillGray(BLACK)
        top = y + LINE_SPACING * sum(line.size for line in fitted) / 2
        draw_lines(self.canvas, fitted, x, top, "centre")

    def _frame(self, x: float, y: float, width: float, height: float, key: str) -> None:
        """A tile's border, with the key for the examiner in its corner."""
        self.canvas.setStrokeGray(PALE)
        self.canvas.setLineWidth(1.5)
        self.canvas.roundRect(x - width / 2, y - height / 2, width, height, 14)
        cap = max(22, shape(describe_key(key), 13)[0].width + 10)
        right, top = x + width / 2 - 8, y + height / 2 - 8
        self.canvas.setLineWidth(0.7)
        self.canvas.roundRect(right - cap, top - 22, cap, 22, 4)
        self._note(describe_key(key), right - cap / 2, top - 2, 13)

    def _join_compass(self, radius: float) -> None:
        self.canvas.setStrokeGray(PALE)
        self.canvas.setLineWidth(2)
        for start, end in COMPASS_ARCS:
            self.canvas.arc(-radius, -radius, radius, radius, 90 - 360 * end, 360 * (end - start))

    def _picture(self, drawing: Picture, x: float, y: float, size: float) -> None:
        for polygons, grey in ((drawing.shapes, BLACK), (drawing.holes, WHITE)):
            self.canvas.setFillGray(grey)
            for corners in polygons:
                first, *others = (complex(x, y) + corners * size / 2).tolist()
                path = self.canvas.beginPath()
                path.moveTo(first.real, first.imag)
                for point in others:
                    path.lineTo(point.real, point.imag)
                self.canvas.drawPath(path, stroke=0, fill=1)
