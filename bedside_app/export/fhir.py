"""FHIR R4: for each session, a Bundle that agrees with its current report."""

import json
import uuid
from typing import Any

from bedside_app.domain.clock import now
from bedside_app.domain.events import changed_after_ending
from bedside_app.domain.names import CONDITIONS, NOT_GIVEN, Field, other_field
from bedside_app.domain.result import Change, Omissions, Prediction, Score
from bedside_app.domain.settings import TaskSettings
from bedside_app.export.cells import shown_reason
from bedside_app.export.columns import FORMAT_VERSION
from bedside_app.export.selection import ExportedSession, Selection
from bedside_app.export.staging import Staging
from bedside_app.records.clinic import patient_id_system
from bedside_app.records.record import Record
from bedside_app.report import current_report_data, words
from bedside_app.report.data import ReportData
from bedside_app.scoring import summary

Json = dict[str, Any]

# Bedside has no web address, so UUIDs name its code system and its session IDs.
_NAMESPACE = uuid.UUID("5f0c1a52-7b1e-4c86-9d53-0b6a4e3c8d21")
CODE_SYSTEM = _NAMESPACE.urn
SESSION_IDS = uuid.uuid5(_NAMESPACE, "session").urn
SIMULATED_IDS = uuid.uuid5(_NAMESPACE, "simulated patient").urn

_HL7 = "http://terminology.hl7.org/CodeSystem/"
_TEST_DATA = {"system": _HL7 + "v3-ActReason", "code": "HTEST", "display": "test health data"}
_EXAM = {"coding": [{"system": _HL7 + "observation-category", "code": "exam"}]}
_UCUM = {"deg": "deg", "percent": "%", "ratio": "1", "probability": "1", "min": "min"}


def write(selection: Selection, staging: Staging) -> None:
    for session in selection:
        bundle = _Bundle(session, current_report_data(session.record)).build()
        text = json.dumps(bundle, indent=1, ensure_ascii=False)
        staging.write(f"{session.record.listing.id}.json", text + "\n")


