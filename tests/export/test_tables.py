import random
from collections import Counter

import pytest

from bedside_app import Session
from bedside_app.domain.events import answers, voids
from bedside_app.export import choose, export
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.record import load_record, load_records
from bedside_app.research.cohort import read_cohort, records_cohort
from models.thresholds.psychometric import Fit
from tests.support.patients import SETTINGS, answer, start, steady
from tests.support.stored import unsynced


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


def test_the_conclusion_leads_and_the_details_follow(ward, exported, rows):
    out = exported("csv", sessions=[ward.severe, ward.eventful], with_notes=True)
    [row] = rows(out / "sessions.csv", session=ward.severe)
    with Database(ward.folder) as database:
        result = load_record(database, ward.severe).result
    leading = ["left_worse", result.conclusion.headline, result.reliability.grade]
    assert list(row.values())[4:7] == leading
    assert (row["fields"], float(row["minutes"]), row["language"]) == (
        "mixed",
        result.minutes,
        "en",
    )
    for test in (test for test in result.tests if test.threshold):
        [score] = rows(out / "thresholds.csv", session=ward.severe, test=test.test)
        assert float(score["person_low"]) == test.person_low <= test.low
    typed = {"examiner": "Dr Ødegård", "observations": "Mr Ødegård sat in", "acuity": "6/9"}
    assert rows(out / "sessions.csv", aphasia="1", double_vision="0", **typed)


@pytest.mark.parametrize(("format", "name"), [("csv", "sessions.csv"), ("redcap", "import.csv")])
def test_tasks_misses_and_change_agree_with_the_result(ward, exported, rows, format, name):
    out = exported(format, sessions=[ward.severe, ward.second])
    [first], [row] = (rows(out / name, session=each) for each in (ward.severe, ward.second))
    with Database(ward.folder) as database:
        result = load_record(database, ward.second).result
    assert (first["change"], row["change"], row["brief"]) == ("", result.change.code, "0")
    for field, own in result.omissions.items():
        counts = [int(row[f"{field}_{column}"]) for column in ("missed", "shown", "flagged")]
        assert counts == [own.missed, own.shown, own.flagged]
    if format == "csv":
        tests = rows(out / "thresholds.csv", session=ward.second)
        findings = {test["task"]: test["task_finding"] for test in tests}
    else:
        findings = {task: row[f"{task}_finding"] for task in SETTINGS.tasks}
    assert findings == result.conclusion.tasks


def test_trials_agree_with_the_log_and_a_desk_session_has_its_calibration(tmp_path, rows):
    folder, rng = tmp_path / "data", random.Random(0)
    start(data_dir=folder).close()  # as the desk does, before any window is open
    measured = {"distance_cm": 57, "px_per_cm": 44}
    with Database(folder) as database:
        chosen = choose(database)
        with Session.resume(chosen[0].id, data_dir=folder, calibration=measured) as session:
            unsynced(session)
            answer(session, steady, 40)
            steps = [session.undo, session.void, session.void_last_answer, session.saw_nothing]
            steps.append(lambda: session.saw_nothing(late_s=0.004, gaze_deg=rng.uniform(0, 2)))
            steps.append(lambda: session.void(gaze_deg=6.5))
            for step in rng.choices([*steps, *[lambda: answer(session, steady, 2)] * 2], k=40):
                step()
        export(database, chosen, "csv", tmp_path / "out")
    trials = tmp_path / "out" / "trials.csv"
    counted = [
        (int(row["seed"]), float(row["level"] or 0), row["saw_nothing"] == "1", not row["choice"])
        for row in rows(trials, outcome="counted")
    ]
    assert counted == [
        (a.trial.seed, a.trial.level * (a.trial.kind != "control"), a.saw_nothing, a.saw_nothing)
        for a in answers(session.log)
    ]
    measured = [(r["step_lateness"], r["gaze_deviation"]) for r in rows(trials, outcome="counted")]
    assert len(set(measured)) > 1
    assert measured == [
        ("", "") if a.late_s is None else ("0.004", str(a.gaze_deg)) for a in answers(session.log)
    ]
    assert rows(trials, void_reason="fixation break", gaze_deviation="6.5")
    voided = sorted(int(row["seed"]) for row in rows(trials, outcome="voided"))
    assert voided == sorted(each.trial.seed for each in voids(session.log))
    assert rows(trials, outcome="undone") and rows(trials, saw_nothing="1")
    assert rows(tmp_path / "out" / "sessions.csv", distance_cm="57", px_per_cm="44")
