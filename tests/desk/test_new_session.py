"""The form that starts a session."""

import re
from datetime import date, timedelta

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from bedside_app import BedsideError, Session
from bedside_app.desk.carry_over import carry_over
from bedside_app.desk.tracker_menu import TrackerMenu
from bedside_app.records.blinding import set_blind
from tests.support.desk import (
    find_button,
    latest_info,
    listed,
    open_patient,
    press,
    sessions,
    text_of,
)
from tests.support.filled_ward import healthy, visit
from tests.support.patients import steady


def fill_in(desk, patient="009", side="Right hemisphere"):
    desk.show_list()
    press(desk.patient_list, "New patient")
    desk.new_session.patient.setText(patient)
    desk.new_session.side.setCurrentText(side)
    desk.context.wait_for_jobs()
    return desk.new_session


def test_the_screen_is_the_default_and_only_the_examiner_stays_for_the_next_patient(desk):
    form = fill_in(desk)
    for name, text in {"acuity": "6/12", "examiner": "JM", "age": "71"}.items():
        form.details.lines[name].setText(text)
    for name in ("aphasia", "double_vision", "seizure_history"):
        form.details.menus[name].setCurrentText("Yes")
    form.language.select("es")
    desk.reply(lambda box: QTest.keyClick(box, Qt.Key.Key_Return))
    form.start()
    assert (sessions(desk), desk.launched) == ([], [])

    def still_shows_no_records(box):
        assert not desk.tabs.isVisible()
        box.accept()

    desk.reply("Yes, go on", still_shows_no_records)
    form.start()
    info = latest_info(desk)
    assert desk.launched == [("resume", info.id)]
    assert desk.patient_page.isVisible()
    assert (info.patient, info.protocol, info.language) == ("009", "screen", "es")
    assert info.details.model_dump(exclude_defaults=True) == {
        **{"age": 71, "acuity": "6/12", "examiner": "JM"},
        **dict.fromkeys(("aphasia", "double_vision", "seizure_history"), True),
    }
    assert (form.patient.text(), form.side.currentData()) == ("", None)
    left = {name: value for name, value in form.details.values().items() if value is not None}
    assert left == {"examiner": "JM", "response_mode": "keys"}
    assert form.language.checked_code() == "en"


def test_brief_dots_are_kept_for_that_patient_and_the_tracker_for_everyone(desk):
    form = fill_in(desk)
    tracker = form.findChild(TrackerMenu)
    form.question.brief.click()
    tracker.make.setCurrentText("Gazepoint")
    tracker.port.setText("70000")
    with pytest.raises(BedsideError, match="port from 1 to 65535"):
        form.start()
    tracker.port.setText("5000")
    desk.reply("OK")
    form.start()
    assert (latest_info(desk).brief, len(sessions(desk))) == (True, 1)
    assert not fill_in(desk, "010").question.plan.brief
    form.begin_visit("009")
    assert form.question.plan.brief
    desk.tabs.setCurrentWidget(desk.equipment)
    assert desk.equipment.findChild(TrackerMenu).port.text() == "5000"
    assert desk.context.tracker == "opengaze:5000"


def test_the_desk_shows_the_session_that_was_begun_again_with_brief_dots(desk):
    def begin_again(*_):
        Session.start("009", "right", data_dir=desk.context.folder.root, brief=True).close()

    desk.context.run_command = begin_again
    desk.reply("OK")
    fill_in(desk).start()
    assert (desk.patient_page.chosen.id, len(sessions(desk))) == (latest_info(desk).id, 2)


@pytest.mark.parametrize(
    ("patient", "side", "age", "message"),
    [
        (" ", "Left hemisphere", "", "Enter the patient’s ID"),
        ("009", "Choose…", "", "Choose the lesion side"),
        ("009", "Left hemisphere", "710", "Check the age: 710"),
    ],
)
def test_a_missing_or_mistyped_entry_is_named_and_nothing_is_stored(
    desk, patient, side, age, message
):
    form = fill_in(desk, patient, side)
    form.details.lines["age"].setText(age)
    with pytest.raises(BedsideError, match=message):
        form.start()
    assert (sessions(desk), form.patient.text()) == ([], patient)


