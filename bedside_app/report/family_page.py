"""The large-print page for the patient and their family, in the session's language.

Its sentences are named by their keys in the `family` section of a language file.
"""

from collections.abc import Iterator

from bedside_app.domain.languages import ENGLISH, Language, shipped_language
from bedside_app.domain.names import FIELDS, Field, other_field
from bedside_app.domain.result import FieldState
from bedside_app.rendering.shaping import isolated
from bedside_app.report import field_picture, words
from bedside_app.report.data import ReportData
from bedside_app.report.document import (
    WIDTH_PT,
    Block,
    Illustration,
    Panel,
    Space,
    Style,
    Table,
    Text,
)
from bedside_app.report.visits import Visit

_RADIUS_PT = 56
# After this many misses on a side, even if it is not flagged, sides are not "about the same".
_MANY_MISSES = 4
_STATE_KEYS: dict[FieldState, str] = {
    "unseen": "not_seen",
    "severe": "harder",
    "impaired": "harder",
    "better": "easier",
    "alike": "alike",
    "unknown": "not_known",
}


def family_page(data: ReportData, contact: str) -> Iterator[Block]:
    """`contact` is the clinic's own line on how to reach it, or empty."""
    visit, language = data.visit, data.visit.info.wording()

    def sentence(key: str, style: Style = "large", *, centred: bool = False) -> Text:
        own = _look_up(language, key)
        written_in = language if own else shipped_language(ENGLISH)
        return Text(own or _look_up(written_in, key), style, written_in, centred)

    def labelled(key: str, value: str) -> str:
        keep_apart = isolated if language.direction == "rtl" else words.typed
        return f"{sentence(key).text}: {keep_apart(value)}"

    yield sentence("title", "large_title")
    facts = [labelled("patient", visit.info.patient)]
    if data.with_dates:
        facts.append(labelled("date", visit.info.started[:10]))
    yield Text(" · ".join(facts), "large", language)
    if visit.info.simulated:
        yield sentence("simulated", "large_strong")
    yield sentence("about")
    yield Space(6)
    found, change = _finding_keys(visit), _change_keys(visit)
    box = [*change, *found] if visit.leading_change else [*found, *change]
    yield Panel([sentence(box[0], "large_strong"), *map(sentence, box[1:])])
    yield Space(10)
    halves = WIDTH_PT / 2, WIDTH_PT / 2
    sides = [sentence(f"sides.{field}", centred=True) for field in FIELDS]
    states = [
        sentence(f"states.{_state_key(visit, f)}", "large_strong", centred=True) for f in FIELDS
    ]
    in_words = " ".join(f"{a.text}: {b.text}." for a, b in zip(sides, states, strict=True))
    yield Table(halves, [[[side] for side in sides]])
    yield Illustration(field_picture.plain_fields(visit, WIDTH_PT, _RADIUS_PT), in_words)
    yield Table(halves, [[[state] for state in states]])
    yield from map(sentence, ("sides.caption", "cannot_decide", "ask"))
    if contact:
        yield Text(labelled("contact", contact), "large", language)
    yield Space(8)
    if language.family.translation_note:
        yield sentence("translation_note", "large_note")
    if language.base_code != ENGLISH:
        english = " ".join(_look_up(shipped_language(ENGLISH), key) for key in box)
        about = f"For staff: this page is in {language.english_name}. {language.provenance}"
        yield Text(f"{about} The box says: {english}", "quiet")


def _look_up(language: Language, key: str) -> str:
    """Empty if the language's file is older than this sentence."""
    entry: object = language.family
    for name in key.split("."):
        entry = entry and getattr(entry, name)
    return str(entry or "")


def _finding_keys(visit: Visit) -> list[str]:
    result, code = visit.result, visit.result.conclusion.code
    unnoticed = [f"unnoticed.{field}" for field in visit.unnoticed]
    if visit.is_untrusted:
        return ["conclusions.not_testable", "causes.unreliable"]
    if len(visit.unseen) == 1:
        keys = list(_field_loss_keys(visit, visit.unseen[0]))
    elif code == "not_testable":
        keys = ["conclusions.not_testable"]
        keys.append("causes.neither_seen" if visit.unseen else "causes.not_understood")
    elif visit.impaired:
        keys = [f"conclusions.{code}", *unnoticed]
    elif unnoticed or (visit.leading_change and code == "undecided"):
        keys = unnoticed  # "no large difference" or "no result" would contradict what is said
    else:
        keys = [f"conclusions.{code}"]
    return [*keys, "doubtful"] if result.reliability.in_doubt else keys


def _field_loss_keys(visit: Visit, field: Field) -> Iterator[str]:
    yield f"causes.{field}_{_state_key(visit, field)}"
    if visit.impaired:
        yield "other_side.impaired"
    elif visit.result.fields[other_field(field)].cleared_tasks:
        yield "other_side.cleared"


def _change_keys(visit: Visit) -> list[str]:
    if (change := visit.result.change) is None:
        return []
    return [f"changes.{change.field}_{change.code}" if change.field else f"changes.{change.code}"]


def _state_key(visit: Visit, field: Field) -> str:
    state = visit.result.fields[field].state
    if visit.is_partly_seen(field):
        return "partly_seen"
    if field not in visit.unseen and field not in visit.impaired:
        if field in visit.unnoticed:
            return "often_missed"
        most_missed = max((own.missed for own in visit.result.omissions.values()), default=0)
        if visit.is_the_seeing_field(field) or (state == "alike" and most_missed >= _MANY_MISSES):
            return "seen"
    return _STATE_KEYS[state]
