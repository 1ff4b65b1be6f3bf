from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from bedside_app.display.patient_pages import PatientPages
from bedside_app.domain.languages import language_files, load_language
from bedside_app.domain.names import RESPONSE_MODES
from bedside_app.domain.settings import load_settings, with_config_words
from tests.display.fakes import calibration_for

SETTINGS = load_settings()


def pages_for(code="en", mode="touch", settings=SETTINGS):
    language = with_config_words(load_language(code), settings)
    return PatientPages(
        settings=settings, language=language, calibration=calibration_for(), mode=mode
    )


def box(mark):
    width, height = mark.sprite.coverage.size
    return mark.left_px, mark.top_px, mark.left_px + width, mark.top_px + height


@pytest.mark.parametrize("mode", RESPONSE_MODES)
@pytest.mark.parametrize("task", SETTINGS.tasks)
def test_answers_stand_in_the_same_places_when_taught_and_when_asked(task, mode):
    pages = pages_for(mode=mode)
    cross = set(map(box, pages.fixation("").marks))
    asked = set(map(box, pages.answer("", task).marks)) - cross
    first = next(iter(SETTINGS.tasks[task].choices))
    assert len(asked) > 8
    assert asked <= set(map(box, pages.teaching("", task, control=False, answer=first).marks))


@pytest.mark.parametrize("mode", RESPONSE_MODES)
@pytest.mark.parametrize("code", ["en", "ar"])
def test_a_direction_stands_in_its_direction_and_is_never_mirrored(code, mode):
    pages = pages_for(code, mode)
    for task in ("direction", "coherence"):
        buttons = pages.answer("", task).buttons
        assert buttons["left"][0] < 0 < buttons["right"][0]
    assert buttons["up"][1] < 0 < buttons["down"][1]


def test_answers_with_no_direction_follow_their_keys_or_stand_on_the_midline():
    swapped = {"plus": {"key": "right"}, "minus": {"key": "left"}}
    settings = load_settings({"tasks": {"form": {"choices": swapped}}})
    by_key = pages_for(mode="keys", settings=settings).answer("", "form").buttons
    assert by_key["left"][0] < 0 < by_key["right"][0]
    by_touch = pages_for(settings=settings).answer("", "form").buttons
    assert [x for x, *_ in by_touch.values()] == [0, 0, 0]


@pytest.mark.parametrize("task", SETTINGS.tasks)
def test_buttons_are_large_apart_and_near_the_midline(task):
    buttons = pages_for().answer("", task).buttons.values()
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(buttons, 2):
        assert abs(x - x2) > (width + width2) / 2 or abs(y - y2) > (height + height2) / 2
    assert all(abs(x) <= 200 and min(width, height) >= 50 for x, _, width, height in buttons)


@pytest.mark.parametrize("code", language_files())
def test_every_question_fits_above_its_answers(code):
    pages = pages_for(code)
    for task, words in pages.language.tasks.items():
        for control in (False, True):
            page = pages.teaching("", task, control=control, answer=next(iter(words.labels)))
            question = [box(mark) for mark in page.marks if mark.top_px < 100]
            assert 1 <= len(question) <= 2
            assert all(top > 26 and bottom < 118 for _, top, _, bottom in question)
            assert all(left > 225 and right < 1141 for left, _, right, _ in question)
            assert pages.language.screen.fixate not in " ".join(page.words)


def test_saying_that_nothing_was_seen_is_not_called_wrong():
    pages = pages_for()
    assert {"Not that one", "✗", "✓"} <= set(pages.feedback("form", "plus", "minus").words)
    assert {"Not that one", "✗", "✓"} & set(pages.feedback("form", "plus", None).words) == {"✓"}


@pytest.mark.parametrize("mode", ["keys", "touch"])
@pytest.mark.parametrize(("lost", "outward"), [("left", 1), ("right", -1)])
def test_nothing_of_an_answer_lies_on_a_lost_side(lost, outward, mode):
    pages = replace(pages_for("de", mode), lost_sides={lost})
    cross = pages.fixation("").marks
    for task in SETTINGS.tasks:
        page = pages.answer("", task)
        edges = [x for mark in page.marks if mark not in cross for x in box(mark)[::2]]
        assert all(0 < outward * (x - 1366 / 2) < 460 for x in edges)
        assert all(outward * x > width / 2 for x, _, width, _ in page.buttons.values())


def test_with_both_sides_lost_the_answers_stand_apart_on_the_midline_from_up_to_down():
    buttons = replace(pages_for(), lost_sides={"left", "right"}).answer("", "coherence").buttons
    assert list(buttons) == ["up", "left", "right", "down", "n"]
    assert {x for x, *_ in buttons.values()} == {0}
    for (_, y, _, height), (_, next_y, _, next_height) in pairwise(buttons.values()):
        assert y + height / 2 < next_y - next_height / 2


def test_a_lesson_in_another_language_gives_the_examiner_its_question_in_english():
    question = load_language().tasks["form"].control_instruction
    for code in ("en", "hi"):
        words = pages_for(code).teaching("", "form", control=True, answer="plus").words
        assert " ".join(words).count(question) == 1
