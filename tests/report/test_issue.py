import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from uuid import uuid4

import pytest

from bedside_app import BedsideError, Session
from bedside_app.records.clinic import (
    adopt_clinic_settings,
    clinic_contact,
    patient_id_system,
    set_clinic_contact,
    stored_id_system,
)
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.observations import add_observation
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session, erase_patient
from bedside_app.report import chart_note, issue_report, pdf_of, stamps, words
from bedside_app.report.pdf import Layout
from tests.support.findings import raised
from tests.support.patients import answer, steady
from tests.support.stored import clinic_model, store
from tests.support.upkeep import contents


@pytest.fixture(autouse=True)
def stand_in_pdfs(monkeypatch):
    """These tests read the HTML. test_content.py checks that the PDFs say the same."""
    monkeypatch.setattr(Layout, "render", lambda *_: uuid4().bytes)


@pytest.fixture
def stored(tmp_path):
    session = store(tmp_path, steady, 40, patient="../Zoë", on="2026-05-05")
    with Database(tmp_path) as database:
        yield database, session


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("report-*")}


def first_page(report):
    return unescape(report.read_text(encoding="utf-8").partition("</section>")[0])


def test_a_report_outlasts_new_software_and_later_visits(stored, tmp_path, monkeypatch):
    database, session = stored
    first = issue_report(database, session)
    before, note = files(tmp_path), chart_note(load_record(database, session))
    monkeypatch.setattr(stamps, "__version__", "9.0")
    monkeypatch.setattr(words, "INTENDED_USE", "New words.")
    store(tmp_path, steady, 40, patient="../Zoë", on="2026-06-06")
    Session.resume(session, data_dir=tmp_path).close()
    assert issue_report(database, session) == first == tmp_path / "reports" / session / first.name
    assert files(tmp_path) == before
    assert chart_note(load_record(database, session)) == note


def test_each_change_issues_a_new_report_that_says_why(stored, tmp_path):
    database, session = stored

    def go_on():
        with Session.resume(session, data_dir=tmp_path) as resumed:
            answer(resumed, steady, 3)

    changes = {
        "the session went on": go_on,
        "the lesion side was corrected": lambda: correct_session(
            database, session, lesion_side="left"
        ),
        "the patient ID was corrected": lambda: correct_session(database, session, patient="8"),
        "the patient’s earlier visits changed": lambda: store(
            tmp_path, steady, 40, patient="8", on="2026-01-01"
        ),
        "an observation was added": lambda: add_observation(database, session, "Tired."),
        "a file of that report is missing or damaged": lambda: pdf_of(report, "letter").unlink(),
    }
    report = issue_report(database, session)
    assert "replaces" not in first_page(report)
    for number, (reason, change) in enumerate(changes.items(), 1):
        change()
        before = files(tmp_path)
        report = issue_report(database, session)
        assert report.name == f"report-{number + 1}.html"
        assert re.search(f"replaces report {number} of .*, because {reason}", first_page(report))
        assert before.items() < files(tmp_path).items()


def test_a_result_that_an_upgrade_revised_gets_a_new_report_that_says_so(tmp_path):
    session, why = store(tmp_path, steady, 40, stop=""), "The lesion group is withdrawn."
    with Database(tmp_path) as database:
        old = issue_report(database, session)
        revised = load_record(database, session).result.revised(why)
        with database.transaction() as connection:
            connection.execute("UPDATE outcomes SET result = ?", (revised.model_dump_json(),))
        note = chart_note(load_record(database, session))
        new = issue_report(database, session)
        assert issue_report(database, session) == new != old
    assert "its result was revised" in first_page(new)
    assert all(why in text for text in (first_page(new), note))


def test_a_change_follows_a_correction_of_the_earlier_visit(tmp_path):
    first = store(tmp_path, raised(6, 1), on="2026-01-01", tasks=["coherence"])
    second = store(tmp_path, raised(), tasks=["coherence"])
    with Database(tmp_path) as database:
        assert "has improved" in first_page(issue_report(database, second))
        correct_session(database, first, patient="someone else")
        note = chart_note(load_record(database, second))
        later = first_page(issue_report(database, second))
    assert "replaces report 1" in later
    assert all("worked out again" in text and "improved" not in text for text in (later, note))


def test_a_rescoring_is_a_new_report_and_stays_in_force(stored):
    database, session = stored
    issue_report(database, session)
    rescored = issue_report(database, session, rescore_with=clinic_model())
    assert "because it was rescored with another model" in first_page(rescored)
    assert issue_report(database, session) == rescored
    assert issue_report(database, session, rescore_with=clinic_model()) == rescored
    assert "clinic's own 48 patients" in chart_note(load_record(database, session))
    assert load_record(database, session).result.prediction.simulated_model
    correct_session(database, session, patient="8")
    later = first_page(issue_report(database, session))
    assert "It is rescored with another model" in later
    assert "clinic's own 48 patients" in later


def test_the_contact_and_the_id_system_each_survive_a_merge(tmp_path):
    here, there = (DataFolder(tmp_path / name) for name in ("here", "there"))
    store(here.root)
    store(there.root, patient="8")
    with Database(there.root) as database:
        system = patient_id_system(database)
    set_clinic_contact(here, "Ward 4")
    set_clinic_contact(there, "Ward 5")
    adopt_clinic_settings(here, there)
    assert (clinic_contact(here), stored_id_system(here)) == ("Ward 4", system)


def test_two_windows_issue_one_report(stored, tmp_path):
    def issued(_):
        with Database(tmp_path) as database:
            return issue_report(database, stored[1]).name

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(issued, range(3))) == {"report-1.html"}


def test_erase_leaves_no_report(stored, tmp_path):
    database, session = stored
    issue_report(database, session)
    erase_patient(database, "../Zoë")
    assert sorted(contents(tmp_path)) == ["erased.json", "records.sqlite"]


def test_a_damaged_stamp_is_named_and_nothing_is_overwritten(stored, tmp_path):
    database, session = stored
    issue_report(database, session).with_suffix(".json").write_text('{"version": 2}')
    before = files(tmp_path)
    with pytest.raises(BedsideError, match=r"report-1\.json is damaged"):
        issue_report(database, session)
    assert files(tmp_path) == before
