import pytest

from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from bedside_app.report import current_findings
from tests.support.findings import raised
from tests.support.patients import steady
from tests.support.stored import clinic_model, store


def findings_of(data_dir, session):
    with Database(data_dir) as database:
        return current_findings(load_record(database, session))


def test_beyond_the_range_counts_in_every_comparison(tmp_path):
    store(tmp_path, raised(), on="2026-01-01")
    findings = findings_of(tmp_path, store(tmp_path, raised(1000, 1), model=clinic_model()))
    beyond = {slot for slot, t in findings.visit.scores.items() if t.status == "beyond_range"}
    assert len(beyond) >= 4
    assert beyond <= set(findings.worse_than_controls)
    assert findings.fields.overall.sign == 1
    assert [(c.kind, c.fields) for c in findings.changes] == [("worse", ("left",))]


def test_only_earlier_visits_of_the_same_kind_and_stimulus_are_compared(tmp_path):
    def visit(on, **options):
        return store(tmp_path, steady, 60, on=on, **options)

    now = visit("2026-06-01")
    visit("2026-07-01")
    visit("2026-01-01", simulated=True)
    visit("2026-02-01", config={"stimulus": {"dots_per_deg2": 3}})
    visit("2026-03-01", patient="008")
    alike = visit("2026-04-01")
    with Database(tmp_path) as database:
        correct_session(database, alike, lesion_side="left")
    findings = findings_of(tmp_path, now)
    assert [each.info.id for each in findings.earlier] == [alike]
    assert findings.not_comparable == 1
    assert [change.fields for change in findings.changes] == [("left", "right")]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model": clinic_model(basis="simulated")},
        {"model": clinic_model(), "config": {"stimulus": {"dots_per_deg2": 3}}},
    ],
)
def test_only_real_controls_on_the_same_stimulus_are_norms(tmp_path, options):
    findings = findings_of(tmp_path, store(tmp_path, steady, 60, **options))
    assert findings.visit.scored
    assert (findings.norms, findings.controls) == ({}, {})
