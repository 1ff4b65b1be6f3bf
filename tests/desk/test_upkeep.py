"""Backups, merging, exports, norms and models, all without a terminal."""

import os
import threading

from pypdf import PdfReader
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QRadioButton

from bedside_app.desk.context import Context
from bedside_app.desk.equipment import add_shortcut
from bedside_app.records.catalogue import label_patient
from bedside_app.records.clinic import clinic_contact
from bedside_app.scoring.norms import load_norms
from bedside_app.scoring.prediction import load_model
from models.lesion.model import reference_model
from tests.support.desk import find_button, listed, open_patient, press, sessions, text_of
from tests.support.filled_ward import visit
from tests.support.patients import attentive, steady
from tests.support.upkeep import zero


def turn_to(desk, page):
    desk.tabs.setCurrentWidget(page)
    page.refresh()
    desk.context.wait_for_jobs()
    return page


def test_damaged_records_are_restored_from_the_first_page(ward):
    before = listed(ward)
    assert ward.context.footer.backup.text() == "No backup yet"
    ward.reply("OK")
    press(turn_to(ward, ward.backups), "Back up…")
    assert ward.context.footer.backup.text() == "Last backup: today"
    [ward.chosen_folder] = ward.chosen_folder.iterdir()

    zero(ward.context.folder.database, 0, 8192)
    ward.show_list()
    assert listed(ward) == {}
    assert "The records cannot be opened" in text_of(ward.patient_list)
    ward.reply("Restore", "OK")
    press(ward.patient_list, "Restore a backup…")
    assert listed(ward) == before


def test_a_merge_asks_its_question_and_changes_nothing_until_it_is_agreed(ward):
    for patient in ("R-014", "B-001"):
        visit(ward.chosen_folder, patient, steady, answers=3, side="left", details={"age": 40})

    def two_people(dialog):
        assert "Choose one of the answers" in text_of(dialog)
        dialog.findChildren(QRadioButton)[1].click()
        press(dialog, "Next")

    before = sessions(ward)
    ward.reply("Next", two_people, "Cancel")
    press(turn_to(ward, ward.backups), "Merge…")
    assert sessions(ward) == before
    ward.reply("Next", two_people, "Merge", "OK")
    press(ward.backups, "Merge…")
    assert len(sessions(ward)) == len(before) + 2
    assert len(sessions(ward, patient="R-014")) == 3


def test_an_export_leaves_out_what_is_unticked(desk):
    visit(desk.context.folder.root, "007", steady, answers=3, notes="a private remark")

    def html_without_notes(dialog):
        notes, dates = dialog.findChildren(QCheckBox)
        formats = dialog.findChildren(QComboBox)[1]
        formats.setCurrentText("REDCap")
        assert (dates.isChecked(), dates.isEnabled()) == (True, False)
        formats.setCurrentText("Reports (HTML)")
        notes.setChecked(False)
        dialog.accept()

    desk.reply(html_without_notes, "OK")
    press(open_patient(desk, "007"), "Export…")
    [report] = desk.chosen_folder.glob("*/*.html")
    assert "007" in report.read_text(encoding="utf-8")
    assert "private" not in report.read_text(encoding="utf-8")


def test_an_export_shows_its_progress_and_can_be_stopped(ward, monkeypatch):
    footer, stopped, shown = ward.context.footer, threading.Event(), []
    report_progress = footer.report_progress

    def slowly(done, total):
        report_progress(done, total)
        assert done < 2 or stopped.wait(30)

    def stop_at_two():
        if footer.bar.value() == 2 and not stopped.is_set():
            shown.append(text_of(footer))
            footer.stop.click()
            stopped.set()

    monkeypatch.setattr(footer, "report_progress", slowly)
    watch = QTimer()
    watch.timeout.connect(stop_at_two)
    watch.start(5)
    ward.reply("Choose a folder…", "Cancel")
    press(turn_to(ward, ward.backups), "Export…")
    watch.stop()
    assert f"2 of {len(sessions(ward))}" in shown[0]
    assert "It was stopped" in ward.script.dialog_texts[-1]
    assert not [path for path in ward.chosen_folder.rglob("*") if path.is_file()]


def test_nothing_moves_on_the_desk_while_another_window_is_open(desk):
    moving, watch = [], QTimer()
    watch.timeout.connect(lambda: moving.append(desk.context.footer.bar.isVisible()))
    watch.start(20)
    Context.run_command(desk.context, "Running…", "resume", "--help")
    watch.stop()
    assert set(moving) == {False}