class _Bundle:
    def __init__(self, session: ExportedSession, findings: ReportData) -> None:
        self._session, self._findings = session, findings
        self._info, self._result = findings.visit.info, findings.visit.result
        self._meta = {"meta": {"security": [_TEST_DATA]}} if self._info.simulated else {}
        self._codes: dict[str, str] = {}
        self._entries: list[Json] = []
        self._status = _status(session.record, findings)
        # The same patient gets the same address in every bundle, and no other clinic's does.
        database = session.record.database
        system = SIMULATED_IDS if self._info.simulated else patient_id_system(database)
        patient = {"identifier": [{"system": system, "value": self._info.patient}]}
        subject = self._add("Patient", f"{system}|{self._info.patient}", patient)
        self._subject_and_time = {"subject": subject, "effectiveDateTime": self._info.started}

    def build(self) -> Json:
        info, result = self._info, self._result
        results = [self._conclusion(), self._reliability()]
        results += [self._threshold(test) for test in result.tests]
        results.append(self._field_difference())
        results += [self._omissions(field, own) for field, own in result.omissions.items()]
        if result.change:
            results.append(self._change(result.change))
        if result.prediction:
            results.append(self._prediction(result.prediction))
        typed = self._typed_text() if self._session.options.notes else []
        report = {
            "identifier": [{"system": SESSION_IDS, "value": info.id}],
            "status": self._status,
            "code": self._concept("motion-battery", "Motion vision battery"),
            **self._subject_and_time,
            "result": results,
            "conclusion": " ".join([*_in_words(self._findings), *typed]),
            "conclusionCode": [self._finding()],
        }
        self._add("DiagnosticReport", info.id, report)
        system = {
            "url": CODE_SYSTEM,
            "version": str(FORMAT_VERSION),
            "name": "Bedside",
            "status": "active",
            "caseSensitive": True,
            "content": "fragment",
            "concept": [{"code": code, "display": text} for code, text in self._codes.items()],
        }
        self._add("CodeSystem", info.id, system)
        bundle = {"type": "collection", "timestamp": now(), "entry": self._entries}
        return {"resourceType": "Bundle", **self._meta, **bundle}

    def _typed_text(self) -> list[str]:
        typed = {
            "Notes": self._info.notes,
            "Observations": " ".join(each.text for each in self._session.record.observations),
            "Examiner": self._info.details.examiner or "",
        }
        return [f"{name}: {line}" for name, text in typed.items() if (line := words.one_line(text))]

    def _finding(self) -> Json:
        conclusion = self._result.conclusion
        return self._code(conclusion.code) | {"text": conclusion.headline}

    def _conclusion(self) -> Json:
        info, minutes = self._info, _quantity(self._result.minutes, "min")
        order = _coded(self._code(info.protocol_settings.fields))
        parts = [
            self._component("fields", "Order of the fields", order),
            self._component("minutes", "Estimated minutes of testing and teaching", minutes),
            self._component("language", "Language of the screens", {"valueString": info.language}),
            self._component("brief", "Brief dots, of 300 ms or less", {"valueBoolean": info.brief}),
        ]
        for task, found in self._result.conclusion.tasks.items():
            display = f"Finding on {summary.task_titles(info, [task])}"
            parts.append(self._component(f"{task}-finding", display, _coded(self._code(found))))
        details = {
            "acuity": ("Visual acuity", "valueString", words.one_line(info.details.acuity or "")),
            "double-vision": ("Double vision", "valueBoolean", info.details.double_vision),
            "aphasia": ("Aphasia", "valueBoolean", info.details.aphasia),
        }
        for code, (display, kind, value) in details.items():
            if value not in (None, ""):
                parts.append(self._component(code, display, {kind: value}))
        content = _coded(self._finding()) | {"component": parts}
        concept = self._concept("conclusion", "Conclusion on motion vision")
        return self._add_observation(concept, content)

    def _reliability(self) -> Json:
        reliability = self._result.reliability
        grade = reliability.grade
        content = _coded(self._code(grade)) if grade else _absent("unknown", "too little to judge")
        content["note"] = [{"text": summary.describe_reliability(reliability)}]
        return self._add_observation(self._concept("reliability", CONDITIONS), content)

    def _omissions(self, field: Field, own: Omissions) -> Json:
        flag = "Far more trials went unnoticed than in the other field"
        content = {
            "valueInteger": own.missed,
            **_body_site(field),
            "component": [
                self._component("shown", "Trials shown", {"valueInteger": own.shown}),
                self._component("flagged", flag, {"valueBoolean": own.flagged}),
            ],
        }
        concept = self._concept(f"omissions-{field}", f"Trials missed in the {field} field")
        return self._add_observation(concept, content)

    def _change(self, change: Change) -> Json:
        content = _coded(self._code(change.code) | {"text": change.headline})
        if change.field:
            content |= _body_site(change.field)
        concept = self._concept("change", "Change since the last visit")
        return self._add_observation(concept, content)

    def _threshold(self, test: Score) -> Json:
        task = self._info.settings.tasks[test.task]
        status = self._code(test.status)
        parts = [
            self._component("status", "Status of the test", _coded(status)),
            self._component("trials", "Test trials", {"valueInteger": test.trials}),
        ]
        if test.threshold is not None and test.low is not None:
            value = _level(test.threshold, task)
            if summary.is_only_a_bound(test, task):
                too_few = _absent("unknown", "partial: too few trials to say")
                value = _quantity(test.high, task.unit, "<=") if test.high else too_few
            parts += self._interval("", "the 95% interval", test.low, test.high, task)
            if test.person_low is not None:
                ends = test.person_low, test.person_high
                parts += self._interval("person-", "the person's 95% interval", *ends, task)
        elif test.scored:  # with no threshold, it is beyond the range
            value = _level(None, task)
        else:
            why = words.one_line(shown_reason(test, self._session.options))
            code = "not-performed" if test.status in NOT_GIVEN else "unknown"
            value = _absent(code, f"{status['text']}: {why}" if why else status["text"])
        title = f"{task.title} threshold, {words.field_name(self._findings, test.field)}"
        # A code's meaning must not vary by patient, so the field's side goes in `bodySite`.
        side = test.slot.test_name(self._info.lesion_side).side
        code_text = f"{task.title} threshold, {side} field"
        concept = self._concept(test.test, code_text) | {"text": title}
        return self._add_observation(concept, value | _body_site(test.field) | {"component": parts})

    def _interval(
        self, prefix: str, name: str, low: float, high: float | None, task: TaskSettings
    ) -> list[Json]:
        upper = _level(None, task) if high is None else _quantity(high, task.unit)
        return [
            self._component(f"{prefix}low", f"Lower end of {name}", _level(low, task)),
            self._component(f"{prefix}high", f"Upper end of {name}", upper),
        ]

    def _field_difference(self) -> Json:
        first, conclusion = self._findings.first_field, self._result.conclusion
        concept = self._concept("field-ratio", "Overall ratio of the two fields' thresholds")
        concept["text"] = f"Thresholds overall, {first} field over {other_field(first)}"
        sentence = words.field_sentence(self._findings)
        if not conclusion.ratio_tasks:
            return self._add_observation(concept, _absent("not-performed", sentence))
        overall = self._findings.oriented(conclusion)
        ends = (overall.ratio, ""), (overall.low, ">="), (overall.high, "<=")
        known = [_quantity(round(e, 3), "ratio", sign) for e, sign in ends if e is not None]
        value = known[0] if known else _absent("unknown", sentence)
        return self._add_observation(concept, value | {"note": [{"text": sentence}]})

    def _prediction(self, prediction: Prediction) -> Json:
        parts = [
            {"code": self._concept("probability", "Probability of a finding") | {"text": f.label}}
            | _quantity(round(f.probability, 4), "probability")
            for f in prediction.findings
        ]
        content = {
            "valueCodeableConcept": {"text": prediction.findings[0].label},
            "note": [{"text": self._result.summary[-1]}],
            "method": {"text": prediction.basis},
            "component": parts,
        }
        concept = self._concept("lesion-group", "Predicted lesion group")
        return self._add_observation(concept, content)

    def _add_observation(self, concept: Json, content: Json) -> Json:
        head = {"status": self._status, "category": [_EXAM], "code": concept}
        key = f"{self._info.id}/{concept['coding'][0]['code']}"
        return self._add("Observation", key, head | self._subject_and_time | content)

    def _component(self, code: str, display: str, value: Json) -> Json:
        return {"code": self._concept(code, display), **value}

    def _code(self, code: str) -> Json:
        return self._concept(code, code.replace("_", " "))

    def _concept(self, code: str, display: str) -> Json:
        self._codes[code] = display
        coding = {"system": CODE_SYSTEM, "code": code, "display": display}
        return {"coding": [coding], "text": display}

    def _add(self, kind: str, key: str, content: Json) -> Json:
        """Adds a resource to the bundle, and returns a reference to it."""
        name = uuid.uuid5(_NAMESPACE, f"{kind}/{key}")
        resource = {"resourceType": kind, "id": str(name), **self._meta, **content}
        self._entries.append({"fullUrl": name.urn, "resource": resource})
        return {"reference": name.urn}


