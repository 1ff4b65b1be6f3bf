"""The result of one visit, as the patient's page shows it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtSvgWidgets import QSvgWidget
from PyQt6.QtWidgets import QFrame, QGridLayout, QWidget

from bedside_app.desk import words
from bedside_app.desk.style import em
from bedside_app.desk.widgets import Part, column, label, padded, panel, row, scrolling
from bedside_app.records.catalogue import Listing

if TYPE_CHECKING:
    from bedside_app.desk.visit_reading import VisitReading

_PICTURE_WIDTH_EM = 22
_WHAT_CLEARED_MEANS = "“Cleared” rules out a large deficit, but not a mild one."
_PLOT_KEY = "L is the left field and R the right. The bars show the uncertainty."


class VisitCard(QFrame):
    """It is built afresh for each visit, so that nothing of the one before can linger."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._area = scrolling(column())
        self._area.setAccessibleName("The visit’s result")
        self.setLayout(padded(column(self._area), 0.7))

    def show_listing(self, visit: Listing, problem: str = "") -> None:
        """What is known before the visit has been read, or when it cannot be."""
        headline = visit.headline or ("" if problem else "Reading the answers so far…")
        banner = [_banner(headline, "", "neutral")] if headline else []
        self._show(
            label(words.question_and_ending(visit), "hint"), *_warnings(visit, problem), *banner
        )

    def show_reading(self, visit: Listing, reading: VisitReading) -> None:
        fields = column(
            _picture(reading.fields_svg, reading.fields_in_words),
            *_section("Misses by side", map(label, reading.misses)),
            None,
        )
        tasks = [
            *_section("Task by task", _task_findings(reading) if reading.tasks else []),
            *_section("Lesion group", map(label, filter(None, [reading.lesion_group]))),
        ]
        change: list[Part] = [*map(label, reading.change)]
        if reading.visits_svg:
            change += [_picture(reading.visits_svg, "Both fields over the visits")]
            change += [label(_PLOT_KEY, "hint")]
        steps = column(
            *_section("What next", map(_bullet, reading.next_steps)),
            *_section("Change since the last visit", change),
            None,
        )
        left = panel(fields)
        left.setFixedWidth(em(_PICTURE_WIDTH_EM))
        columns = [column(*tasks, None), steps] if tasks else [steps]
        thirds = row(left, *columns, shares=(0, 1, 1))
        thirds.setSpacing(em(1))
        self._show(
            label(reading.conduct, "hint"),
            *_warnings(visit, reading.revision),
            _banner(reading.headline, reading.beneath_headline, reading.tone),
            thirds,
        )

    def _show(self, *parts: Part) -> None:
        content = panel(column(*parts, None), "scrolled")
        self._area.setWidget(content)
        content.show()


def _warnings(visit: Listing, other: str) -> list[Part]:
    texts = []
    if visit.simulated:
        texts.append("Simulated patient: these are not a person’s results.")
    if visit.date_in_doubt:
        texts.append(
            "This date is in doubt: the computer’s clock was behind the records. "
            "Choose Correct to mend or confirm it."
        )
    return [label(text, "warning") for text in (*texts, other) if text]


def _banner(headline: str, beneath: str, tone: str) -> QFrame:
    lines = [label(headline, "title"), *([label(beneath)] if beneath else [])]
    return panel(column(*lines, gap=0.3), tone, 0.7)


def _section(heading: str, parts: Iterable[Part]) -> list[Part]:
    """Nothing at all, if there is nothing to put under the heading."""
    content = list(parts)
    return [column(label(heading, "heading"), *content, gap=0.2)] if content else []


def _bullet(sentence: str) -> Part:
    mark = label("•", wrap=False)
    mark.setAlignment(Qt.AlignmentFlag.AlignTop)
    return row(mark, label(sentence), shares=(0, 1))


def _task_findings(reading: VisitReading) -> list[Part]:
    grid, top = QGridLayout(), Qt.AlignmentFlag.AlignTop
    grid.setHorizontalSpacing(em(0.8))
    grid.setColumnStretch(1, 1)
    for line, (title, finding, role) in enumerate(reading.tasks):
        grid.addWidget(label(title, wrap=False), line, 0, top)
        grid.addWidget(label(finding, role), line, 1)
    return [grid, label(_WHAT_CLEARED_MEANS, "hint")] if reading.any_cleared else [grid]


def _picture(svg: bytes, in_words: str) -> QWidget:
    picture, width = QSvgWidget(), em(_PICTURE_WIDTH_EM)
    picture.load(svg)
    picture.setAccessibleName(in_words)
    size = picture.sizeHint()
    picture.setFixedSize(width, width * size.height() // size.width())
    return picture
