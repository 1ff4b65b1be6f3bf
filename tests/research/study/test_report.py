"""From stored sessions, and from the demo, to the command's files."""

import csv
import json
from datetime import datetime, timedelta

import pytest
from PIL import Image
from pypdf import PdfReader
from typer.testing import CliRunner

from bedside_app import BedsideError, Session
from bedside_app.cli import app
from bedside_app.records.catalogue import label_affected_field, label_patient
from bedside_app.records.database import Database
from bedside_app.research.figures import new_figure
from bedside_app.research.study import demo, report, run_study
from bedside_app.research.study.flow_figures import stard_diagram
from bedside_app.research.study.participants import StudyData
from bedside_app.research.study.sections import Plot, Section
from tests.support.patients import SETTINGS, answer, start, steady
from tests.support.stored import store
from tests.support.study import person, visit


def study(*arguments):
    done = CliRunner().invoke(app, ["study", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_with_no_real_session_every_section_says_what_it_needs(tmp_path):
    store(tmp_path / "data", steady, 3, stop="", simulated=True)
    found = json.loads(study("--json", "--out", tmp_path / "out", "--data-dir", tmp_path / "data"))
    assert (found["flow"]["people"], found["flow"]["simulated_sessions_left_out"]) == (0, 1)
    assert found["accuracy"]["sensitivity"]["value"] is None
    assert all(
        found[key]["needs"] for key in ("flow", "accuracy", "lesion_group", "retest", "assumptions")
    )
    assert (tmp_path / "out" / "study.html").read_text(encoding="utf-8").count("Still needed") == 5


def test_records_give_a_report_that_holds_nothing_that_was_typed(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "_FIGURE_FORMATS", ["svg"])
    data, out = tmp_path / "data", tmp_path / "out"
    typed = {"notes": "secret", "details": {"examiner": "Dr Secret", "acuity": "secret"}}
    store(data, stop="secret", patient="secret-1", **typed)  # a false start
    for patient in ("secret-1", "secret-1", "secret-2"):
        store(data, steady, 3, stop="secret", patient=patient, **typed)
    store(data, steady, 3, patient="secret-3", **typed)
    with Database(data) as database:
        label_patient(database, "secret-1", "secret group")
        label_patient(database, "secret-2", "Healthy controls")
        label_affected_field(database, "secret-2", "none")
    table = tmp_path / "secret.csv"
    table.write_text("patient,affected_field\nsecret-1,left\nsecret-3,left\nsecret-4,right\n")

    printed = study("--reference", table, "--out", out, "--data-dir", data)

    assert "never tested: secret-4" in printed
    for path in out.iterdir():
        assert "secret" not in path.read_text(encoding="utf-8").casefold(), path
        assert "SIMULATED" not in path.read_text(encoding="utf-8"), path
    found = json.loads((out / "study.json").read_text())
    assert {path.name for path in out.iterdir()} == {"study.json", *found["files"]}
    flow = [found["flow"][key] for key in ("people", "visits", "false_starts", "never_tested")]
    assert flow == [3, 4, 1, 1]
    left = found["accuracy"]["cross_table"]["left"]
    assert (left["undecided"], left["unfinished"]) == (1, 1)
    assert found["lesion_group"]["people"] == 1
    assert found["retest"]["setups"][0]["within_examiner"]["people"] == 1
    sensitivity = rows(out / "accuracy.csv")[0]
    assert float(sensitivity["proportion_high"]) == found["accuracy"]["sensitivity"]["high"]

    with pytest.raises(BedsideError, match="exists already"):
        run_study(data, out=out)
    (out / "mine.csv").write_text("kept")
    run_study(tmp_path / "empty", out=out, overwrite=True)
    assert {path.name for path in out.iterdir()} == {"mine.csv", "study.html", "study.json"}


def test_clock_minutes_count_rests_but_not_the_time_that_a_session_was_closed(
    tmp_path, monkeypatch
):
    clock = [datetime(2026, 3, 1, 10).astimezone()]
    monkeypatch.setattr("bedside_app.session.session.now", lambda: clock[0].isoformat())

    def answer_after(session, *waits_min):
        for minutes in waits_min:
            clock[0] += timedelta(minutes=minutes)
            answer(session, steady, 1)

    with start(data_dir=tmp_path) as session:
        answer_after(session, 1, 5, 90, 0.5)
    clock[0] += timedelta(minutes=20)
    with Session.resume(session.id, data_dir=tmp_path) as session:
        answer_after(session, 2)
        session.stop()
    assert run_study(tmp_path).to_dict()["flow"]["clock_minutes"][0]["median"] == 8.5


def test_the_stard_diagram_accounts_for_everyone():
    kinds = [("left_worse", "left")] * 3 + [("left_worse", "right"), ("both_raised", None)]
    kinds += [("fields_alike", "none")] * 2 + [("not_testable", "left"), (None, "none")]
    data = StudyData(people=[person(visit(c), field=f) for c, f in kinds], never_tested=4)
    texts = [text.get_text() for text in stard_diagram(data, {}).axes[0].texts if text.get_text()]
    lines = list(zip(texts[::2], (int(t.removeprefix("n = ")) for t in texts[1::2]), strict=True))

    def beside(label):
        return [number for name, number in lines if name == label]

    assert beside("Enrolled") + beside("No session") == [13, 4]
    assert beside("Deficit named") + beside("Fields alike") + beside("Inconclusive") == [5, 2, 2]
    assert beside("No reference") == [1, 0, 0]
    assert beside("Affected, as named") + beside("Affected, not as named") == [3, 1]
    assert (beside("Affected"), beside("Not affected")) == ([0, 1], [0, 2, 1])


def test_the_demo_says_that_it_is_simulated_in_every_file_and_stores_nothing(tmp_path, monkeypatch):
    few = [demo._CLINIC[0]._replace(people=3, retested=3), *demo._CLINIC[-2:]]
    monkeypatch.setattr(demo, "_CLINIC", few)
    monkeypatch.setattr(demo, "load_settings", lambda: SETTINGS.with_only(["coherence"]))
    monkeypatch.setattr(report, "_FIGURE_FORMATS", ["svg"])
    out = tmp_path / "out"
    printed = study("--demo", "--out", out, "--data-dir", tmp_path / "data")
    assert printed.startswith(report.SIMULATED)
    assert not (tmp_path / "data").exists()
    figures = {path.stem for path in out.glob("*.svg")}
    assert figures == {"stard", "minutes", "accuracy", "retest_reliability", "retest_bland_altman"}
    for path in out.iterdir():
        if path.suffix == ".csv":
            assert {row["simulated"] for row in rows(path)} == {"1"}, path
        else:
            assert report.SIMULATED in path.read_text(encoding="utf-8"), path


def test_a_figure_is_saved_for_print_with_its_warning(tmp_path):
    section = Section(
        key="", title="", numbers={}, exhibits=[Plot("blank", "", lambda: new_figure(1))]
    )
    report.Study([section], simulated=True, notices=[]).write(tmp_path)
    assert "SIMULATED" in PdfReader(tmp_path / "blank.pdf").pages[0].extract_text()
    with Image.open(tmp_path / "blank.png") as picture:
        assert picture.width == 7.2 * 300
