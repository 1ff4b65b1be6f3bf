"""One visit in the sentences and pictures of the report's first page, for the desk to show."""

from dataclasses import dataclass

from bedside_app.desk import words
from bedside_app.records.catalogue import Listing
from bedside_app.records.database import Database
from bedside_app.records.record import Record
from bedside_app.report import advice, conditions, current_report_data, field_picture, pictures
from bedside_app.report import words as report_words
from bedside_app.report.task_table import finding_label
from bedside_app.report.visits import Visit


@dataclass(frozen=True, kw_only=True)
class VisitReading:
    patient: str
    conduct: str  # how the session went: its question, ending, minutes and examiner
    revision: str
    headline: str
    beneath_headline: str
    tone: str  # the banner's style: calm, neutral or attention
    fields_svg: bytes
    fields_in_words: str
    misses: list[str]
    tasks: list[tuple[str, str, str]]  # each one's title, its finding, and the style to show it in
    any_cleared: bool
    lesion_group: str
    next_steps: list[str]
    change: list[str]
    visits_svg: bytes | None
    observations: str


def read_visit(database: Database, listing: Listing) -> VisitReading:
    findings = current_report_data(Record(database, listing))
    visit, result = findings.visit, findings.visit.result
    examiner = report_words.typed(visit.info.details.examiner or "")
    conduct = [
        words.question_and_ending(listing),
        f"{conditions.testing_time(visit).capitalize()} of testing",
        "Brief dots" if visit.info.brief else "",
        examiner and f"Examiner: {examiner}",
    ]
    leading, change = [result.conclusion.headline], report_words.change_lines(findings)
    if visit.leading_change:
        leading.insert(0, change.pop(0))
    return VisitReading(
        patient=conditions.patient(visit.info),
        conduct=" · ".join(filter(None, conduct)),
        revision=result.revision or "",
        headline=leading[0],
        beneath_headline=" ".join(
            [*leading[1:], *report_words.conditions_grade(result), *advice.cautions(findings)]
        ),
        tone=_tone(visit),
        fields_svg=pictures.fields_svg(visit),
        fields_in_words=field_picture.describe_fields(visit),
        misses=report_words.misses(visit),
        tasks=_tasks(visit) if visit.counted else [],
        any_cleared=bool(result.conclusion.tasks_with("alike")),
        lesion_group=report_words.lesion_group(findings) if result.prediction else "",
        next_steps=advice.next_steps(findings),
        change=change,
        visits_svg=pictures.visits_svg(findings),
        observations="\n\n".join(f"{words.when(each.at)}\n{each.text}" for each in visit.remarks),
    )


def _tasks(visit: Visit) -> list[tuple[str, str, str]]:
    styles = {"alike": "", "undecided": "", "not_done": "hint"}
    return [
        (
            visit.info.settings.tasks[task].title,
            finding_label(visit, task, finding),
            styles.get(finding, "finding"),
        )
        for task, finding in visit.result.conclusion.tasks.items()
    ]


def _tone(visit: Visit) -> str:
    """Only a trusted finding of no loss, with nothing else to examine, looks reassuring."""
    result = visit.result
    worsened = result.change and result.change.code == "worsened"
    if result.reliability.in_doubt or visit.unnoticed or worsened:
        return "attention"
    tones = {"fields_alike": "calm", "alike_so_far": "neutral", "undecided": "neutral"}
    return tones.get(result.conclusion.code, "attention")
