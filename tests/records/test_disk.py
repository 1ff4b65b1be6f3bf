"""What differs between systems, tried by standing in for them."""

import os
import stat
import sys
from pathlib import Path

import pytest

from bedside_app.export import choose, export
from bedside_app.records.database import Database
from bedside_app.records.folder import write_file
from bedside_app.records.upkeep import back_up, restore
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