def add_person(desk, patient, group, respond, **options):
    visit(desk.context.folder.root, patient, respond, protocol="paper", **options)
    with desk.context.open_records() as database:
        label_patient(database, patient, group)


def test_from_the_first_volunteer_to_norms(desk):
    page = turn_to(desk, desk.norms_and_model)
    assert "No volunteers yet. You need 5" in text_of(page)
    assert not page.make.isEnabled()
    for number in range(6):
        add_person(
            desk, f"v{number}", "control", attentive(number), side="none", tasks=["coherence"]
        )
    assert "6 volunteers tested" in text_of(turn_to(desk, page))
    desk.reply("Close", "Use them for new sessions")
    page.make.click()
    assert "Coherence" in desk.script.dialog_texts[0]
    assert desk.context.folder.norms() is None
    page.make.click()
    assert load_norms(desk.context.folder.norms()).controls == 6
    assert "In use for new sessions" in text_of(turn_to(desk, page))
    desk.reply("Close", "Stop using them")
    press(page, "Show the norms in use…")
    press(page, "Stop using them…")
    assert desk.context.folder.norms() is None


def test_norms_from_a_table(desk, tmp_path, monkeypatch):
    rows = (f"v{n},{12 + n},{19 - n // 2}\n" for n in range(8))
    (tmp_path / "v.csv").write_text("patient,coherence_left,coherence_right\n" + "".join(rows))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "v.csv")], ""))
    desk.reply("Use them for new sessions")
    press(turn_to(desk, desk.norms_and_model), "Take them from files…")
    assert load_norms(desk.context.folder.norms()).controls == 8


def test_training_a_model_and_going_back(desk):
    for number in range(12):
        group, contra = (("frontal", 1), ("occipito-parietal", 5))[number % 2]
        add_person(desk, f"p{number}", group, attentive(number, contra=contra), answers=200)
    page = turn_to(desk, desk.norms_and_model)
    assert "simulated cohort" in page.model.text()
    desk.reply("Use it for new sessions")
    press(page, "Train from your patients…")
    assert "own 12 patients" in turn_to(desk, page).model.text()
    assert load_model(desk.context.folder.model()).groups == ["frontal", "occipito-parietal"]
    desk.reply("Close", "Use the reference")
    press(page, "Show the model…")
    assert "nested error" in desk.script.dialog_texts[-1]
    press(page, "Back to the reference model…")
    assert desk.context.folder.model() is None


def test_use_it_is_off_for_a_model_that_would_be_refused(desk, tmp_path, monkeypatch):
    (tmp_path / "m.json").write_text(reference_model().to_json(), encoding="utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "m.json"), ""))

    def look(dialog):
        assert not find_button(dialog, "Use it for new sessions").isEnabled()
        assert "Sessions cannot use this. It rests on a simulated cohort" in text_of(dialog)
        dialog.reject()

    desk.reply(look)
    press(turn_to(desk, desk.norms_and_model), "Use a model file…")


def test_the_cards_and_a_training_run_are_in_the_chosen_language(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "c.pdf"), ""))
    page = turn_to(desk, desk.equipment)
    page.language.select("de")
    press(page, "Training run")
    assert "--language=de" in desk.launched[0]
    press(page, "Save the cards…")
    assert "Oben" in PdfReader(desk.opened[0]).pages[0].extract_text().title()


def test_the_shortcut_points_at_a_program_that_exists(application, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    entry = add_shortcut()
    assert entry.is_relative_to(tmp_path)
    assert os.access(entry.read_text().partition("Exec=")[2].strip('"\n'), os.X_OK)


def test_the_clinics_contact_line_is_kept_unless_it_is_too_long(desk):
    def type_in(text):
        return lambda box: (box.findChild(QLineEdit).setText(text), press(box, "Save"))

    desk.tabs.setCurrentWidget(desk.equipment)
    desk.reply(type_in("x" * 200), type_in("Ward 4, 020 7946 0000"))
    press(desk.equipment, "Change the contact line…")
    assert "120 characters at most" in desk.script.dialog_texts[-1]
    assert "Ward 4, 020 7946 0000" in text_of(desk.equipment)
    assert clinic_contact(desk.context.folder) == "Ward 4, 020 7946 0000"
