"""A laptop's clock that was set back, or forward."""

import csv

import pytest

from bedside_app import BedsideError
from bedside_app.export import choose, export
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.clock import clock_warning
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session, erase_patient, merge
from bedside_app.report import current_report_data, issue, issue_report
from tests.support.patients import answer, start, steady
from tests.support.stored import unsynced
from tests.support.upkeep import go_on, on


@pytest.fixture
def visit(here, monkeypatch):
    def sit(day, patient="007"):
        with monkeypatch.context() as patch:
            patch.setattr("bedside_app.session.session.now", lambda: f"{day}T10:00:00+01:00")
            with start(data_dir=here.root, patient=patient, protocol="paper") as session:
                unsynced(session)
                answer(session, steady, 34)
                session.stop()
        return session

    return sit


def order(folder):
    return [(each.id, each.date_in_doubt) for each in on(folder, list_sessions)[::-1]]


def test_a_clock_set_back_is_noticed_and_reorders_nothing(here, there, visit, tmp_path):
    first, second = visit("2026-05-01"), visit("2020-01-01")
    assert (first.notices, "dated later, 2026-05-01 10:00" in second.notices[0]) == ([], True)
    assert on(here, clock_warning) is None
    merge(there, here.root)
    assert order(here) == order(there) == [(first.id, False), (second.id, True)]
    findings = on(here, lambda database: current_report_data(load_record(database, second.id)))
    assert [each.info.id for each in findings.earlier] == [first.id]

    on(here, lambda database: export(database, choose(database), "csv", tmp_path / "out"))
    with (tmp_path / "out" / "sessions.csv").open(encoding="utf-8") as file:
        rows = [[row[k] for k in ("session", "visit", "day")] for row in csv.DictReader(file)]
    assert rows == [[first.id, "1", "0"], [second.id, "2", ""]]


def test_a_corrected_date_ends_the_doubt_and_the_report_says_both(here, visit, monkeypatch):
    first, second = visit("2026-05-01"), visit("2020-01-01")
    render, said = issue._render, []

    def listening(findings, **options):
        said.append(options["stamp"].provenance)
        return render(findings, **options)

    monkeypatch.setattr(issue, "_render", listening)
    on(here, issue_report, second.id)
    assert on(here, correct_session, second.id, date="2026-06-01")
    on(here, issue_report, second.id)
    assert order(here) == [(first.id, False), (second.id, False)]
    assert ["in doubt" in each for each in said] == [True, False]
    assert "because the date was corrected" in said[1]
    rescored = on(here, lambda database: load_record(database, second.id).score())
    assert not rescored.resumed_on_another_day
    on(here, correct_session, first.id, date="2026-06-01 14:30")
    assert [session for session, _ in order(here)] == [second.id, first.id]
    go_on(here, first.id, 1)


@pytest.mark.parametrize("mend", ["correct", "erase", "confirm"])
def test_a_date_in_the_future_casts_doubt_only_until_it_is_mended(here, visit, mend):
    ahead, later = visit("2099-01-01", "8"), visit("2026-05-01")
    assert ahead.id in on(here, clock_warning)
    if mend == "correct":
        on(here, correct_session, ahead.id, date="2026-04-01")
    elif mend == "erase":
        on(here, erase_patient, "8")
    else:
        on(here, correct_session, later.id, date="2026-05-01")
    assert (later.id, False) in order(here)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("01/02/2026", "year first"), ("2026-13-01", "year first"), ("2999-01-01", "in the future")],
)
def test_a_date_that_is_ambiguous_or_impossible_is_refused(here, visit, typed, cause):
    with pytest.raises(BedsideError, match=cause):
        on(here, correct_session, visit("2026-05-01").id, date=typed)
