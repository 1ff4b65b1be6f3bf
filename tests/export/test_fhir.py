import json

import pytest
from fhir.resources.R4B.bundle import Bundle

from bedside_app import Session
from bedside_app.export import choose, export
from bedside_app.export.fhir import CODE_SYSTEM
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from tests.support.patients import SETTINGS, steady
from tests.support.stored import store


def walk(node):
    yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


def resources(bundle, kind):
    return [e["resource"] for e in bundle["entry"] if e["resource"]["resourceType"] == kind]


def by_code(elements):
    return {each["code"]["coding"][0]["code"]: each for each in elements}


def value(element):
    return element["valueCodeableConcept"]["coding"][0]["code"]


@pytest.fixture
def bundles(exported):
    def load(**options):
        paths = exported("fhir", **options).iterdir()
        return {path.stem: json.loads(path.read_bytes()) for path in paths}

    return load


def test_every_bundle_is_valid_and_whole(ward, bundles):
    for session, bundle in bundles(with_notes=True).items():
        Bundle.model_validate(bundle)
        nodes = list(walk(bundle))
        assert not [node for node in nodes if node in (None, "", [], {})]
        objects = [node for node in nodes if isinstance(node, dict)]
        addresses = [entry["fullUrl"] for entry in bundle["entry"]]
        assert len(set(addresses)) == len(addresses)
        assert {node["reference"] for node in objects if "reference" in node} <= set(addresses)
        [system], [report] = resources(bundle, "CodeSystem"), resources(bundle, "DiagnosticReport")
        used = {node["code"] for node in objects if node.get("system") == CODE_SYSTEM}
        assert used == {concept["code"] for concept in system["concept"]}
        observations = resources(bundle, "Observation")
        assert len(report["result"]) == len(observations)
        for each in observations:
            assert sum(key.startswith(("value", "dataAbsent")) for key in each) == 1
        marked = {
            "HTEST" in list(walk(node.get("meta"))) for node in objects if "resourceType" in node
        }
        assert marked == {session == ward.simulated}
        assert "loinc" not in json.dumps(bundle)


def test_observations_say_what_the_result_says(ward, bundles):
    found, statuses = bundles(sessions=[ward.severe, ward.eventful]), set()
    for session, bundle in found.items():
        observations = by_code(resources(bundle, "Observation"))
        with Database(ward.folder) as database:
            tests = load_record(database, session).result.tests
        for test in tests:
            observation, task = observations[test.test], SETTINGS.tasks[test.task]
            statuses.add(test.status)
            assert observation["bodySite"]["text"].startswith(test.field)
            if not test.scored:
                assert observation["dataAbsentReason"]["coding"][0]["code"] == "not-performed"
                continue
            quantity = observation["valueQuantity"]
            expected = (test.threshold, None) if test.threshold else (task.easiest, ">")
            assert (quantity["value"], quantity.get("comparator")) == expected
            assert quantity["code"] == {"deg": "deg", "percent": "%", "ratio": "1"}[task.unit]
    assert statuses >= {"complete", "beyond_range", "skipped", "not_reached"}
    assert "Ødegård" not in json.dumps(found, ensure_ascii=False)


def test_tasks_misses_and_change_are_coded(ward, bundles):
    [bundle] = bundles(sessions=[ward.second]).values()
    with Database(ward.folder) as database:
        result = load_record(database, ward.second).result
    found = by_code(resources(bundle, "Observation"))
    parts = by_code(found["conclusion"]["component"])
    tasks = {task: value(parts[f"{task}-finding"]) for task in SETTINGS.tasks}
    assert tasks == result.conclusion.tasks
    assert value(found["change"]) == result.change.code
    for field, own in result.omissions.items():
        observation = found[f"omissions-{field}"]
        shown, flagged = observation["component"]
        counts = observation["valueInteger"], shown["valueInteger"], flagged["valueBoolean"]
        assert counts == (own.missed, own.shown, own.flagged)


def test_a_revised_result_is_amended_and_says_why(tmp_path):
    folder = tmp_path / "data"
    first, second = (store(folder, steady, 45, stop="") for _ in range(2))
    assert resources(sent(folder, second), "DiagnosticReport")[0]["status"] == "final"
    with Database(folder) as database:
        correct_session(database, first, patient="8")
    [report] = resources(sent(folder, second), "DiagnosticReport")
    assert (report["status"], report["conclusion"].count("worked out again")) == ("amended", 1)


def sent(folder, session):
    with Database(folder) as database:
        chosen = choose(database, sessions=[session])
        [path] = export(database, chosen, "fhir", folder.with_suffix(".out"), overwrite=True)
    return json.loads(path.read_bytes())


def test_one_id_is_one_patient_in_a_clinic_and_another_in_the_next(tmp_path):
    def patient(clinic, **options):
        folder = tmp_path / clinic
        [found] = resources(sent(folder, store(folder, **options)), "Patient")
        assert found["identifier"][0]["value"] == "007"
        return found["id"], found["identifier"][0]["system"]

    first, again, other = patient("a"), patient("a"), patient("b")
    assert first == again
    assert len({*first, *other, *patient("a", simulated=True)}) == 6
    (tmp_path / "a" / "clinic.json").write_text('{"patient_id_system": "urn:oid:2.999.1"}')
    assert patient("a")[1] == "urn:oid:2.999.1"


def test_the_conclusion_leads_and_a_changed_result_is_not_final_again(tmp_path):
    folder = tmp_path / "data"
    session, statuses = store(folder, steady, 45, stop=""), []
    for step in (Session.outlook, Session.go_on, Session.stop):
        with Session.resume(session, data_dir=folder) as resumed:
            step(resumed)
            result = resumed.result()
        bundle = sent(folder, session)
        [report] = resources(bundle, "DiagnosticReport")
        observations = resources(bundle, "Observation")
        statuses.append({each["status"] for each in (report, *observations)})
    assert statuses == [{"final"}, {"preliminary"}, {"amended"}]
    leading = [value(each) for each in observations[:2]]
    assert leading == [result.conclusion.code, result.reliability.grade]
    assert report["conclusion"].startswith(result.conclusion.headline)
