"""Nothing is lost: kills, full disks, second windows and damaged files."""

import itertools
import os
import random
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from bedside_app import BedsideError, Session
from bedside_app.domain.events import answers
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.journal import Journal
from bedside_app.records.record import load_record
from bedside_app.records.upkeep import correct_session
from tests.support.patients import answer, start, steady, wrong
from tests.support.stored import unsynced
from tests.support.upkeep import files_no_larger_than, run_sql

# For each delay on stdin: forks a process that answers, and kills it that long after it resumes.
KILLER = """
import os, signal, sys, time
from bedside_app import Session
from tests.support.patients import steady

folder, session_id = sys.argv[1:]
for delay_s in sys.stdin:
    reader, writer = os.pipe()
    if not (child := os.fork()):
        session = Session.resume(session_id, data_dir=folder)
        while trial := session.next_trial():
            os.write(writer, b"%d " % trial.index)
            session.answer(steady(trial))
        os._exit(0)
    os.close(writer)
    with open(reader, "rb", buffering=0) as shown:
        first = shown.read(64)
        time.sleep(float(delay_s))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        print((first + shown.readall()).decode())
"""


@pytest.mark.posix
@pytest.mark.parametrize(("protocol", "kills"), [("standard", 40), ("rapid", 6)])
def test_random_kills_end_exactly_as_an_unbroken_session(tmp_path, protocol, kills):
    with start(data_dir=tmp_path, protocol=protocol) as session:
        pass
    rng = random.Random(0)
    killed = subprocess.run(
        [sys.executable, "-c", KILLER, tmp_path, session.id],
        input="\n".join(str(rng.uniform(0, 0.001)) for _ in range(kills)),
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    runs = [list(map(int, line.split())) for line in killed.stdout.splitlines() if line]
    assert not killed.stderr
    assert len(runs) >= kills / 2
    for run, following in itertools.pairwise(runs):
        assert following[0] - run[-1] in (0, 1)

    unbroken = start(protocol=protocol)
    answer(unbroken, steady)
    with Session.resume(session.id, data_dir=tmp_path) as resumed:
        unsynced(resumed)
        answer(resumed, steady)
        assert resumed.result() == unbroken.result()


def test_each_answer_is_readable_from_outside_before_the_next_trial(tmp_path):
    with start(data_dir=tmp_path, calibration={"distance_cm": 60}, notes="tired") as session:
        shown = answer(session, steady, 25)
        with Database(tmp_path) as database:
            record = load_record(database, session.id)
            assert [given.trial for given in answers(record.events)] == [t.shown() for t in shown]
            assert record.events == session.log
            assert (record.info, record.result) == (session.info, session.result())


@pytest.mark.posix
def test_only_the_owner_can_read_the_records(tmp_path):
    start(data_dir=tmp_path / "new" / "dossiers é").close()
    made = [tmp_path / "new", *(tmp_path / "new").rglob("*")]
    assert not [p for p in made if p.suffix != ".lock" and stat.S_IMODE(p.stat().st_mode) & 0o077]


def test_two_windows_cannot_drive_one_session(tmp_path):
    with start(data_dir=tmp_path) as first:
        with pytest.raises(BedsideError, match="open in another window"):
            Session.resume(first.id, data_dir=tmp_path)
        first.stop("tired")
        with Session.resume(first.id, data_dir=tmp_path) as second:
            assert second.next_trial() is None
            second.go_on()
            answer(second, steady, 2)
        with pytest.raises(BedsideError, match="changed from another window"):
            first.go_on()


@pytest.mark.posix
def test_a_full_disk_stops_with_a_message_and_keeps_what_was_saved(tmp_path):
    with start(data_dir=tmp_path) as session:
        answer(session, steady, 20)
        trial = session.next_trial()
        with files_no_larger_than(1000), pytest.raises(BedsideError, match="disk is full"):
            session.answer(trial.correct_choice)
        assert session.next_trial() == trial
    with Session.resume(session.id, data_dir=tmp_path) as resumed:
        assert resumed.next_trial() == trial


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BedsideError, match="cannot be written"):
        start(data_dir=tmp_path / "file" / "folder")
    with start(data_dir=tmp_path) as session:
        # Permissions do not bind root, so SQLite is told to act as on a read-only folder.
        session._journal._database.rows("PRAGMA query_only = ON")
        with pytest.raises(BedsideError, match="read-only"):
            answer(session, steady, 1)


