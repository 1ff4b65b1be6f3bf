import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest

from bedside_app import BedsideError
from bedside_app.records.catalogue import label_patient, list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.migrations import to_version_2
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import erase_patient, merge, restore
from bedside_app.report import issue_report, pdf_of
from tests.support.stored import store
from tests.support.upkeep import contents, dump, everything_in, filed, go_on, killed_at, on, run_sql

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
REPORTED = "s1cc937c3ed"


@pytest.fixture
def old(tmp_path):
    """A few of the released sessions, with the one that has a report."""
    folder = DataFolder(shutil.copytree(RELEASED, tmp_path / "old"))
    (folder.root / "expected.json").unlink()
    others = "rowid % 6 AND patient != (SELECT patient FROM sessions WHERE id = ?)"
    run_sql(folder, f"DELETE FROM sessions WHERE {others}", REPORTED)
    return folder


def schema(folder):
    objects = run_sql(folder, "SELECT type, name, tbl_name FROM sqlite_master ORDER BY name")
    pragmas = "table_xinfo", "foreign_key_list", "index_xinfo", "table_list"
    details = [run_sql(folder, f"PRAGMA {p}({name})") for _, name, _ in objects for p in pragmas]
    header = [run_sql(folder, f"PRAGMA {name}") for name in ("user_version", "application_id")]
    return objects, details, header


def test_a_migrated_database_has_the_schema_of_a_new_one(old, here):
    store(here.root)
    filed(old)
    assert schema(old) == schema(here)


@pytest.mark.posix
def test_a_killed_migration_leaves_version_1_as_it_was(old, tmp_path):
    before, whole = dump(old), DataFolder(shutil.copytree(old.root, tmp_path / "whole"))
    filed(whole)

    def migrate_slowly():
        upgrade = to_version_2._upgrade_session

        def step_by_step(connection, *arguments):
            # With no cache, the file itself is half rewritten when the kill comes.
            connection.execute("PRAGMA cache_size = 1")
            upgrade(connection, *arguments)
            sys.audit("test.step")

        to_version_2._upgrade_session = step_by_step
        filed(old)

    untouched, torn = old.database.read_bytes(), 0
    for step in itertools.count():
        if not killed_at(step, migrate_slowly):
            break
        torn += old.database.read_bytes() != untouched
        assert (dump(old), run_sql(old, "PRAGMA user_version")) == (before, [(1,)])
    assert torn >= 2
    assert dump(old) == dump(whole)


def test_a_migration_that_fails_changes_nothing(old, monkeypatch):
    before = dump(old)
    monkeypatch.setattr(to_version_2, "store_outcome", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        filed(old)
    assert dump(old) == before


def test_a_damaged_session_does_not_hold_up_the_rest(old):
    run_sql(old, "UPDATE setups SET info = '{' WHERE session = ?", REPORTED)
    with Database(old.root) as database:
        assert all(load_record(database, s).result for s in filed(old) if s != REPORTED)
        with pytest.raises(BedsideError, match=r"is damaged.*bedside restore"):
            assert load_record(database, REPORTED).info


def test_a_report_of_the_first_release_stays_and_is_replaced_only_if_its_result_was_revised(old):
    html = old.reports(REPORTED) / "report-1.html"
    html.write_bytes(b"<html></html>\n")
    for paper in ("a4", "letter"):
        pdf_of(html, paper).write_bytes(b"%PDF\n%%EOF\n")
    before = contents(old.all_reports)
    revised = on(old, lambda database: load_record(database, REPORTED).result.revision)
    assert (on(old, issue_report, REPORTED) != html) == bool(revised)
    assert before.items() <= contents(old.all_reports).items()


@pytest.mark.parametrize("job", [merge, restore])
def test_another_folder_is_never_migrated_by_being_read(old, here, job):
    before = contents(old.root)
    for path in (old.root, *old.root.rglob("*")):
        path.chmod(0o500 if path.is_dir() else 0o400)
    job(here, old.root)
    assert contents(old.root) == before
    assert sorted(path.name for path in old.root.glob("*.*")) == [
        "calibrations.json",
        "model.json",
        "records.sqlite",
    ]
    assert len(filed(here)) == len(run_sql(old, "SELECT id FROM sessions"))
    patient = filed(here)[REPORTED]
    on(here, erase_patient, patient)
    assert REPORTED.encode() not in everything_in(here.root)


def test_a_copy_from_before_the_migration_brings_nothing_to_sessions_that_went_on(old, here):
    shutil.copytree(old.root, here.root)
    for each in on(here, list_sessions):
        if each.resumable:
            go_on(here, each.id, 2)
    assert merge(here, old.root) == ["Nothing new was merged."]


def test_old_records_on_a_read_only_disk_still_open(old, monkeypatch):
    before = contents(old.root)
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    assert on(old, lambda database: load_record(database, REPORTED).result.conclusion)
    with pytest.raises(BedsideError, match="read-only"):
        on(old, label_patient, filed(old)[REPORTED], "frontal")
    assert contents(old.root) == before


@pytest.mark.parametrize(("other_label", "label"), [("frontal", "frontal"), ("parietal", None)])
def test_ids_that_differ_only_invisibly_become_one_patient(old, other_label, label):
    [(first,), (second,)] = run_sql(old, "SELECT id FROM sessions LIMIT 2")
    run_sql(old, "UPDATE sessions SET simulated = 0")
    for session, patient, group in (
        (first, "X007", "frontal"),
        (second, "X007\u200b", other_label),
    ):
        run_sql(old, "UPDATE sessions SET patient = ? WHERE id = ?", patient, session)
        run_sql(old, "INSERT INTO labels VALUES (?, ?)", patient, group)
    for typed in ("X007", "X007\u200b", "\ufeffX0\u200d07"):
        found = on(old, list_sessions, patient=typed)
        assert {(each.id, each.group) for each in found} == {(first, label), (second, label)}
    notes = on(old, lambda database: load_record(database, first).observations)
    assert ["frontal and parietal" in each.text for each in notes] == ([] if label else [True])
    on(old, erase_patient, "X007")
    assert b"X007" not in everything_in(old.root)


def test_a_clock_that_was_set_back_before_the_migration_is_found(old):
    run_sql(old, "UPDATE sessions SET started = '2001-01-01T09:00:00+00:00' WHERE rowid = 12")
    stored = [session for (session,) in run_sql(old, "SELECT id FROM sessions ORDER BY rowid")]
    listings = on(old, list_sessions)[::-1]
    assert [each.id for each in listings] == stored
    assert [each.started[:4] for each in listings if each.date_in_doubt] == ["2001"]