def test_the_minutes_follow_the_side_and_the_tasks(desk):
    question = fill_in(desk).question

    def minutes(protocol):
        desk.context.wait_for_jobs()
        return int(question.options[protocol].minutes.text().split()[1])

    assert minutes("follow_up") <= 12 < minutes("standard")
    assert minutes("rapid") != minutes("screen")
    for protocol, longest in (("screen", "20"), ("follow_up", "12"), ("standard", r"\d+")):
        shown = question.options[protocol].minutes.text()
        assert re.fullmatch(rf"about \d+ minutes, {longest} at most", shown)
    desk.new_session.side.setCurrentText("Unknown side")
    assert minutes("rapid") == minutes("screen")
    assert "Runs the screen instead" in text_of(question)

    def keep_only(*tasks):
        def step(dialog):
            for box in dialog.findChildren(QCheckBox):
                box.setChecked(box.text() in tasks)
            dialog.findChild(QComboBox).setCurrentText("Protocol “paper”")
            dialog.findChild(QLineEdit).setText("25")
            press(dialog, "OK")

        return step

    whole = minutes("standard")
    desk.reply(keep_only(), keep_only("Coherence"))
    press(question, "Tasks and time…")
    assert "at least one task" in desk.script.dialog_texts[-1]
    assert minutes("standard") < whole / 4
    assert not any(option.radio.isChecked() for option in question.options.values())
    desk.reply("OK")
    desk.new_session.start()
    info = latest_info(desk)
    assert (info.protocol, list(info.settings.tasks)) == ("paper", ["coherence"])
    assert info.protocol_settings.budget_min == 25
    assert question.options["screen"].radio.isChecked()


def test_what_runs_without_a_lesion_side_follows_the_protocols_settings_and_not_its_name(desk):
    desk.context.folder.root.mkdir()
    desk.context.folder.own_config.write_text("protocols: {rapid: {fields: blocked}}")
    assert "Runs every test instead" in text_of(fill_in(desk, side="Unknown side").question)


def test_the_arrow_keys_choose_the_question(desk):
    question = fill_in(desk).question
    question.setFocus()
    QTest.keyClick(question.options["screen"].radio, Qt.Key.Key_Down)
    assert question.options["follow_up"].radio.isChecked()
    assert question.plan.protocol == "follow_up"


def test_a_new_visit_offers_the_follow_up_first_only_while_a_deficit_stands(ward):
    visit(ward.context.folder.root, "R-025", healthy, tasks=["speed"])  # it clears another task
    first, question = {}, ward.new_session.question
    for patient in ("R-014", "R-021", "R-024", "R-025", "R-026", "R-030", "R-031"):
        press(open_patient(ward, patient), "New visit")
        first[patient] = question.plan.protocol
        assert question.offered[0].protocol == question.plan.protocol
    followed = [patient for patient, protocol in first.items() if protocol == "follow_up"]
    assert followed == ["R-021", "R-024", "R-025"]
    assert fill_in(ward).question.plan.protocol == "screen"


def test_a_positive_screen_offers_a_baseline_of_the_impaired_task_at_once(ward):
    for patient in listed(ward):
        offer = find_button(open_patient(ward, patient), "Measure a baseline…")
        assert offer.isVisible() == (patient == "R-027")
    press(open_patient(ward, "R-027"), "Measure a baseline…")
    ward.context.wait_for_jobs()
    assert "A baseline" in text_of(ward.new_session)
    assert "Only discontinuity" in text_of(ward.new_session)
    ward.reply("OK", "OK")  # Looking at the tasks changes none of them.
    press(ward.new_session, "Tasks and time…")
    ward.new_session.start()
    info = latest_info(ward)
    assert (info.protocol, list(info.settings.tasks)) == ("follow_up", ["discontinuity"])
    assert not find_button(ward.patient_page, "Measure a baseline…").isVisible()


def test_a_new_visit_carries_the_details_over_and_updates_the_age(desk):
    details = {"age": 70, "days_since_stroke": 5, "aphasia": True, "response_mode": "touch"}
    options = {"details": details | {"examiner": "JM"}, "language": "fr", "notes": "tired"}
    visit(desk.context.folder.root, "007", steady, days_ago=400, answers=0, side="left", **options)
    press(open_patient(desk, "007"), "New visit")
    assert desk.new_session.isVisible()
    assert desk.new_session.patient.isReadOnly()
    desk.reply("OK")
    desk.new_session.start()
    info = latest_info(desk)
    assert (info.patient, info.lesion_side, info.language, info.notes) == ("007", "left", "fr", "")
    moved_on = details | {"age": 71, "days_since_stroke": 405}
    assert info.details.model_dump(exclude_defaults=True) == moved_on


