"""The patient list and a patient's page."""

import re
import subprocess
import sys
from collections import Counter

import pytest
from pypdf import PdfReader
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtSvgWidgets import QSvgWidget
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
)

from bedside_app.records.glances import read_glances
from bedside_app.records.upkeep import correct_session
from bedside_app.workflows.at_a_glance import alerts
from tests.support.desk import find_button, listed, open_patient, press, sessions, text_of
from tests.support.filled_ward import visit
from tests.support.patients import steady

MARKUP = "<b>R&D</b>"


def pictures(page):
    return [each for each in page.card.findChildren(QSvgWidget) if each.renderer().isValid()]


def test_each_kind_of_result_has_its_own_row(ward):
    rows = {patient: cells[:3] for patient, cells in listed(ward).items()}
    assert rows.pop("R-028")[2] == "Many misses on the left: examine for neglect"
    assert re.fullmatch(r"Alike so far\non .+", rows.pop("R-032")[0])
    assert {patient: [found.split("\n")[0], *rest] for patient, (found, *rest) in rows.items()} == {
        "R-014": ["Fields alike", "Improved", ""],
        "R-021": ["Both fields impaired (severe)", "", ""],
        "R-022": ["Not testable", "", "Testing conditions poor"],
        "R-024": ["Left field worse (severe)", "", ""],
        "R-025": ["Right field worse", "", "Check the lesion side"],
        "R-026": ["Undecided", "", ""],
        "R-027": ["Right field worse", "", ""],
        "R-029": ["No conclusion yet", "", "Last visit not finished"],
        "R-030": ["Dots not seen on the left", "", "Examine for field loss or neglect"],
        "R-031": ["Fields alike", "", ""],
    }
    assert rows["R-027"][0].endswith("on discontinuity")
    assert rows["R-031"][0].endswith("on 6 of 6 tasks")


def test_every_alert_is_listed_and_a_known_loss_needs_no_examining(ward):
    [neglect], [unseen] = sessions(ward, patient="R-028"), sessions(ward, patient="R-030")
    with ward.context.open_records() as database:
        glances = read_glances(database, [neglect.id, unseen.id])
    worst = neglect._replace(simulated=True, reliability="doubtful", lesion_side="left")
    assert alerts(worst, glances[neglect.id]._replace(revised=True)) == [
        "Simulated patient",
        "Check the lesion side",
        "Many misses on the left: examine for neglect",
        "Testing conditions doubtful",
        "Result revised",
    ]
    assert alerts(unseen, glances[unseen.id]._replace(known_loss=["left"])) == [
        "Field loss or neglect recorded on the left"
    ]


def test_the_list_drops_a_change_whose_earlier_visits_were_another_persons(ward):
    with ward.context.open_records() as database:
        for earlier in sessions(ward, patient="R-014")[1:]:
            correct_session(database, earlier.id, patient="R-041", same_person=False)
    ward.show_list()
    assert listed(ward)["R-014"][1] == ""
    shown = text_of(open_patient(ward, "R-014"))
    assert "improved" not in shown
    assert "worked out again" in shown


@pytest.mark.parametrize("stopped", [False, True])
def test_an_unfinished_visit_does_not_hide_the_conclusion_before_it(ward, stopped):
    visit(ward.context.folder.root, "R-024", steady, answers=2, stop=stopped)
    ward.show_list()
    found, _, alert, *_ = listed(ward)["R-024"]
    assert (found.split("\n")[0], alert) == ("Left field worse (severe)", "Last visit not finished")


def test_a_simulated_patient_is_marked_once_and_gets_no_new_visit(desk):
    visit(desk.context.folder.root, "demo", steady, answers=3, stop=True, simulated=True)
    desk.show_list()
    assert listed(desk)["demo"][2] == "Simulated patient"
    assert not find_button(open_patient(desk, "demo"), "New visit").isEnabled()


def test_typing_an_id_and_enter_opens_that_patient_and_escape_goes_back(ward):
    visit(ward.context.folder.root, "R-0140", steady, answers=0)
    QTest.keyClicks(ward.patient_list.search, "r-014")
    QTest.keyClick(ward.patient_list.search, Qt.Key.Key_Return)
    assert ward.patient_page.isVisible()
    assert (ward.patient_page.chosen.patient, ward.patient_page.visits.count()) == ("R-014", 3)
    QTest.keyClick(ward.patient_page.visits, Qt.Key.Key_Escape)
    assert ward.patient_list.isVisible()
    assert list(listed(ward)) == ["R-014", "R-0140"]


def test_a_page_shows_the_stored_conclusion_and_never_a_session_id(ward):
    for patient in listed(ward):
        page = open_patient(ward, patient)
        shown = text_of(page)
        assert (page.chosen.headline or "Undecided") in shown
        assert page.chosen.id not in shown
        assert len(pictures(page)) == (2 if patient == "R-014" else 1)
        assert "%" not in shown
        assert ("Testing conditions" in shown) == bool(page.chosen.reliability)
    page = open_patient(ward, "R-014")
    page.visits.setCurrentRow(2)
    ward.context.wait_for_jobs()
    assert "Days since stroke: 12" in page.facts.text()
    assert len(pictures(page)) == 1


