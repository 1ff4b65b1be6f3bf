from tests.support.desk import find_button, listed, press


def turn_to_study(desk):
    desk.tabs.setCurrentWidget(desk.study)
    return desk.study


def test_the_report_is_written_and_opened(desk):
    press(turn_to_study(desk), "Write the report…")
    [page] = desk.opened
    assert "Still needed" in page.read_text(encoding="utf-8")
    assert page.is_relative_to(desk.chosen_folder)


def test_blinding_hides_every_result_on_the_desk_until_it_is_lifted(ward):
    def shown():
        ward.show_list()
        return str(listed(ward)).lower()

    assert "worse" in shown()
    ward.reply("Blind them")
    press(turn_to_study(ward), "Blind the examiner…")
    assert not find_button(ward.study, "Write the report…").isEnabled()
    assert "worse" not in shown()
    ward.reply("Lift it")
    press(turn_to_study(ward), "Lift the blinding…")
    assert "worse" in shown()
