"""What differs between systems, tried by standing in for them."""

import os
import shutil
import stat
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import Mock

import pytest

from bedside_app import BedsideError
from bedside_app.export import choose, export
from bedside_app.records import disk
from bedside_app.records.database import Database
from bedside_app.records.folder import write_file
from bedside_app.records.upkeep import back_up, erase_patient, merge, restore
from bedside_app.report import issue_report
from tests.support.stored import store
from tests.support.upkeep import on


def test_on_windows_no_folder_is_made_with_the_mode_that_gives_a_private_acl(
    here, tmp_path, monkeypatch
):
    store(here.root)
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode: (modes.append(mode), mkdir(path, mode)))
    monkeypatch.setattr("bedside_app.records.disk.sys", type("Windows", (), {"platform": "win32"}))
    on(here, lambda database: export(database, choose(database), "bids", tmp_path / "a" / "out"))
    restore(here, on(here, back_up, tmp_path / "stick"))
    assert set(modes) == {0o777}


@pytest.mark.posix
def test_elsewhere_exports_and_backups_are_private(here, tmp_path):
    store(here.root)
    on(here, lambda database: export(database, choose(database), "bids", tmp_path / "a" / "out"))
    on(here, back_up, tmp_path / "a" / "stick")
    made = [tmp_path / "a", *(tmp_path / "a").rglob("*")]
    assert not [path for path in made if stat.S_IMODE(path.stat().st_mode) & 0o077]


@pytest.mark.posix
def test_a_rename_is_flushed_on_both_sides_and_fully_on_macos(tmp_path, monkeypatch):
    import fcntl

    steps, replace = [], Path.replace

    def full_flush(descriptor, command):
        steps.append("folder" if stat.S_ISDIR(os.fstat(descriptor).st_mode) else "file")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", full_flush)
        patch.setattr(Path, "replace", lambda *paths: (steps.append("rename"), replace(*paths)))
        write_file(tmp_path / "model.json", "{}")
    assert steps == ["file", "rename", "folder"]


def test_commits_ask_for_a_full_flush(here):
    store(here.root)
    asked = [on(here, Database.rows, f"PRAGMA {name}") for name in ("fullfsync", "synchronous")]
    assert asked == [[(1,)], [(3,)]]


def hold_every_file(monkeypatch, times):
    """As a virus scanner does on Windows: each rename and deletion is denied at first."""
    denied = Counter()

    def held(action):
        def act(path, *arguments, **options):
            denied[action, str(path)] += 1
            if denied[action, str(path)] <= times and not str(path).endswith("lock"):
                raise PermissionError(13, "The file is in use", str(path))
            return action(path, *arguments, **options)

        return act

    monkeypatch.setattr(disk, "_RETRY_S", 0)
    monkeypatch.setattr(Path, "replace", held(Path.replace))
    monkeypatch.setattr(Path, "unlink", held(Path.unlink))
    monkeypatch.setattr(shutil, "rmtree", held(shutil.rmtree))


def test_files_that_are_held_for_a_moment_fail_no_job(here, tmp_path, monkeypatch):
    on(here, issue_report, store(here.root))
    hold_every_file(monkeypatch, 3)
    for content in ("old", "new"):
        write_file(tmp_path / "saved.txt", content, overwrite=True)
        on(here, lambda db: export(db, choose(db), "csv", tmp_path / "out", overwrite=True))
    restore(here, backup := on(here, back_up, tmp_path / "stick"))
    merge(here, backup)
    assert on(here, erase_patient, "007").notes == []
    assert (tmp_path / "saved.txt").read_text() == "new"
    assert not list(tmp_path.rglob("*.part"))


def test_a_file_that_stays_held_keeps_its_content_and_leaves_no_draft(tmp_path, monkeypatch):
    write_file(tmp_path / "model.json", "old")
    monkeypatch.setattr(disk, "_HELD_AT_MOST_S", 0.05)
    monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError(13, "It is in use")))
    with pytest.raises(BedsideError, match=r"Cannot write .*model\.json: It is in use"):
        write_file(tmp_path / "model.json", "new", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_that_only_seems_writable_is_refused_at_once(here, tmp_path, monkeypatch):
    store(here.root)
    here.reports_lock.unlink(missing_ok=True)
    forbidden = Mock(side_effect=PermissionError(13, "Access is denied"))
    monkeypatch.setattr(disk, "_HELD_AT_MOST_S", 0)
    monkeypatch.setattr(os, "mkdir", forbidden)
    monkeypatch.setattr(Path, "touch", forbidden)
    for job in (
        lambda: write_file(tmp_path / "cards.pdf", "cards"),
        lambda: on(here, erase_patient, "007"),
    ):
        with pytest.raises(BedsideError, match="Access is denied"):
            job()
    assert forbidden.call_count == 2


def test_a_missing_drive_is_named(here, tmp_path, monkeypatch):
    store(here.root)
    target, is_dir = tmp_path / "Q" / "x", Path.is_dir
    with Database(here.root) as database:
        monkeypatch.setattr(
            Path, "is_dir", lambda path: path not in target.parents and is_dir(path)
        )
        for job in (lambda: write_file(target, "cards"), lambda: back_up(database, target)):
            with pytest.raises(BedsideError, match="there is no such drive"):
                job()


def test_flushing_a_file_keeps_a_last_byte_of_ctrl_z(tmp_path):
    path = tmp_path / "records.sqlite"
    path.write_bytes(b"rows\x1a")
    disk.sync(path)
    assert path.read_bytes() == b"rows\x1a"
