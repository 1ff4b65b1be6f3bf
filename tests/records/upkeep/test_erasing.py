import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from bedside_app import BedsideError
from bedside_app.export import choose, export
from bedside_app.records.catalogue import label_patient
from bedside_app.records.database import Database
from bedside_app.records.folder import DataFolder
from bedside_app.records.observations import add_observation
from bedside_app.records.upkeep import (
    back_up,
    correct_session,
    erase_patient,
    erase_question,
    merge,
    plan_merge,
    restore,
)
from bedside_app.report import issue, issue_report
from tests.support.patients import start, steady
from tests.support.stored import store
from tests.support.upkeep import (
    contents,
    everything_in,
    filed,
    files_no_larger_than,
    killed_at,
    on,
    zero,
)

PEOPLE = ["Zoë-4711", "../Ben 0815", "Kim/2342", "Ali_9001"]


def scored(folder, patient, **options):
    """Just long enough that later reports show it."""
    return store(folder.root, steady, 34, patient=patient, protocol="paper", **options)


def traces(folder, *texts):
    left = everything_in(folder.root)
    return [text for text in texts if text.encode() in left]


def test_erase_leaves_no_trace_and_spares_the_others(here):
    gone = PEOPLE[1]
    own, other = scored(here, gone, notes="Larkspur Lane"), scored(here, "Ben")
    kept = [on(here, issue_report, session) for session in (own, other)][1]
    on(here, label_patient, gone, "thalamic")
    on(here, add_observation, own, "wept")
    secrets = [gone, "Larkspur", "thalamic", "wept", own]
    assert traces(here, *secrets) == secrets
    erased = on(here, erase_patient, gone)
    assert (erased.sessions, erased.notes, traces(here, *secrets)) == (1, [], [])
    assert (filed(here), kept.exists()) == ({other: "Ben"}, True)
    with pytest.raises(BedsideError, match="no patient"):
        on(here, erase_patient, gone)


@pytest.mark.parametrize("seed", range(int(os.environ.get("BEDSIDE_ERASE_SEEDS", 1))))
def test_no_byte_survives_random_sequences_of_operations(here, there, tmp_path, seed):
    rng, secrets, backups = random.Random(seed), {}, []

    def sit(folder):
        secret = f"secret-{len(secrets):03}"
        secrets[scored(folder, rng.choice(PEOPLE), notes=secret)] = secret

    def any_session(folder):
        return rng.choice(list(filed(folder)))

    def report(folder):
        for session in filed(folder):
            on(folder, issue_report, session)

    def correct(folder):
        on(folder, correct_session, any_session(folder), patient=rng.choice(PEOPLE))

    def observe(folder):
        session = any_session(folder)
        on(folder, add_observation, session, secrets[session])

    def backup(folder):
        backups.append(on(folder, back_up, tmp_path / "stick"))

    def go_back(folder):
        if rng.random() < 0.3:
            zero(folder.database, 4096, 4096)
        restore(folder, rng.choice(backups))

    def copy_by_hand(folder):
        shutil.copyfile(DataFolder(rng.choice(backups)).database, folder.database)

    def join(folder):
        other, answers = (there if folder == here else here).root, {}
        while unasked := plan_merge(folder, other, answers).unasked(answers):
            answers |= {each.key: rng.choice(list(each.options)) for each in unasked}
        merge(folder, other, answers)

    def erase(folder):
        patient = filed(folder)[any_session(folder)]
        own = [session for session, owner in filed(folder).items() if owner == patient]
        others = filed(folder).keys() - own
        on(folder, erase_patient, patient)
        assert filed(folder).keys() == others
        # An ID that a merge made from this one is another patient's.
        left = everything_in(folder.root).replace(f"{patient} (".encode(), b"")
        assert [t for t in (*own, *map(secrets.get, own)) if t.encode() in left] == []
        # So is the same ID in a folder that was set aside, if other sessions bear it.
        copies = map(DataFolder, folder.replaced.glob("*"))
        namesake = any(patient in filed(copy).values() for copy in copies)
        assert namesake or patient.encode() not in left

    for folder in (here, here, here, there, there):
        sit(folder)
    backup(here)
    steps = [sit, report, report, correct, correct, observe, backup, go_back, copy_by_hand, join]
    for step in rng.choices([*steps, join, erase], k=24):
        folder = rng.choice([here, here, there])
        (step if filed(folder) else sit)(folder)
    while filed(here):
        erase(here)


def test_reports_that_a_restore_by_hand_left_behind_go_too(here, tmp_path):
    scored(here, "other")
    older = DataFolder(on(here, back_up, tmp_path / "stick"))
    on(here, issue_report, scored(here, PEOPLE[0]))
    shutil.copyfile(older.database, here.database)
    assert "no longer in the records (1)" in on(here, erase_question, PEOPLE[0])
    on(here, erase_patient, PEOPLE[0])
    assert traces(here, PEOPLE[0]) == []


