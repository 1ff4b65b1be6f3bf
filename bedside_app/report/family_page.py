"""The large-print page for the patient and their family, in the session's language."""

from collections.abc import Iterator

from bedside_app.domain.languages import Language, load_language
from bedside_app.domain.names import FIELDS
from bedside_app.domain.result import FieldState, Result
from bedside_app.rendering.shaping import isolated
from bedside_app.report import field_picture, words
from bedside_app.report.document import (
    WIDTH_PT,
    Block,
    Cell,
    Illustration,
    Panel,
    Space,
    Style,
    Table,
    Text,
)
from bedside_app.report.findings import Findings

_RADIUS_PT = 70


def family_page(findings: Findings) -> Iterator[Block]:
    info, result = findings.visit.info, findings.visit.result
    language = info.wording()
    family = language.family

    def said(text: str, style: Style = "large", *, centred: bool = False) -> Text:
        return Text(text, style, language, centred)

    yield said(family.title, "large_title")
    facts = [(family.patient, info.patient)]
    facts += [(family.date, info.started[:10])] * findings.with_dates
    keep_apart = isolated if language.direction == "rtl" else words.typed
    yield said(" · ".join(f"{name}: {keep_apart(value)}" for name, value in facts))
    if info.simulated:
        yield said(family.simulated, "large_strong")
    yield said(family.about)
    yield Space(6)
    finding, *remarks = _finding(result, language)
    yield Panel([said(finding, "large_strong"), *map(said, remarks)])
    yield Space(14)
    halves, sides = (WIDTH_PT / 2, WIDTH_PT / 2), {f: getattr(family.sides, f) for f in FIELDS}
    states = {field: _state(result.fields[field].state, language) for field in FIELDS}
    names: list[Cell] = [[said(sides[field], centred=True)] for field in FIELDS]
    yield Table(halves, [names])
    description = " ".join(f"{sides[field]}: {states[field]}." for field in FIELDS)
    yield Illustration(field_picture.plain_fields(result, WIDTH_PT, _RADIUS_PT), description)
    yield Table(halves, [[[said(states[f], "large_strong", centred=True)] for f in FIELDS]])
    yield from map(said, (family.sides.caption, family.cannot_decide, family.ask))
    yield Space(8)
    if family.translation_note:
        yield said(family.translation_note, "large_note")
    if language.base_code != "en":
        english = " ".join(_finding(result, load_language("en")))
        about = f"For staff: this page is in {language.english_name}. {language.provenance}"
        yield Text(f"{about} The box says: {english}", "quiet")


def _finding(result: Result, language: Language) -> list[str]:
    """The conclusion, and then why the test failed or that it is in doubt."""
    family, causes = language.family, language.family.causes
    sentences = [getattr(family.conclusions, result.conclusion.code, family.conclusions.undecided)]
    unseen = tuple(field for field in FIELDS if result.fields[field].state == "unseen")
    if unseen:
        one = causes.left_not_seen if unseen == ("left",) else causes.right_not_seen
        sentences.append(causes.neither_seen if unseen == FIELDS else one)
    elif result.not_testable_cause == "not_understood":
        sentences.append(causes.not_understood)
    elif result.not_testable_cause == "untrustworthy":
        return [*sentences, causes.unreliable]
    return sentences + [family.doubtful] * result.reliability.in_doubt


def _state(state: FieldState, language: Language) -> str:
    states = language.family.states
    return {
        "unseen": states.not_seen,
        "severe": states.harder,
        "impaired": states.harder,
        "better": states.easier,
        "alike": states.alike,
        "unknown": states.not_known,
    }[state]
