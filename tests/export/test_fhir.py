import json

import pytest
from fhir.resources.R4B.bundle import Bundle

from bedside_app.export.fhir import CODE_SYSTEM
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from tests.support.patients import SETTINGS


def walk(node):
    yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


def resources(bundle, kind):
    return [e["resource"] for e in bundle["entry"] if e["resource"]["resourceType"] == kind]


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
        by_code = {o["code"]["coding"][0]["code"]: o for o in resources(bundle, "Observation")}
        with Database(ward.folder) as database:
            tests = load_record(database, session).result.tests
        for test in tests:
            observation, task = by_code[test.test], SETTINGS.tasks[test.task]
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
    assert resources(found[ward.severe], "Patient")[0]["identifier"] == [{"value": "007"}]