@pytest.mark.parametrize("committed", [False, True])
def test_ctrl_c_inside_an_answer_leaves_what_the_records_hold(tmp_path, monkeypatch, committed):
    with start(data_dir=tmp_path) as session:
        answer(session, steady, 20)
        append = Journal.append

        def interrupted(*arguments):
            if committed:
                append(*arguments)
            monkeypatch.undo()
            raise KeyboardInterrupt

        monkeypatch.setattr(Journal, "append", interrupted)
        with pytest.raises(KeyboardInterrupt):
            answer(session, steady, 1)
        assert session.next_trial().index == 20 + committed
        session.stop("Ctrl-C")
        assert session.result().ending == "stopped"


def test_going_on_after_a_side_was_corrected_elsewhere_uses_the_new_side(tmp_path):
    with start(data_dir=tmp_path, protocol="screen") as session, Database(tmp_path) as database:
        unsynced(session)
        answer(session, steady, 10)
        session.stop()
        correct_session(database, session.id, lesion_side="left")
        with pytest.raises(BedsideError, match="changed from another window"):
            session.go_on()
        session.go_on()
        answer(session, steady)
        stored = load_record(database, session.id).result
    assert stored == session.result()
    assert {test.field for test in stored.tests if "contra" in test.test} == {"right"}


def test_a_patient_who_fades_in_the_last_test_is_not_listed_as_resumable(tmp_path):
    with start(data_dir=tmp_path, tasks=["form"]) as session, Database(tmp_path) as database:
        unsynced(session)
        answer(session, lambda trial: steady(trial) if trial.index < 60 else wrong(trial))
        [listed] = list_sessions(database)
        assert (listed.ending, listed.resumable) == ("faded", False)
        assert not session.outlook().can_go_on


def test_resuming_on_another_day_says_so(tmp_path, monkeypatch):
    with start(data_dir=tmp_path) as session:
        answer(session, steady, 20)
    for day, expected in ((session.info.started[:10], False), ("2099-01-01", True)):
        monkeypatch.setattr(
            "bedside_app.session.session.now", lambda day=day: f"{day}T23:00:00+00:00"
        )
        with Session.resume(session.id, data_dir=tmp_path) as resumed:
            answer(resumed, steady, 1)
            assert resumed.result().resumed_on_another_day == expected
            assert any("another day" in words for words in resumed.result().summary) == expected


def overwrite_middle(path):
    content = bytearray(path.read_bytes())
    content[8192:-4096] = b"\xff" * (len(content) - 12288)
    path.write_bytes(content)


def running(statement):
    return lambda path: run_sql(DataFolder(path.parent), statement)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_text("not a database, but someone's only copy"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (overwrite_middle, "damaged"),
        (running("PRAGMA application_id = 7"), "not Bedside's"),
        (running("PRAGMA user_version = 99"), "newer Bedside"),
    ],
)
def test_a_damaged_or_newer_database_is_never_overwritten(tmp_path, damage, cause):
    start(data_dir=tmp_path).close()
    path = tmp_path / "records.sqlite"
    damage(path)
    before = path.read_bytes()
    with pytest.raises(BedsideError, match=cause):
        start(data_dir=tmp_path)
    assert path.read_bytes() == before


def test_reading_an_empty_folder_creates_nothing(tmp_path):
    with Database(tmp_path / "typo") as database:
        assert list_sessions(database) == []
    assert not list(tmp_path.iterdir())