def test_a_report_that_plotted_a_misfiled_session_goes_after_both_ids_were_corrected(here):
    misfiled, later = scored(here, "P", notes="Larkspur"), scored(here, "P")
    report = on(here, issue_report, later)
    assert b"Larkspur" in report.read_bytes()
    on(here, correct_session, misfiled, patient="Q")
    on(here, correct_session, later, patient="R")
    assert "other patients' reports" in on(here, erase_question, "Q")
    on(here, erase_patient, "Q")
    assert traces(here, "Larkspur") == []
    assert on(here, issue_report, later).exists()


def test_erase_waits_for_a_report_that_is_being_issued(here, monkeypatch):
    session, render, erasing = scored(here, PEOPLE[0]), issue._render, []

    def overtaken(*arguments, **options):
        erasing.append(pool.submit(on, here, erase_patient, PEOPLE[0]))
        assert not wait(erasing, timeout=0.3).done
        return render(*arguments, **options)

    monkeypatch.setattr(issue, "_render", overtaken)
    with ThreadPoolExecutor() as pool:
        on(here, issue_report, session)
    assert (erasing[0].result().sessions, traces(here, PEOPLE[0], session)) == (1, [])
    with pytest.raises(BedsideError, match="no session"):
        on(here, issue_report, session)


def test_a_patient_who_is_only_in_a_folder_set_aside_can_be_erased(here, tmp_path):
    scored(here, "other")
    backup = on(here, back_up, tmp_path / "stick")
    spared = scored(here, "spared")
    on(here, issue_report, scored(here, PEOPLE[0]))
    restore(here, backup)
    on(here, erase_patient, PEOPLE[0])
    assert traces(here, PEOPLE[0], spared) == [spared]


def test_a_copy_made_by_hand_is_named(here):
    scored(here, "P")
    shutil.copy(here.database, here.root / "records.sqlite.old")
    assert "records.sqlite.old is a copy" in on(here, erase_patient, "P").notes[0]


def test_erase_is_refused_while_any_session_runs(here):
    scored(here, "other")
    with start(data_dir=here.root):
        for patient in ("007", "other"):
            with pytest.raises(BedsideError, match="another window"):
                on(here, erase_patient, patient)
    assert len(filed(here)) == 2


def test_an_ended_session_that_is_still_open_holds_nothing_back(here):
    with start(data_dir=here.root, patient=PEOPLE[0]) as session:
        session.stop("Larkspur")
        assert on(here, erase_patient, PEOPLE[0]).notes == []
        assert traces(here, PEOPLE[0], "Larkspur") == []
        with pytest.raises(BedsideError):
            session.go_on()
    assert filed(here) == {}


def test_an_open_report_stops_the_erasing_before_anything_goes(here, monkeypatch):
    report = [on(here, issue_report, scored(here, "P")) for _ in range(2)][1]
    before, replace = contents(here.root), Path.replace

    def as_on_windows(path, target):
        if path == report:
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    with report.open(), pytest.raises(BedsideError, match=r"report-1\.html is open in another"):
        on(here, erase_patient, "P")
    assert contents(here.root) == before


@pytest.mark.posix
def test_on_a_nearly_full_disk_erase_says_what_happened_and_can_be_finished(here, monkeypatch):
    scored(here, PEOPLE[0])
    scored(here, "other")
    with files_no_larger_than(2000), pytest.raises(BedsideError, match="disk is full"):
        on(here, erase_patient, PEOPLE[0])
    assert len(filed(here)) == 2
    rows = Database.rows

    def no_room_to_rewrite(database, query, *values):
        with files_no_larger_than(2000 if query == "VACUUM" else 2**30):
            return rows(database, query, *values)

    with monkeypatch.context() as patch:
        patch.setattr(Database, "rows", no_room_to_rewrite)
        erased = on(here, erase_patient, PEOPLE[0])
    assert (erased.sessions, list(filed(here).values())) == (1, ["other"])
    assert "erase the same ID again" in erased.notes[0]
    assert on(here, erase_patient, PEOPLE[0]).notes == []
    assert (traces(here, PEOPLE[0]), here.uncompacted.exists()) == ([], False)


@pytest.mark.posix
def test_erase_reaches_what_killed_jobs_left_behind(here, tmp_path):
    session = scored(here, PEOPLE[0])
    backup = on(here, back_up, tmp_path / "stick")
    out = tmp_path / "exports"

    def exporting(database):
        export(database, choose(database), "csv", out, progress=lambda *_: sys.audit("test.step"))

    for job in (lambda: restore(here, backup), lambda: on(here, exporting)):
        for step in range(100):
            assert killed_at(step, job)
            if any(path.stat().st_size for path in tmp_path.glob("**/.bedside-*/new/**/*.*")):
                break
    on(here, erase_patient, PEOPLE[0])
    assert (traces(here, PEOPLE[0], session), list(tmp_path.rglob(".bedside-*"))) == ([], [])
    assert not out.exists()