def test_frequent_visits_still_age_the_patient_and_an_old_mistake_does_not(desk):
    for days_ago, age in ((900, 96), (500, 69), (250, 69), (10, None)):
        visit(
            desk.context.folder.root,
            "7",
            steady,
            days_ago=days_ago,
            answers=0,
            details={"age": age},
        )
    with desk.context.open_records() as database:
        assert carry_over(database, "7", date.today()).details["age"] == 70
        assert carry_over(database, "7", date.today() - timedelta(200)).details["age"] == 69


def test_a_known_id_is_pointed_out(ward):
    form = fill_in(ward, "R-014", "Left hemisphere")
    assert "The side was different then: right hemisphere" in form.id_warning.text()
    form = fill_in(ward, "r-014")
    assert "There is a patient R-014" in form.id_warning.text()
    press(form, "Take the details from the last visit")
    assert (form.patient.text(), form.details.values()["age"]) == ("R-014", 71)
    assert not fill_in(ward, "R-01").id_warning.isVisible()


def test_a_volunteer_is_one_step_and_never_takes_a_patients_id(ward):
    press(ward.patient_list, "New healthy volunteer")
    form = ward.new_session
    form.patient.setText("R-014")
    with pytest.raises(BedsideError, match="is a patient’s"):
        form.start()
    form.patient.setText("V1")
    assert "Days since stroke" not in text_of(form).replace("&", "")
    form.details.lines["days_since_stroke"].setText("3")  # as if typed before the side was chosen
    ward.reply("OK", "OK")
    form.start()
    info = latest_info(ward)
    assert (info.protocol, info.details.days_since_stroke) == ("volunteer", None)
    with pytest.raises(BedsideError, match="is a healthy volunteer’s"):
        fill_in(ward, "V1").start()
    fill_in(ward, "N1", "No lesion").start()
    assert [(each.patient, each.lesion_side, each.group) for each in sessions(ward)[:2]] == [
        ("N1", "none", None),
        ("V1", "none", "control"),
    ]


def test_a_missing_font_is_named_before_anything_is_stored(desk, monkeypatch):
    monkeypatch.setattr(
        "bedside_app.workflows.languages.missing_font",
        lambda language: "Install Nirmala UI." if language.code == "hi" else None,
    )
    form = fill_in(desk)
    form.language.select("hi")
    assert "Install Nirmala UI." in text_of(form)
    with pytest.raises(BedsideError, match="Nirmala UI"):
        form.start()
    assert sessions(desk) == []


def test_a_clock_that_is_behind_the_records_needs_confirming(desk):
    later = visit(desk.context.folder.root, "007", steady, days_ago=-3, answers=0)
    desk.reply("Cancel")
    fill_in(desk).start()
    assert "patient 007 is dated later" in desk.script.dialog_texts[0]
    assert [each.id for each in sessions(desk)] == [later]
    desk.reply("Start all the same", "OK")
    desk.new_session.start()
    desk.show_list()
    assert "Date in doubt" in listed(desk)["009"][2]


def test_a_blind_study_takes_no_side_and_the_desk_gives_no_result_away(ward):
    set_blind(ward.context.folder, True)
    ward.show_list()
    assert listed(ward)["R-027"][:3] == ["Hidden by the blind study", "", ""]
    assert "guessing" not in text_of(open_patient(ward, "R-022"))
    shown = text_of(open_patient(ward, "R-027"))
    press(ward.patient_page, "New visit")
    ward.context.wait_for_jobs()
    shown += text_of(ward.new_session).replace("&", "")
    assert [
        word for word in ("discontinuity", "worse", "Lesion side", "baseline") if word in shown
    ] == []
    ward.reply("OK")
    ward.new_session.start()
    assert (latest_info(ward).lesion_side, latest_info(ward).protocol) == ("unknown", "screen")