@pytest.mark.parametrize(
    ("patient", "sentences"),
    [
        ("R-014", ["Since the last visit, motion vision in the left field has improved"]),
        ("R-027", ["Coherence\nCleared", "Discontinuity\nWorse on the right", "Speed\nNot tested"]),
        ("R-028", ["Left: ", "saw nothing on", "Examine the left field for neglect"]),
        (
            "R-030",
            ["did not see the dots anywhere in the left field", "No large loss on the right"],
        ),
    ],
)
def test_a_page_gives_the_findings_of_each_kind_of_patient(ward, patient, sentences):
    shown = text_of(open_patient(ward, patient))
    assert [sentence for sentence in sentences if sentence not in shown] == []
    assert "Not testable" not in shown


def test_users_text_stays_text_and_no_two_controls_share_a_key(ward):
    visit(ward.context.folder.root, MARKUP, steady, answers=3, notes="<i>tired</i>")
    shown = text_of(open_patient(ward, MARKUP))
    assert MARKUP in shown
    assert "<i>tired</i>" in shown

    def keys():
        ward.context.wait_for_jobs()
        labels = [each for each in ward.findChildren(QLabel) if each.isVisible()]
        assert all(
            each.textFormat() == Qt.TextFormat.PlainText for each in labels if not each.buddy()
        )
        texts = [each.text() for each in labels if each.buddy()]
        texts += [each.text() for each in ward.findChildren(QAbstractButton) if each.isVisible()]
        texts += map(ward.tabs.tabText, range(ward.tabs.count()))
        return Counter(QKeySequence.mnemonic(text).toString() for text in texts if "&" in text)

    assert set(keys().values()) == {1}
    open_patient(ward, "R-027")  # with the offer of a baseline
    assert set(keys().values()) == {1}
    ward.new_session.patient.setText(MARKUP)
    for index in reversed(range(ward.tabs.count())):
        ward.tabs.setCurrentIndex(index)
        assert set(keys().values()) == {1}


def test_copying_the_note_moves_no_button(ward):
    page = open_patient(ward, "R-014")
    copy = find_button(page, "Copy note")
    QApplication.processEvents()
    before = copy.mapTo(ward, copy.rect().center()), ward.size()
    copy.click()
    assert "R-014" in QApplication.clipboard().text()
    ward.context.status.setText("A very long message. " * 40)
    QApplication.processEvents()
    assert (copy.mapTo(ward, copy.rect().center()), ward.size()) == before


def test_an_observation_reaches_the_page_and_the_report_and_the_family_has_a_page(ward):
    page = open_patient(ward, "R-027")

    def type_it(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("Yawned often")
        press(dialog, "Add")

    ward.reply("Add", type_it)  # the first is empty, and is refused
    press(page, "Add an observation…")
    ward.context.wait_for_jobs()
    assert "Yawned often" in page.observations.text()
    press(page, "Open PDF")
    press(page, "Family page")
    report, family = map(PdfReader, ward.opened)
    assert "Yawned often" in report.pages[0].extract_text()
    assert len(family.pages) == 1


def test_a_correction_keeps_what_was_typed_when_it_is_refused(ward):
    page = open_patient(ward, "R-025")

    def mistype(dialog):
        patient, date = dialog.findChildren(QLineEdit)
        patient.setText("R-052")
        date.setText("3/4/20")
        dialog.findChild(QComboBox).setCurrentText("Left hemisphere")
        press(dialog, "Save")

    def mend(dialog):
        assert "year first" in text_of(dialog)
        dialog.findChildren(QLineEdit)[1].setText("2020-04-03")
        press(dialog, "Save")

    ward.reply(mistype, mend)
    press(page, "Correct…")
    assert page.title.text() == "Patient R-052"
    ward.show_list()
    assert listed(ward)["R-052"][2:] == ["", "3 Apr 2020", "1", "Left hemisphere"]


def test_a_resume_can_change_the_way_of_answering(ward):
    page = open_patient(ward, "R-026")

    def by_card(dialog):
        dialog.findChild(QComboBox).setCurrentText("Points at a card")
        press(dialog, "Go on")

    ward.reply("Cancel", by_card, "OK")
    press(page, "Resume…")
    assert ward.launched == []
    press(page, "Resume…")
    assert ward.launched == [("resume", page.chosen.id, "--response-mode=card")]
    assert find_button(open_patient(ward, "R-027"), "Go on to the full profile…").isEnabled()
    assert not open_patient(ward, "R-022").resume.isEnabled()


def test_confirming_a_group_and_erasing(ward):
    page = open_patient(ward, "R-014")
    ward.reply(lambda box: (box.findChild(QComboBox).setCurrentText("Thalamic"), box.accept()))
    press(page, "Confirmed group…")
    assert page.chosen.group == "thalamic"
    ward.reply(lambda box: QTest.keyClick(box, Qt.Key.Key_Return))
    press(page, "Erase patient…")
    assert len(sessions(ward, patient="R-014")) == 3
    ward.reply("Erase for good", "OK")
    press(page, "Erase patient…")
    assert ward.patient_list.isVisible()
    assert "R-014" not in listed(ward)


def test_the_list_is_shown_without_the_heavy_libraries(ward_records):
    program = f"""
import sys
from pathlib import Path
from PyQt6.QtWidgets import QApplication
import bedside_app.cli
from bedside_app.desk.window import DataFolder, Desk
application = QApplication(["test", "-platform", "minimal:enable_fonts"])
desk = Desk(DataFolder(Path({str(ward_records)!r})), None)
desk.context.wait_for_jobs()
rows = desk.patient_list.rows
print(rows.data(rows.index(0, 2)), {{"numpy", "pandas", "pydantic"}} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "Improved set()", done.stderr
