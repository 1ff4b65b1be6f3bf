"""Each of the desk's jobs, on Qt's offscreen platform, with its dialogs answered by script."""

import os

import pytest
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPushButton,
)

from bedside_app import BedsideError
from bedside_app.desk.equipment import add_shortcut
from bedside_app.desk.window import Desk
from bedside_app.records.catalogue import label_patient, list_sessions
from bedside_app.records.folder import DataFolder
from bedside_app.records.observations import add_observation
from bedside_app.records.record import Record
from bedside_app.scoring.prediction import load_model
from tests.support.patients import answer, attentive, start, steady
from tests.support.stored import pdf_pages

MARKUP = "<b>007</b>"


@pytest.fixture
def desk(application, tmp_path, monkeypatch):
    problems = []  # Qt aborts the process on an exception that nothing handles
    monkeypatch.setattr("sys.excepthook", lambda _, error, __: problems.append(error))
    for patient in (MARKUP, "008"):
        with start(data_dir=tmp_path / "data", patient=patient) as session:
            answer(session, steady, 70)
    desk = Desk(DataFolder(tmp_path / "data"), None)
    desk.launched = []
    desk.place.launch = lambda _, *arguments: desk.launched.append(arguments)
    yield desk
    desk.close()
    for problem in problems:
        raise problem


def press(parent, text):
    [found] = [b for b in parent.findChildren(QPushButton) if b.text().replace("&", "") == text]
    found.click()


def reply(*steps):
    """Each step is given the next dialog that opens."""

    def take():
        if (dialog := QApplication.activeModalWidget()) is None:
            QTimer.singleShot(5, take)
            return
        if steps[1:]:
            reply(*steps[1:])
        steps[0](dialog)

    QTimer.singleShot(0, take)


def choose(desk, search):
    desk.tabs.setCurrentWidget(desk.patients)
    desk.patients.search.setText(search)
    desk.patients.table.selectRow(0)


def sessions(desk):
    with desk.place.records() as database:
        return list_sessions(database)


def test_the_form_echoes_the_side_and_points_out_a_known_id(desk):
    form = desk.new_session
    with pytest.raises(BedsideError, match="Choose the lesion side"):
        form.start()
    form.side.setCurrentText("Left hemisphere")
    form.patient.setText(MARKUP)
    assert form.echo.text() == "Left hemisphere, so the right field is contralesional."
    assert f"{MARKUP} is known" in form.known.text()
    assert "not the side chosen now" in form.known.text()
    assert form.known.textFormat() == Qt.TextFormat.PlainText
    form.patient.setText("00")
    assert not form.known.text()


def test_a_seizure_history_needs_a_yes_and_nothing_carries_over(desk):
    form = desk.new_session
    form.patient.setText("009")
    form.side.setCurrentText("Right hemisphere")
    form.menus["seizure_history"].setCurrentText("Yes")
    form.protocol.setCurrentIndex(form.protocol.findData("rapid"))
    form.minutes.setText("12")
    reply(lambda box: box.defaultButton().click())
    form.start()
    assert (len(sessions(desk)), desk.launched) == (2, [])

    def still_shows_no_records(box):
        assert desk.tabs.currentWidget() is not desk.patients
        box.accept()

    reply(lambda box: press(box, "Yes, go on"), still_shows_no_records)
    form.start()
    assert desk.launched == [("resume", desk.patients.chosen.id)]
    with desk.place.records() as database:
        info = Record(database, desk.patients.chosen).info
    assert (info.patient, info.details.seizure_history, info.details.glasses) == ("009", True, None)
    assert info.settings.protocol(info.protocol).budget_min == 12
    assert (form.patient.text(), form.side.currentData()) == ("", None)
    assert form.menus["seizure_history"].currentData() is None


