"""Early answers, "I saw nothing", fixation breaks, and keeping the next side secret."""

import pytest

from bedside_app import Session
from bedside_app.display.keys import Press
from bedside_app.domain.events import answers
from bedside_app.domain.languages import language_files
from tests.display.fakes import CLOSE, After, click
from tests.display.sittings import SHORT_TESTS, STOP

TOO_SOON = "That was too soon. Answer now."
FIXATE = "Keep your eyes on the cross."


def breaks(sat):
    return sum(test.fixation_breaks for test in sat.session.result().tests)


@pytest.mark.parametrize(
    ("task", "choice", "dots_s"), [("form", "minus", 1), ("speed", "second", 2.5)]
)
def test_a_key_late_in_the_dots_is_taken_once_they_are_over(sitting, task, choice, dots_s):
    sat, began = sitting(tasks=[task]), []

    def clock(_):
        began.append(sat.window.time_s)

    sat.run(
        ("dots 0", clock, After(dots_s - 0.4, "right")), ("answered 0", clock), ("dots 1", CLOSE)
    )
    (answer,) = sat.events("answer")
    assert (answer.choice, answer.response_s) == (choice, 0)
    assert began[1] - began[0] == pytest.approx(dots_s, abs=0.01)
    assert not sat.window.pages("answer 0")


@pytest.mark.parametrize(
    ("task", "mode", "early"),
    [
        ("form", "keys", After(0.2, "right")),
        ("speed", "keys", After(1.2, "right")),
        ("form", "keys", After(0.8, "n")),
        ("form", "touch", After(0.8, Press("", (0, 190)))),
    ],
)
def test_an_answer_that_cannot_count_is_called_too_soon_and_asked_again(sitting, task, mode, early):
    sat = sitting(tasks=[task], mode=mode)
    sat.run(("dots 0", early), ("answer 0", After(1, "left")), ("answer 1", CLOSE))
    (answer,) = sat.events("answer")
    assert answer.choice in ("plus", "first") and answer.response_s >= 1
    assert TOO_SOON in sat.window.words("answer 0")
    assert TOO_SOON not in sat.window.words("answer 1")


def test_a_key_before_the_dots_is_neither_taken_nor_called_too_soon(sitting):
    sat = sitting().run(("fixation 1", After(0.45, "left")), ("answer 1", CLOSE))
    assert len(sat.events("answer")) == 1
    assert TOO_SOON not in sat.window.words("answer 1")


@pytest.mark.parametrize(("mode", "action"), [("keys", "n"), ("touch", click("n"))])
def test_the_patient_can_say_that_they_saw_nothing(sitting, mode, action):
    (answer,) = sitting(mode=mode).run(("answer 0", action), ("dots 1", CLOSE)).events("answer")
    assert (answer.saw_nothing, answer.correct, answer.mode) == (True, False, mode)


@pytest.mark.parametrize(
    ("moment", "key", "answers_kept"),
    [
        ("dots 12", After(0.5, "v"), 12),
        ("answer 12", "v", 12),
        ("fixation 12", "v", 11),
        ("dots 12", After(0.1, "v"), 11),
    ],
)
def test_a_fixation_break_voids_the_trial_it_was_seen_in_and_calls_the_eye_back(
    sitting, moment, key, answers_kept
):
    sat = sitting().run((moment, key), ("cross",), (r"fixation \d+", "e"), ("panel", CLOSE))
    assert (len(answers(sat.session.log)), breaks(sat)) == (answers_kept, 1)
    assert "Fixation breaks: 1" in sat.window.pages("panel")[0].words
    rings = [page for page in sat.window.pages("cross") if "voided" in " ".join(page.words)]
    widths = [page.marks[2].sprite.coverage.width for page in rings]
    assert len(widths) > 5 and widths == sorted(set(widths), reverse=True)


def test_a_second_or_a_late_press_voids_nothing_more(sitting):
    sat = sitting().run(
        ("answer 12", "v", "v"), ("paused", "space"), ("rest", After(6, "v")), ("paused", CLOSE)
    )
    assert breaks(sat) == 1


def test_the_cross_is_taught_before_dots_come_at_the_side_and_shows_with_its_words(sitting):
    sat = sitting(protocol="standard", config=SHORT_TESTS).run(*STOP)
    first = [event.trial.field == "centre" for event in sat.events("answer")].index(False)
    names = sat.names(".*")
    assert names[names.index(f"fixation {first}") - 1] == "cross"
    assert any(
        e.trial.kind == "practice" and e.trial.field != "centre" for e in sat.events("answer")
    )
    (cross,) = sat.window.pages("fixation 0")[0].marks
    spoken_of = [page for page in sat.window.patient.pages if "the cross" in " ".join(page.words)]
    assert any(FIXATE in page.words for page in spoken_of)
    assert all(cross in page.marks for page in spoken_of)


def test_nothing_before_the_dots_tells_their_side(sitting):
    sat = sitting(protocol="standard", tasks=["direction"], config=SHORT_TESTS)
    sat.run(("fixation 30", "s"), ("skip", "space"), ("answer 40", CLOSE), second=True)
    fields = [event.trial.field for event in sat.events("answer")]
    assert {"left", "right"} <= set(fields)
    at_side = [index for index, field in enumerate(fields) if field != "centre"]
    looks = {tuple(sat.window.pages(f"fixation {index}")[0].marks) for index in at_side}
    assert [len(marks) for marks in looks] == [3]  # the cross, and a line above each aperture
    assert sat.window.pages("skip")[0].words[0] == "Why skip “Direction”?"
    assert all(page.words.count("▸") == 1 for page in sat.window.examiner.pages[1:])


@pytest.mark.parametrize(
    ("digit", "statuses"),
    [("3", {"right": "not_seen"}), ("5", dict.fromkeys(("left", "right"), "skipped"))],
)
def test_a_skip_with_mixed_fields_names_the_unseen_one_or_takes_both(sitting, digit, statuses):
    sat = sitting(protocol="standard", tasks=["form"])
    sat.run(("answer 2", "s"), ("skip", digit), (f"skip {digit}", "y", After(0.1, CLOSE)))
    found = {test.field: test.status for test in sat.session.result().tests}
    assert {field: status for field, status in found.items() if status != "not_reached"} == statuses


def test_a_session_goes_on_in_the_clinics_language_once_its_file_is_gone(sitting, tmp_path):
    path = tmp_path / "languages" / "nl.yaml"
    path.parent.mkdir()
    english = language_files()["en"].read_text(encoding="utf-8")
    path.write_text(english.replace("I saw nothing", "Ik zag niets"), encoding="utf-8")
    sat = sitting(language="nl")
    sat.session.close()
    path.unlink()
    sat.session = Session.resume(sat.session.id, data_dir=tmp_path, response_mode="touch")
    sat.run(("answer 0", CLOSE))
    assert sat.session.info.language == "nl"
    assert "Ik zag niets" in sat.window.words("answer 0")
    assert "Then touch the picture" in sat.window.words("start")