def _in_words(findings: ReportData) -> list[str]:
    """The report's first page with its figures, for readers who get no pictures."""
    visit = findings.visit
    info, result = visit.info, visit.result
    sentences = [
        result.conclusion.headline,
        *words.conditions_grade(result),
        *result.alerts,
        "" if result.not_testable_cause else summary.task_by_task(info, result.conclusion),
        words.field_sentence(findings),
        summary.describe_tests_scored(info, result.tests),
        *words.change_lines(findings),
        words.lesion_group(findings),
        words.INTENDED_USE,
    ]
    return [sentence for sentence in sentences if sentence]


def _status(record: Record, findings: ReportData) -> str:
    """A result that may differ from one that was sent as final is never called final again."""
    if not record.listing.ending:
        return "preliminary"
    if record.corrections:
        return "corrected"
    rescored = findings.visit.info.model != record.info.model
    changed = changed_after_ending(record.events) or record.observations or rescored
    return "amended" if changed or record.result.revision else "final"


def _body_site(field: str) -> Json:
    text = "both visual fields" if field == "both" else f"{field} visual field"
    return {"bodySite": {"text": text}}


def _coded(concept: Json) -> Json:
    return {"valueCodeableConcept": concept}


def _quantity(value: float, unit: str, comparator: str = "") -> Json:
    quantity: Json = {"value": value, "comparator": comparator} if comparator else {"value": value}
    ucum = {"unit": unit, "system": "http://unitsofmeasure.org", "code": _UCUM[unit]}
    return {"valueQuantity": quantity | ucum}


def _level(level: float | None, task: TaskSettings) -> Json:
    """None is beyond the easiest level, and the hardest level stands for any better one too."""
    if level is None:
        return _quantity(task.easiest, task.unit, ">")
    return _quantity(level, task.unit, "<=" if level <= task.hardest else "")


def _absent(code: str, text: str) -> Json:
    coding = {"system": _HL7 + "data-absent-reason", "code": code}
    return {"dataAbsentReason": {"coding": [coding], "text": text}}
