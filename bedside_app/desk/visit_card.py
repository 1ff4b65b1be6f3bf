"""One visit as the report's first page has it: the same sentences and the same pictures."""

from dataclasses import dataclass

from PyQt6.QtCore import Qt
from PyQt6.QtSvgWidgets import QSvgWidget
from PyQt6.QtWidgets import QFrame

from bedside_app.desk import words
from bedside_app.desk.style import em
from bedside_app.desk.widgets import (
    column,
    label,
    padded,
    panel,
    row,
    say,
    scrolling,
    set_role,
)
from bedside_app.domain.errors import BedsideError
from bedside_app.records.catalogue import Listing
from bedside_app.records.database import Database

_FIELDS_WIDTH_EM, _PLOT_WIDTH_EM = 29, 29


@dataclass(frozen=True, kw_only=True)
class VisitReading:
    patient: str
    headline: str
    reliability: str
    tone: str
    fields_svg: bytes
    fields_in_words: str
    visits_svg: bytes | None
    change: str
    next_steps: list[str]
    lesion_group: str
    observations: str
    conduct: str


def read_visit(database: Database, visit: Listing) -> VisitReading:
    from bedside_app.records.record import Record
    from bedside_app.report import advice, conditions, current_findings, field_picture, pictures
    from bedside_app.report import words as report_words

    findings = current_findings(Record(database, visit))
    found, result = findings.visit, findings.visit.result
    examiner = report_words.typed(found.info.details.examiner or "")
    conduct = [
        f"{words.question(visit.protocol)}, {words.ending(visit)}",
        f"{conditions.testing_time(found).capitalize()} of testing",
        "Brief dots" if found.info.brief else "",
        examiner and f"Examiner: {examiner}",
    ]
    return VisitReading(
        patient=conditions.patient(found.info),
        headline=result.conclusion.headline,
        reliability=" ".join([*report_words.conditions_grade(result), *advice.cautions(findings)]),
        tone=_tone(result.conclusion.code, result.reliability.grade),
        fields_svg=pictures.fields_svg(found),
        fields_in_words=field_picture.describe_fields(found),
        visits_svg=pictures.visits_svg(findings),
        change=" ".join(report_words.change_lines(findings)),
        next_steps=advice.next_steps(findings),
        lesion_group=report_words.lesion_group(findings) if result.prediction else "",
        observations="\n\n".join(f"{words.when(each.at)}\n{each.text}" for each in found.remarks),
        conduct=" · ".join(filter(None, conduct)),
    )


def _tone(conclusion: str | None, reliability: str | None) -> str:
    """Only a trusted finding of no loss looks reassuring."""
    if reliability not in (None, "good") or conclusion not in (None, "undecided", "fields_alike"):
        return "attention"
    return "calm" if conclusion == "fields_alike" else "neutral"


class _Picture(QSvgWidget):
    def __init__(self, width_em: float) -> None:
        super().__init__()
        self._width = em(width_em)

    def show_svg(self, svg: bytes | None, in_words: str) -> None:
        self.setVisible(svg is not None)
        self.setAccessibleName(in_words)
        if svg is not None and (renderer := self.renderer()):
            self.load(svg)
            size = renderer.defaultSize()
            self.setFixedSize(self._width, self._width * size.height() // size.width())


class _Section(QFrame):
    """A heading with its sentences, or nothing while there are none."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._items: list[QFrame] = []
        self._lines = padded(column(label(heading, "heading"), gap=0.2), 0)
        self.setLayout(self._lines)

    def say(self, *sentences: str) -> None:
        for item in self._items:
            item.setParent(None)
        self._items = [_item(sentence, bullet=len(sentences) > 1) for sentence in sentences]
        for item in self._items:
            self._lines.addWidget(item)
        self.setVisible(any(sentences))


def _item(sentence: str, *, bullet: bool) -> QFrame:
    if not bullet:
        return panel(column(label(sentence)))
    mark = label("•", wrap=False)
    mark.setAlignment(Qt.AlignmentFlag.AlignTop)
    return panel(row(mark, label(sentence), shares=(0, 1)))


class VisitCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.conduct, self.warning = label(role="hint"), label(role="warning")
        self.headline, self.reliability = label(role="title"), label()
        self._banner = panel(column(self.headline, self.reliability, gap=0.3), "neutral", 0.9)
        self.fields, self.plot = _Picture(_FIELDS_WIDTH_EM), _Picture(_PLOT_WIDTH_EM)
        self.next_steps, self.change = _Section("What next"), _Section("Since earlier visits")
        self._key = label(
            "L is the left field and R the right. The bars show the uncertainty.", "hint"
        )
        self.lesion_group = _Section("Lesion group")
        left = panel(column(self.fields, self.lesion_group, None, gap=0.7))
        left.setFixedWidth(em(_FIELDS_WIDTH_EM + 1))
        halves = row(
            left,
            column(self.next_steps, self.change, self.plot, self._key, None, gap=0.7),
            shares=(0, 1),
        )
        halves.setSpacing(em(1.5))
        self._body = panel(halves)
        area = scrolling(
            column(self.conduct, self.warning, self._banner, self._body, None, gap=0.7)
        )
        area.setAccessibleName("The visit’s result")
        self.setLayout(padded(column(area), 0.7))

    def show_listing(self, visit: Listing) -> None:
        """What is known at once. Nothing of the visit shown before may linger."""
        warnings = {
            "Simulated patient: these are not a person’s results.": visit.simulated,
            "This date is in doubt: the computer’s clock was behind the records. "
            "Choose Correct to mend or confirm it.": visit.date_in_doubt,
        }
        say(self.warning, " ".join(text for text, holds in warnings.items() if holds))
        self.conduct.setText(f"{words.question(visit.protocol)}, {words.ending(visit)}")
        self.headline.setText(visit.headline or "Reading the answers so far…")
        self.reliability.setText(f"Reliability: {visit.reliability}." if visit.reliability else "")
        set_role(self._banner, _tone(visit.conclusion, visit.reliability))
        self._body.hide()

    def show_reading(self, reading: VisitReading | BedsideError) -> None:
        if isinstance(reading, BedsideError):
            say(self.warning, str(reading))
            return
        self.conduct.setText(reading.conduct)
        self.headline.setText(reading.headline)
        self.reliability.setText(reading.reliability)
        set_role(self._banner, reading.tone)
        self.fields.show_svg(reading.fields_svg, reading.fields_in_words)
        self.plot.show_svg(reading.visits_svg, "Both fields over the visits")
        self._key.setVisible(reading.visits_svg is not None)
        self.next_steps.say(*reading.next_steps)
        self.change.say(reading.change)
        self.lesion_group.say(reading.lesion_group)
        self._body.show()
