"""A desk on Qt's windowless platform. Its dialogs are answered by script."""

import shutil

import pytest
from PyQt6.QtWidgets import QFileDialog

from bedside_app.desk.window import Desk
from bedside_app.records.folder import DataFolder
from tests.support.desk import Script
from tests.support.filled_ward import fill_ward


@pytest.fixture(scope="session")
def ward_records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ward")
    fill_ward(folder)
    return folder


@pytest.fixture
def desk(application, tmp_path, monkeypatch):
    """With no records. It launches and opens nothing, and notes what it would have."""
    problems = []  # Qt aborts the process on an exception that nothing handles
    monkeypatch.setattr("sys.excepthook", lambda _, error, __: problems.append(error))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(desk.chosen_folder))
    desk = Desk(DataFolder(tmp_path / "data"), None)
    desk.launched, desk.opened, desk.chosen_folder = [], [], tmp_path / "out"
    desk.context.run_command = lambda _, *arguments: desk.launched.append(arguments)
    desk.context.open_file = desk.opened.append
    desk.script = Script(problems)
    desk.reply = desk.script.reply
    desk.show()
    desk.context.wait_for_jobs()
    yield desk
    desk.context.wait_for_jobs()
    desk.script.stop()
    desk.close()
    for problem in problems:
        raise problem
    assert not desk.script.steps, "A dialog that was expected never opened."


@pytest.fixture
def ward(desk, ward_records):
    """The same desk, with a patient for each kind of conclusion."""
    shutil.copytree(ward_records, desk.context.folder.root)
    desk.show_list()
    desk.context.wait_for_jobs()
    return desk
