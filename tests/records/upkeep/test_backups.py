import itertools
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from bedside_app import BedsideError, Session
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.last_backup import last_backup
from bedside_app.records.record import load_records
from bedside_app.records.upkeep import (
    back_up,
    erase_patient,
    merge,
    plan_restore,
    restore,
    verified_copies,
)
from bedside_app.report import issue_report
from tests.support.patients import answer, start, steady
from tests.support.stored import store
from tests.support.upkeep import (
    contents,
    dump,
    everything_in,
    filed,
    files_no_larger_than,
    go_on,
    killed_at,
    on,
    zero,
)


@pytest.fixture
def stick(tmp_path):
    return tmp_path / "clé USB"


def test_a_backup_taken_during_a_session_opens_and_resumes(here, stick):
    with start(data_dir=here.root) as session:
        answer(session, steady, 30)
        report = on(here, issue_report, session.id).relative_to(here.root)
        assert last_backup(here) is None
        copy = on(here, back_up, stick)
        assert set(contents(copy)) > {"records.sqlite", report.as_posix()}
        assert not list(copy.glob("records.sqlite-*"))
        with Session.resume(session.id, data_dir=copy) as restored:
            assert restored.next_trial() == session.next_trial()
    assert last_backup(here).place == str(copy)
    assert on(here, back_up, stick) != copy
    with pytest.raises(BedsideError, match="outside the data folder"):
        on(here, back_up, here.root / "copies")


def test_a_backup_is_of_one_moment_however_many_answers_come_meanwhile(here, stick, monkeypatch):
    with start(data_dir=here.root) as session:
        before = dump(here)
        monkeypatch.setattr(verified_copies, "_PAGES_PER_FLUSH", 4)
        monkeypatch.setattr(verified_copies, "sync", lambda _: answer(session, steady, 1))
        assert dump(DataFolder(on(here, back_up, stick))) == before
        assert 3 < session.next_trial().index < 20


def test_an_answer_never_waits_for_a_reader(here):
    with start(data_dir=here.root) as session, closing(sqlite3.connect(here.database)) as reader:
        session._journal._database.rows("PRAGMA busy_timeout = 0")
        reader.execute("BEGIN").execute("SELECT * FROM events").fetchone()
        assert len(answer(session, steady, 5)) == 5
    assert on(here, Database.rows, "PRAGMA journal_mode") == [("delete",)]


