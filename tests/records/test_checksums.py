"""Records that pass verification hold exactly what Bedside wrote."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from bedside_app import BedsideError
from bedside_app.records import checksums
from bedside_app.records.catalogue import label_patient
from bedside_app.records.database import DamageError, Database
from bedside_app.records.observations import add_observation
from bedside_app.records.small_files import MAX_SMALL_FILE_BYTES
from bedside_app.records.upkeep import (
    back_up,
    correct_session,
    erase_patient,
    merge,
    plan_restore,
    restore,
)
from bedside_app.report import issue_report
from tests.support.patients import steady
from tests.support.stored import store
from tests.support.upkeep import contents, dump, filed, go_on, on

CHANGES = (
    "UPDATE events SET choice = 'other' WHERE position = 5",
    "UPDATE events SET level = level * (1 + 3e-16) WHERE kind = 'test'",
    "DELETE FROM events WHERE position = (SELECT max(position) FROM events)",
    "UPDATE setups SET info = replace(info, 'Larkspur', 'Larkspun')",
    "UPDATE outcomes SET result = replace(result, 'left', 'right')",
    "UPDATE sessions SET patient = '008'",
    "UPDATE observations SET text = 'slept'",
    "DELETE FROM corrections",
    "UPDATE facts SET value = CAST(value AS BLOB)",
    "UPDATE events SET at = CAST(at AS BLOB) WHERE position = 5",
    "INSERT INTO events (session, position, type, at)"
    " SELECT session, count(*), 'rested', 'today' FROM events",
    "UPDATE checksums SET total = total + 1 WHERE subject IN (SELECT id FROM sessions)",
)


@pytest.fixture
def session(here):
    session = store(here.root, steady, 40, stop="tired", notes="Larkspur")
    on(here, label_patient, "007", "frontal")
    on(here, add_observation, session, "wept")
    on(here, correct_session, session, lesion_side="left")
    return session


def change_behind_its_back(folder, statement):
    with closing(sqlite3.connect(folder.database)) as connection, connection:
        assert connection.execute(statement).rowcount


def test_any_changed_value_stops_a_backup_a_restore_and_a_merge(here, there, session, tmp_path):
    store(there.root, patient="B")
    whole, before = here.database.read_bytes(), contents(there.root)
    for statement in CHANGES:
        here.database.write_bytes(whole)
        change_behind_its_back(here, statement)
        with pytest.raises(DamageError):
            on(here, back_up, tmp_path / "stick")
        for job in (restore, merge):
            with pytest.raises(BedsideError, match="are damaged, so nothing was changed"):
                job(there, here.root)
    assert contents(there.root) == before


def test_damage_here_is_found_although_the_other_copy_has_that_session_whole(here, there, session):
    shutil.copytree(here.root, there.root)
    for statement in CHANGES:
        shutil.copyfile(there.database, here.database)
        change_behind_its_back(here, statement)
        with pytest.raises(DamageError):
            merge(here, there.root)
        assert "which are damaged" in plan_restore(here, there.root).summary[1]


def test_only_sessions_that_differ_from_a_verified_copy_are_summed_again(
    here, there, session, monkeypatch
):
    shutil.copytree(here.root, there.root)
    later, summed = store(here.root, steady, 3, patient="B"), []
    checksum = checksums._row_checksum
    monkeypatch.setattr(
        checksums, "_row_checksum", lambda *row: summed.append(row[0]) or checksum(*row)
    )
    with Database(there.root) as copy:
        assert on(here, Database.verify, copy) == {session}
    assert [each.encode() in b"".join(summed) for each in (session, later)] == [False, True]


def test_a_flipped_bit_changes_nothing_or_is_refused(here, there, session):
    whole, good, rng, refused = here.database.read_bytes(), dump(here), random.Random(0), 0
    there.root.mkdir()
    for place in rng.sample([place for place, byte in enumerate(whole) if byte], 60):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << rng.randrange(8)
        there.database.write_bytes(flipped)
        with Database(here.root) as verified_copy:
            passes = passes_verification(there)
            assert passes_verification(there, verified_copy) == passes
        if passes:
            assert rows(dump(there)) == rows(good)
        else:
            refused += 1
    assert refused > 30


def passes_verification(folder, verified_copy=None):
    try:
        on(folder, Database.verify, verified_copy)
    except BedsideError:
        return False
    return True


def rows(dumped):
    return [line for line in dumped if line.startswith("INSERT")]


def test_later_writes_do_not_hide_damage_but_erasing_ends_it(here, session):
    other = store(here.root, steady, 3, patient="B", notes="Larkspur")
    change_behind_its_back(here, f"UPDATE sessions SET protocol = 'paper' WHERE id = '{other}'")
    on(here, correct_session, other, date="2026-01-02")
    go_on(here, session, 2)
    with pytest.raises(DamageError, match=other):
        on(here, Database.verify)
    with pytest.raises(DamageError, match=other):
        on(here, issue_report, other)
    on(here, erase_patient, "B")
    on(here, Database.verify)


@pytest.mark.parametrize("damage", ["emptied", "flipped"])
def test_a_damaged_list_of_the_erased_is_never_backed_up(here, session, tmp_path, damage):
    store(here.root, patient="B")
    on(here, erase_patient, "B")
    flipped = here.tombstones.read_bytes().replace(b'"salt":"', b'"salt":"0')
    here.tombstones.write_bytes(b"" if damage == "emptied" else flipped)
    with pytest.raises(BedsideError, match=r"erased\.json is damaged"):
        on(here, back_up, tmp_path / "stick")


def test_a_huge_small_file_is_refused_unread(here, there, session):
    shutil.copytree(here.root, there.root)
    on(here, issue_report, session)
    for path, job in (
        (here.reports(session) / "report-1.json", lambda: on(here, issue_report, session)),
        (here.clinic, lambda: merge(there, here.root)),
        (here.tombstones, lambda: on(here, erase_patient, "007")),
    ):
        with path.open("wb") as file:
            file.truncate(MAX_SMALL_FILE_BYTES + 1)
        with pytest.raises(BedsideError, match=f"{path.name} is over the limit"):
            job()
    assert filed(here) == {session: "007"}
