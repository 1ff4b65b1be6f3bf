"""An upgrade can be undone, and two laptops come through it agreeing on who is who."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bedside_app.cli import app
from bedside_app.records.catalogue import list_sessions
from bedside_app.records.database import Database
from bedside_app.records.digests import digest
from bedside_app.records.folder import DataFolder
from bedside_app.records.upkeep import (
    back_up,
    erase_patient,
    merge,
    plan_merge,
    plan_restore,
    restore,
)
from bedside_app.records.upkeep.tombstones import Tombstone, add_tombstones
from tests.support.stored import store
from tests.support.upkeep import (
    contents,
    dump,
    everything_in,
    filed,
    merge_choosing,
    on,
    people_in,
    run_sql,
)

RELEASED = Path(__file__).parents[1] / "released"


def laptop_of(release, folder, *patients):
    """The release's first sessions, as those of these real patients. A patient None is left out."""
    shutil.copytree(RELEASED / release, folder.root, ignore=shutil.ignore_patterns("expected.json"))
    sessions = [each for (each,) in run_sql(folder, "SELECT id FROM sessions ORDER BY rowid")]
    for day, (session, patient) in enumerate(zip(sessions, patients, strict=False), 1):
        query = "UPDATE sessions SET patient = ?, simulated = ?, started = ? WHERE id = ?"
        run_sql(
            folder, query, patient or "", not patient, f"2026-01-0{day}T09:00:00+00:00", session
        )
    run_sql(folder, "DELETE FROM sessions WHERE started NOT LIKE '2026-01-0%' OR simulated")
    return sessions[: len(patients)]


@pytest.mark.parametrize(("release", "version"), [("0.1.0", 1), ("0.2.0", 2)])
def test_the_records_are_kept_as_they_were_where_erasing_reaches_them(here, release, version):
    gone, stays = laptop_of(release, here, "Zoë-4711", "B")
    run_sql(here, "INSERT INTO labels VALUES ('Zoë-4711', 'thalamic')")
    before = dump(here)
    assert [each.group for each in on(here, list_sessions)] == [None, "thalamic"]
    [kept] = map(DataFolder, here.replaced.glob("before-upgrade-*"))
    assert filed(kept) == filed(here)
    assert (sorted(dump(kept)), kept.default_model.exists()) == (sorted(before), True)
    on(here, erase_patient, "Zoë-4711")
    assert [t for t in ("Zoë", "thalamic", gone) if t.encode() in everything_in(here.root)] == []
    assert run_sql(kept, "SELECT id, user_version FROM sessions, pragma_user_version") == [
        (stays, version)
    ]


def test_neither_making_nor_reading_a_backup_upgrades_anything(here, tmp_path):
    laptop_of("0.2.0", here, "A")
    before = dump(here)
    with Database(here.root, upgrade=False) as database:
        made = back_up(database, tmp_path / "stick")
    assert dump(here) == dump(DataFolder(made)) == before
    for backup in (made, shutil.copytree(made, tmp_path / "renamed")):
        untouched = contents(backup)
        assert list(filed(DataFolder(backup)).values()) == ["A"]
        on(DataFolder(backup), back_up, tmp_path / "again")
        assert contents(backup) == untouched


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_only_a_backup_of_the_first_release_may_bring_back_the_erased(here, there, release):
    laptop_of(release, there, "A")
    said = " ".join(plan_restore(here, there.root).summary)
    assert ("may bring back patients who were erased" in said) == (release == "0.1.0")


def test_two_laptops_agree_on_a_patient_whom_they_shared(here, there):
    laptop_of("0.2.0", here, "A", "A", None, "B", "B")
    laptop_of("0.2.0", there, "A", None, "A", None, "B")
    keys = [{each.patient: each.person for each in on(f, list_sessions)} for f in (here, there)]
    assert keys[0]["A"] == keys[1]["A"]
    merge(here, there.root)
    merge(there, here.root)
    assert people_in(here) == people_in(there)
    assert sorted(map(len, people_in(here).values())) == [2, 3]


@pytest.mark.parametrize(("choice", "unseen_id"), [("same", "007"), ("apart", "OO7")])
def test_an_id_that_was_corrected_before_the_upgrade_is_asked_about(here, there, choice, unseen_id):
    shared, _ = laptop_of("0.2.0", here, "007", None)
    _, unseen = laptop_of("0.2.0", there, "OO7", "OO7")
    run_sql(
        here, "INSERT INTO corrections VALUES (?, '2026-02-01', 'patient', 'OO7', '007')", shared
    )
    [question] = merge_choosing(here, there, choice)
    assert "were once filed as one" in question.text
    assert filed(here) == {shared: "007", unseen: unseen_id}


def test_a_patient_who_was_erased_before_the_upgrade_stays_out(here, there):
    shared, *_, other = laptop_of("0.2.0", there, "renamed", "renamed", "A")
    old = Tombstone(erased_on="2026-02-01", salt="", patient=digest("A"), sessions=[digest(shared)])
    add_tombstones(here, [old])
    assert "may be somebody who was erased" in plan_merge(here, there.root).questions[0].text
    merge(here, there.root)
    assert filed(here) == {other: "A"}


def test_an_older_backup_can_be_erased_from_or_restored_over(here, tmp_path):
    backup = DataFolder(tmp_path / "bedside-backup-2026")
    laptop_of("0.2.0", backup, "Zoë-4711", "B")
    CliRunner().invoke(app, ["erase", "Zoë-4711", "--yes", "--data-dir", str(backup.root)])
    assert run_sql(backup, "SELECT patient, user_version FROM sessions, pragma_user_version") == [
        ("B", 2)
    ]
    store(here.root, patient="C")
    restore(backup, here.root)
    assert filed(backup) == filed(here)