def test_a_zeroed_sector_is_harmless_or_is_named_as_damage_and_never_backed_up(here, there, stick):
    store(here.root, steady, 60, stop="tired")
    store(here.root, steady, 20, patient="8")
    good, rng, refused = dump(here), random.Random(0), 0

    def read_everything(database):
        for record in load_records(database, list_sessions(database)):
            assert record.info and record.events and record.result

    there.root.mkdir()
    for sector in rng.sample(range(here.database.stat().st_size // 512), 30):
        zero(shutil.copyfile(here.database, there.database), sector * 512, 512)
        for job in (read_everything, lambda database: back_up(database, stick)):
            try:
                made = on(there, job)
            except BedsideError as error:
                assert "`bedside restore`" in str(error)
                refused += 1
            else:
                assert made is None or dump(DataFolder(made)) == good
    assert refused > 10


def test_an_emptied_database_is_damage_in_a_folder_that_was_used(here, there, stick):
    store(here.root)
    backup = on(here, back_up, stick)
    there.root.mkdir()
    for folder in (here, there, DataFolder(backup)):
        folder.database.write_bytes(b"")
    for job in (
        lambda: filed(here),
        lambda: start(data_dir=here.root),
        lambda: filed(DataFolder(backup)),
        lambda: restore(there, backup),
    ):
        with pytest.raises(BedsideError, match="damaged"):
            job()
    assert here.database.read_bytes() == b""
    assert store(there.root) in filed(there)


@pytest.mark.posix
@pytest.mark.parametrize("sent", ["SIGKILL", "SIGTERM"])
def test_a_killed_backup_is_whole_or_absent(here, stick, sent):
    on(here, issue_report, store(here.root, steady, 5))
    good = dump(here)
    for step in itertools.count(0, 2):
        was_killed = killed_at(step, lambda: on(here, back_up, stick), sent)
        for made in stick.glob("bedside-backup-*"):
            assert (dump(DataFolder(made)), len(contents(made))) == (good, 6)
        assert sent == "SIGKILL" or not [*stick.glob(".*/new/*")]
        if not was_killed:
            break
    assert step > 10
    assert not list(stick.glob(".*"))


@pytest.mark.posix
def test_a_full_disk_leaves_no_backup(here, stick):
    store(here.root, steady, 5)
    with files_no_larger_than(20_000), pytest.raises(BedsideError, match="Cannot back up"):
        on(here, back_up, stick)
    assert (list(stick.iterdir()), last_backup(here)) == ([], None)


def test_restore_keeps_what_it_replaces_and_merging_that_brings_it_back(here, stick):
    first = store(here.root, steady, 20)
    report = on(here, issue_report, first)
    here.default_norms.write_text("norms")
    here.calibrations.write_text("last year's")
    (here.languages).mkdir()
    (here.languages / "cy.yaml").write_text("Welsh")
    backup, then = on(here, back_up, stick), dump(here)
    go_on(here, first, 5)
    later = store(here.root, steady, 5, patient="8")
    on(here, issue_report, later)
    here.default_norms.unlink()
    here.default_model.write_text("model")
    here.calibrations.write_text("today's")
    now, untouched, before = dump(here), contents(backup), contents(here.root)

    assert "lacks all or part of 2 sessions" in " ".join(plan_restore(here, backup).summary)
    assert contents(here.root) == before
    restore(here, backup)
    [kept] = map(DataFolder, here.replaced.iterdir())
    assert (dump(here), dump(kept), contents(backup)) == (then, now, untouched)
    assert (report.exists(), here.reports(later).exists()) == (True, False)
    assert (here.default_norms.read_text(), here.model()) == ("norms", None)
    assert (here.languages / "cy.yaml").exists()
    assert (here.calibrations.read_text(), kept.default_model.read_text()) == ("today's", "model")
    merge(here, kept.root)
    assert sorted(dump(here)) == sorted(now)
    assert here.reports(later).exists()


@pytest.mark.parametrize("damage", ["none", "zeroed", "emptied", "absent"])
def test_restore_over_a_crash_never_takes_in_its_journal(here, there, stick, damage):
    store(there.root, steady, 20)
    backup, good = on(there, back_up, stick), dump(there)
    with start(data_dir=there.root, patient="Zoë") as session:
        answer(session, steady, 20)
        shutil.copytree(there.root, here.root, ignore=shutil.ignore_patterns("*.lock", "*-shm"))
    assert (here.root / "records.sqlite-wal").stat().st_size
    if damage == "zeroed":
        zero(here.database, 0, 100_000)
    elif damage == "emptied":
        here.database.write_bytes(b"")
    elif damage == "absent":
        here.database.unlink()
    restore(here, backup)
    assert dump(here) == good
    assert session.id.encode() in everything_in(here.replaced)
    with pytest.raises(BedsideError, match="no patient"):
        on(here, erase_patient, "a mistyped ID")
    on(here, erase_patient, "Zoë")
    assert session.id.encode() not in everything_in(here.root)


@pytest.mark.posix
def test_a_killed_restore_leaves_the_old_records_or_the_new_and_can_be_run_again(here, stick):
    on(here, issue_report, store(here.root, steady, 5))
    backup, new = on(here, back_up, stick), dump(here)
    store(here.root, steady, 5)
    old = dump(here)
    for step in itertools.count(0, 9):
        trial = DataFolder(shutil.copytree(here.root, here.root.with_name(str(step))))
        if not killed_at(step, lambda trial=trial: restore(trial, backup)):
            break
        assert dump(trial) in (old, new)
        restore(trial, backup)
        assert (dump(trial), contents(trial.all_reports)) == (new, contents(here.all_reports))
        assert old in [dump(DataFolder(kept)) for kept in trial.replaced.iterdir()]
    assert step > 20


def test_an_erased_patient_returns_only_if_the_user_says_so(here, stick):
    gone, _ = store(here.root, patient="Zoë-4711"), store(here.root)
    on(here, issue_report, gone)
    backup = on(here, back_up, stick)
    on(here, erase_patient, "Zoë-4711")
    zero(here.database, 0, 4096)
    assert "Zoë-4711 was erased" in restore(here, backup)[-1]
    assert gone not in filed(here)
    assert "Zoë-4711".encode() not in everything_in(here.root)
    [question] = plan_restore(here, backup).questions
    restore(here, backup, {question.key: "bring_back"})
    assert gone in filed(here)


def test_an_id_that_was_given_out_again_is_restored(here, stick):
    store(here.root)
    on(here, erase_patient, "007")
    again = store(here.root)
    restore(here, on(here, back_up, stick))
    assert filed(here) == {again: "007"}


def test_a_session_that_a_restore_shortened_does_not_go_on_from_memory(here, stick):
    with start(data_dir=here.root) as session:
        backup = on(here, back_up, stick)
        answer(session, steady, 10)
        with pytest.raises(BedsideError, match="open in another window"):
            restore(here, backup)
        session.stop()
        restore(here, backup)
        with pytest.raises(BedsideError, match="changed from another window"):
            session.go_on()
        assert session.next_trial().index == 0


def test_what_is_no_backup_is_named_and_changes_nothing(here, stick):
    store(here.root)
    backup, before = on(here, back_up, stick), contents(here.root)
    zero(DataFolder(backup).database, 4096, 4096)
    for source, cause in (
        (backup, "are damaged, so nothing was changed"),
        (stick, "Did you mean .*bedside-backup-"),
        (stick / "typo", "no data folder"),
        (here.root, "the data folder itself"),
    ):
        for job in (restore, merge):
            with pytest.raises(BedsideError, match=cause):
                job(here, source)
    assert contents(here.root) == before
