import pytest

from bedside_app.domain.result import Ratio
from bedside_app.records.database import Database
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from bedside_app.report import current_report_data
from bedside_app.report.data import ReportData
from tests.support.findings import visit_of
from tests.support.patients import steady
from tests.support.stored import clinic_model, store


def data_of(data_dir, session):
    with Database(data_dir) as database:
        return current_report_data(load_record(database, session))


def test_a_ratio_is_turned_to_put_the_contralesional_field_first():
    stored = Ratio(ratio=4, low=2, high=None)
    assert ReportData.gather(visit_of(None, side="right")).oriented(stored) == stored
    assert ReportData.gather(visit_of(None, side="left")).oriented(stored) == Ratio(
        ratio=0.25, high=0.5
    )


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
    data = data_of(tmp_path, now)
    assert [each.info.id for each in data.earlier] == [alike]
    assert data.not_comparable == 1


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model": clinic_model(basis="simulated")},
        {"model": clinic_model(), "config": {"stimulus": {"dots_per_deg2": 3}}},
    ],
)
def test_only_real_controls_on_the_same_stimulus_are_norms(tmp_path, options):
    data = data_of(tmp_path, store(tmp_path, steady, 60, **options))
    assert data.visit.counted
    assert data.norms == {}