def test_search_group_correct_and_erase(desk):
    choose(desk, "<B>")
    assert desk.patients.table.model().rowCount() == 1
    assert "not clinically validated" in desk.patients.summary.toPlainText()

    reply(lambda box: (box.findChild(QComboBox).setCurrentText("Thalamic"), box.accept()))
    press(desk.patients, "Confirmed group…")
    assert desk.patients.chosen.group == "thalamic"

    def correct(box):
        box.findChild(QLineEdit).setText("<b>07</b>")
        box.findChild(QComboBox).setCurrentText("Left hemisphere")
        box.accept()

    reply(correct)
    press(desk.patients, "Correct…")
    assert "patient <b>07</b>" in desk.patients.summary.toPlainText()
    assert "Left-hemisphere lesion" in desk.patients.summary.toPlainText()

    for button, left in (("Cancel", 2), ("Erase for good", 1)):
        reply(lambda box, button=button: press(box, button))
        press(desk.patients, "Erase…")
        assert len(sessions(desk)) == left
    assert sessions(desk)[0].patient == "008"


def test_note_pdf_export_and_backup(desk, tmp_path, monkeypatch):
    opened, told = [], []
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    desk.place.open = opened.append

    def acknowledge(box):
        told.extend(label.text() for label in box.findChildren(QLabel))
        box.accept()

    choose(desk, "008")
    press(desk.patients, "Copy note")
    assert "008" in QApplication.clipboard().text()
    press(desk.patients, "Open PDF")
    assert opened[0].read_bytes().startswith(b"%PDF")

    def csv_of_all(box):
        for menu, text in zip(
            box.findChildren(QComboBox), ("All patients", "Spreadsheets (CSV)"), strict=True
        ):
            menu.setCurrentText(text)
        box.accept()

    reply(csv_of_all, acknowledge)
    press(desk.patients, "Export…")
    [thresholds] = (tmp_path / "out").glob("*/thresholds.csv")
    assert MARKUP in thresholds.read_text()
    reply(acknowledge)
    press(desk.patients, "Back up…")
    [copy] = (tmp_path / "out").glob("*/records.sqlite")
    assert any(str(copy.parent) in words for words in told)


def test_what_is_unticked_does_not_leave_in_a_report(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    choose(desk, "008")
    with desk.place.records() as database:
        add_observation(database, desk.patients.chosen.id, "Larkspur")
    states = []

    def untick(box):
        ticks = box.findChildren(QCheckBox)
        for format in ("FHIR R4", "Reports (PDF)"):
            box.findChildren(QComboBox)[1].setCurrentText(format)
            states.append([(each.isChecked(), each.isEnabled()) for each in ticks])
        for each in ticks:
            each.click()
        box.accept()

    reply(untick, lambda box: box.accept())
    press(desk.patients, "Export…")
    assert states == [[(False, True), (True, False)], [(True, True)] * 2]
    [copy] = (tmp_path / "out").glob("*/*.pdf")
    text = copy.name + " ".join(pdf_pages(copy))
    assert "008" in text
    assert ("Larkspur" in text, desk.patients.chosen.started[:10] in text) == (False, False)


def test_training_a_model_and_going_back(desk):
    for number in range(12):
        group, contra = (("frontal", 1), ("occipito-parietal", 4))[number % 2]
        with start(data_dir=desk.place.folder.root, patient=f"p{number}") as session:
            answer(session, attentive(number, contra=contra), 250)
        with desk.place.records() as database:
            label_patient(database, f"p{number}", group)
    desk.tabs.setCurrentWidget(desk.model)
    assert "simulated cohort" in desk.model.in_use.toPlainText()
    press(desk.model, "Train from the records")
    press(desk.model, "Use it for new sessions")
    assert "own 12 patients" in desk.model.in_use.toPlainText()
    assert load_model(desk.place.folder.model()).groups == ["frontal", "occipito-parietal"]
    reply(lambda box: press(box, "Use the reference"))
    press(desk.model, "Back to the reference model")
    assert desk.place.folder.model() is None


def test_the_shortcut_points_at_a_program_that_exists(application, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    entry = add_shortcut()
    assert entry.is_relative_to(tmp_path)
    assert os.access(entry.read_text().partition("Exec=")[2].strip('"\n'), os.X_OK)
