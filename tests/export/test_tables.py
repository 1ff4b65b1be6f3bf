from collections import Counter

import pytest

from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import load_record, load_records
from bedside_app.research.cohort import read_cohort, records_cohort
from models.thresholds.psychometric import Fit
from tests.support.patients import SETTINGS


def test_the_counted_trials_give_back_the_exported_thresholds(ward, exported, rows):
    out = exported("csv", sessions=[ward.second, ward.eventful])
    trials = rows(out / "trials.csv", kind="test", outcome="counted")
    scores = [row for row in rows(out / "thresholds.csv") if row["threshold"]]
    assert len(scores) >= 12
    for score in scores:
        fit = Fit(SETTINGS.tasks[score["task"]].scale)
        for trial in trials:
            if (trial["session"], trial["test"]) == (score["session"], score["test"]):
                fit.add(float(trial["level"]), trial["correct"] == "1")
        assert fit.trials == int(score["trials"])
        assert fit.scale.shown_level(fit.estimate().median) == float(score["threshold"])


def test_undone_and_voided_trials_are_marked_and_controls_have_no_level(ward, exported, rows):
    trials = rows(exported("csv") / "trials.csv", session=ward.eventful)
    assert Counter(t["outcome"] for t in trials) == {"counted": 50, "voided": 2, "undone": 1}
    assert [t["void_reason"] for t in trials if t["void_reason"]] == ["fixation break", "other"]
    assert all(bool(t["correct"]) == (t["outcome"] == "counted") for t in trials)
    assert all(bool(t["level"]) == (t["kind"] != "control") for t in trials)


def test_what_is_missing_is_empty_and_a_bound_is_no_number(ward, exported, rows):
    path = exported("csv") / "thresholds.csv"
    assert {(r["threshold"], r["low"], r["high"]) for r in rows(path, status="not_reached")} == {
        ("", "", "")
    }
    beyond = rows(path, status="beyond_range")
    assert {(row["threshold"], row["low"] == row["easiest"]) for row in beyond} == {("", True)}
    assert {"radial_contra", "radial_left", "rotation_ipsi"} <= {r["test"] for r in rows(path)}


def test_visits_keep_their_order_and_days_when_one_is_chosen(ward, exported, rows):
    [row] = rows(exported("csv", sessions=[ward.second]) / "sessions.csv")
    assert (row["patient"], row["visit"], row["day"]) == ("007", "2", "30")


def test_simulated_rows_are_marked_and_a_prediction_has_its_basis(ward, exported, rows):
    out = exported("csv")
    for name in ("sessions", "thresholds", "trials", "predictions"):
        marked = {row["session"] for row in rows(out / f"{name}.csv", simulated="1")}
        assert marked == {ward.simulated}
    findings = rows(out / "predictions.csv", session=ward.severe)
    assert sum(float(row["probability"]) for row in findings) == pytest.approx(1, abs=0.001)
    assert all("simulated cohort" in row["prediction_basis"] for row in findings)
    assert len(rows(out / "cohort.csv", patient="007")) == 2


def test_the_cohort_table_trains_as_the_records_do(ward, exported):
    from_file = read_cohort([exported("csv") / "cohort.csv"], SETTINGS, purpose="norms")
    with Database(ward.folder) as database:
        direct = records_cohort(load_records(database, list_sessions(database)), SETTINGS)
        first = load_record(database, ward.severe).result.measurements()
    assert from_file.visits() == direct.visits()
    assert from_file.shared_stimulus() == direct.shared_stimulus()
    assert from_file.visits()[0].measurements.keys() == first.keys()


def test_no_cell_is_a_formula_and_every_column_is_explained(ward, exported, rows):
    out = exported("csv", with_notes=True, with_dates=True)
    for path in out.iterdir():
        assert not [cell for row in rows(path) for cell in row.values() if cell[:1] in ("=", "@")]
        if explained := [row["column"] for row in rows(out / "columns.csv", file=path.name)]:
            assert explained == list(rows(path)[0])
    assert rows(out / "sessions.csv", session=ward.eventful)[0]["notes"] == f"'{ward.secret}"
