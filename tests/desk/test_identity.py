"""Correcting, labelling and erasing from the desk go by the person, and not by the ID."""

import pytest
from PyQt6.QtWidgets import QComboBox, QLineEdit, QRadioButton

from tests.support.desk import open_patient, press, sessions, text_of
from tests.support.stored import store


@pytest.mark.parametrize(("reason", "ids"), [(0, ["007", "007"]), (1, ["007", "OO7"])])
def test_a_new_id_needs_its_reason(desk, reason, ids):
    for _ in range(2):
        store(desk.context.folder.root, patient="OO7")

    def retype(dialog):
        dialog.findChild(QLineEdit).setText("007")
        press(dialog, "Save")

    def say_why(dialog):
        assert "Choose one of the answers" in text_of(dialog)
        dialog.findChildren(QRadioButton)[reason].click()
        press(dialog, "Save")

    desk.reply(retype, say_why)
    press(open_patient(desk, "OO7"), "Correct…")
    assert [each.patient for each in sessions(desk)] == ids


def test_the_affected_field_is_entered_beside_the_group(desk):
    store(desk.context.folder.root)
    desk.reply(lambda box: (box.findChildren(QComboBox)[1].setCurrentText("Both"), box.accept()))
    page = open_patient(desk, "007")
    page._group.click()
    assert (page.chosen.group, page.chosen.affected_field) == (None, "both")


def test_erasing_a_simulated_namesake_spares_the_patient(desk):
    real, _ = store(desk.context.folder.root), store(desk.context.folder.root, simulated=True)
    desk.reply("Erase for good", "OK")
    press(open_patient(desk, "007"), "Erase patient…")
    assert [each.id for each in sessions(desk)] == [real]
